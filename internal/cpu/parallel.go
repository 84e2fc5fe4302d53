package cpu

import (
	"sync"
	"sync/atomic"
)

// parallel runs tasks 0 to n-1 on the device's threads, the caller's among
// them. Each task starts with an empty arena. A panic is passed to the caller
// once all threads have stopped.
func (d *Device) parallel(n int, task func(i int, scratch *arena)) {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		helpers  sync.WaitGroup
	)
	work := func() {
		scratch := borrowArena()
		defer func() {
			scratch.giveBack()
			if cause := recover(); cause != nil {
				panicked.Store(new(cause))
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			scratch.used = 0
			task(i, scratch)
		}
	}
	for range min(d.threads, n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// Chunk sizes that make a task worth waking a thread for.
const (
	rowChunk   = 32
	valueChunk = 32 << 10
)

// chunks runs task over [0, n) in ranges of the given size.
func (d *Device) chunks(n, size int, task func(start, end int, scratch *arena)) {
	d.parallel(ceilDiv(n, size), func(i int, scratch *arena) {
		task(i*size, min((i+1)*size, n), scratch)
	})
}

func ceilDiv(n, size int) int { return (n + size - 1) / size }
func roundUp(n, size int) int { return ceilDiv(n, size) * size }
