package cpu

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestCallersShareWorkersThatThenExit(t *testing.T) {
	d := New(4)
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for n := range 200 {
				runs := make([]int, n)
				d.parallel(n, func(i int, _ *arena) { runs[i]++ })
				for i, count := range runs {
					if count != 1 {
						t.Errorf("task %d of %d ran %d times", i, n, count)
					}
				}
			}
		})
	}
	callers.Wait()
	for d.active.Load() != 0 { // a worker that never exits makes the test time out
		time.Sleep(time.Millisecond)
	}
}

func TestAllThreadsWorkAndNoMore(t *testing.T) {
	const threads = 3
	var running, most atomic.Int64
	var together sync.WaitGroup
	together.Add(threads)
	New(threads).parallel(50, func(i int, _ *arena) {
		if n := running.Add(1); n > threads {
			most.Store(n)
		}
		if i < threads {
			together.Done()
			together.Wait()
		}
		time.Sleep(100 * time.Microsecond)
		running.Add(-1)
	})
	if most.Load() > 0 {
		t.Errorf("%d tasks ran at once on %d threads", most.Load(), threads)
	}
}
