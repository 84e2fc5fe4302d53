package cpu

import (
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread polls for work before it gives up its core. An op on
// one sentence can take less time than waking a thread does.
const spinTime = 200 * time.Microsecond

// A threadPool is the threads that work on a device: its callers, and workers up to
// the device's limit. A worker goes from job to job and exits when none comes, so an
// idle device has no goroutine and needs no closing.
type threadPool struct {
	threads int
	// slots says which workers are running. Slot 0 belongs to the callers.
	slots []atomic.Bool
	// active counts the workers and the callers.
	active atomic.Int64
	latest atomic.Pointer[job]
}

// A job is the tasks of one call to parallel. They are split into equal ranges, one
// for each slot, so that a thread gets the same rows in one op after another.
// Fetching those from another core's cache can take as long as the arithmetic.
type job struct {
	task      func(i int, scratch *arena)
	ranges    []taskRange
	remaining atomic.Int64
	panicked  atomic.Pointer[any]
	// unfinished is locked until no task is left.
	unfinished sync.Mutex
}

type taskRange struct {
	next atomic.Int64
	end  int64
	_    [48]byte // fills the cache line
}

// parallel runs tasks 0 to n-1 on the device's threads, the caller's among
// them. Each task starts with an empty arena. A panic is passed to the caller
// once all tasks have ended.
func (p *threadPool) parallel(n int, task func(i int, scratch *arena)) {
	if n == 0 {
		return
	}
	j := &job{task: task, ranges: make([]taskRange, min(n, p.threads))}
	for slot := range j.ranges {
		j.ranges[slot].next.Store(int64(slot * n / len(j.ranges)))
		j.ranges[slot].end = int64((slot + 1) * n / len(j.ranges))
	}
	j.remaining.Store(int64(n))
	j.unfinished.Lock()

	p.active.Add(1)
	defer p.active.Add(-1)
	if len(j.ranges) > 1 {
		p.latest.Store(j)
		defer p.latest.CompareAndSwap(j, nil)
		p.startWorkers(len(j.ranges))
	}
	j.work(0)
	spin(func() bool { return j.remaining.Load() == 0 })
	j.unfinished.Lock()
	if cause := j.panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// startWorkers starts a worker in each free slot below slots, up to the thread limit.
func (p *threadPool) startWorkers(slots int) {
	for slot := 1; slot < slots && p.active.Load() < int64(p.threads); slot++ {
		if p.slots[slot].CompareAndSwap(false, true) {
			p.active.Add(1)
			go p.runWorker(slot)
		}
	}
}

// runWorker works on each new job. It exits when no job comes, or when a second
// caller takes the number of active threads over the limit.
func (p *threadPool) runWorker(slot int) {
	defer p.slots[slot].Store(false)
	defer p.active.Add(-1)
	var j, last *job
	found := func() bool {
		j = p.latest.Load()
		return j != nil && j != last
	}
	for ; spin(found) && p.active.Load() <= int64(p.threads); last = j {
		j.work(slot)
	}
}

// spin polls ready for up to spinTime, and reports whether it became true.
func spin(ready func() bool) bool {
	const maxPolls = 1 << 15 // under testing/synctest the clock stands still
	for start, polls := time.Now(), 0; !ready(); polls++ {
		if time.Since(start) > spinTime || polls == maxPolls {
			return false
		}
	}
	return true
}

// work runs the tasks in a slot's range, and then steals what is left in the others.
func (j *job) work(slot int) {
	scratch, finished := getArena(), int64(0)
	for offset := range j.ranges {
		s := &j.ranges[(slot+offset)%len(j.ranges)]
		for i := s.next.Add(1) - 1; i < s.end; i = s.next.Add(1) - 1 {
			j.run(int(i), scratch)
			finished++
		}
	}
	scratch.release()
	if finished > 0 && j.remaining.Add(-finished) == 0 {
		j.unfinished.Unlock()
	}
}

func (j *job) run(i int, scratch *arena) {
	defer func() {
		if cause := recover(); cause != nil {
			j.panicked.Store(new(cause))
		}
	}()
	scratch.used = 0
	j.task(i, scratch)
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

// part splits [0, n) into nearly equal parts that start at multiples of unit, and
// returns the bounds of the ith.
func part(i, parts, n, unit int) (start, end int) {
	units := ceilDiv(n, unit)
	return i * units / parts * unit, min((i+1)*units/parts*unit, n)
}

// rowGroups returns how many groups the threads split a batch's rows into. Every
// group reads all the weights, so more groups pay off only with more rows in each.
func (p *threadPool) rowGroups(rows int) int {
	const groupRows = 24
	groups := 1
	for n := 2; n <= p.threads && n*n*groupRows <= rows; n++ {
		if p.threads%n == 0 {
			groups = n
		}
	}
	return groups
}

// eachRows runs task over a batch's rows, in ranges that never span two row groups.
func (p *threadPool) eachRows(rows int, task func(start, end int, scratch *arena)) {
	parts := roundUp(ceilDiv(rows, rowChunk), p.rowGroups(rows))
	p.parallel(parts, func(i int, scratch *arena) {
		start, end := part(i, parts, rows, stripRows)
		task(start, end, scratch)
	})
}

func ceilDiv(n, size int) int { return (n + size - 1) / size }
func roundUp(n, size int) int { return ceilDiv(n, size) * size }
