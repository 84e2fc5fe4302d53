package cpu

import (
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread looks for work before it gives up its core. An
// op on one sentence can take less time than waking a thread does.
const patience = 200 * time.Microsecond

// A team is the threads at work on a device: those that called it, and helpers
// up to the device's limit. A helper goes from job to job, and ends when none
// comes, so an idle device has no goroutine and needs no closing.
type team struct {
	threads int
	// seats says which helpers there are. Seat 0 is that of the callers.
	seats []atomic.Bool
	// working counts the helpers and the callers.
	working atomic.Int64
	latest  atomic.Pointer[job]
}

// A job is the tasks of one call. Each seat has an even share of them, in order,
// so that a thread meets the same rows in one op after another. Fetching those
// from another core's cache can take as long as the arithmetic.
type job struct {
	task     func(i int, scratch *arena)
	shares   []share
	left     atomic.Int64
	panicked atomic.Pointer[any]
	// unfinished is locked until no task is left.
	unfinished sync.Mutex
}

type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // fills the cache line
}

// parallel runs tasks 0 to n-1 on the device's threads, the caller's among
// them. Each task starts with an empty arena. A panic is passed to the caller
// once all tasks have ended.
func (t *team) parallel(n int, task func(i int, scratch *arena)) {
	if n == 0 {
		return
	}
	j := &job{task: task, shares: make([]share, min(n, t.threads))}
	for seat := range j.shares {
		j.shares[seat].next.Store(int64(seat * n / len(j.shares)))
		j.shares[seat].end = int64((seat + 1) * n / len(j.shares))
	}
	j.left.Store(int64(n))
	j.unfinished.Lock()

	t.working.Add(1)
	defer t.working.Add(-1)
	if len(j.shares) > 1 {
		t.latest.Store(j)
		defer t.latest.CompareAndSwap(j, nil)
		t.recruit(len(j.shares))
	}
	j.work(0)
	spin(func() bool { return j.left.Load() == 0 })
	j.unfinished.Lock()
	if cause := j.panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// recruit fills some seats, as far as the limit allows.
func (t *team) recruit(seats int) {
	for seat := 1; seat < seats && t.working.Load() < int64(t.threads); seat++ {
		if t.seats[seat].CompareAndSwap(false, true) {
			t.working.Add(1)
			go t.help(seat)
		}
	}
}

// help also ends when a second caller needs the helper's place.
func (t *team) help(seat int) {
	defer t.seats[seat].Store(false)
	defer t.working.Add(-1)
	var j, last *job
	found := func() bool {
		j = t.latest.Load()
		return j != nil && j != last
	}
	for ; spin(found) && t.working.Load() <= int64(t.threads); last = j {
		j.work(seat)
	}
}

// spin reports whether something happens before patience runs out.
func spin(happened func() bool) bool {
	const mostLooks = 1 << 15 // under testing/synctest the clock stands still
	for start, looks := time.Now(), 0; !happened(); looks++ {
		if time.Since(start) > patience || looks == mostLooks {
			return false
		}
	}
	return true
}

// work runs a seat's share, and then what is left of the others.
func (j *job) work(seat int) {
	scratch, finished := borrowArena(), int64(0)
	for turn := range j.shares {
		s := &j.shares[(seat+turn)%len(j.shares)]
		for i := s.next.Add(1) - 1; i < s.end; i = s.next.Add(1) - 1 {
			j.run(int(i), scratch)
			finished++
		}
	}
	scratch.giveBack()
	if finished > 0 && j.left.Add(-finished) == 0 {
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

// part returns the bounds of the ith of some even parts of [0, n), which are
// made of whole units.
func part(i, parts, n, unit int) (start, end int) {
	units := ceilDiv(n, unit)
	return i * units / parts * unit, min((i+1)*units/parts*unit, n)
}

// rowGroups is how many ways the threads divide a batch's rows. Each group reads
// all the weights, so it needs the more rows, the more groups there are.
func (t *team) rowGroups(rows int) int {
	const groupRows = 24
	groups := 1
	for more := 2; more <= t.threads && more*more*groupRows <= rows; more++ {
		if t.threads%more == 0 {
			groups = more
		}
	}
	return groups
}

// eachRows runs task over a batch's rows, in ranges that keep to their groups.
func (t *team) eachRows(rows int, task func(start, end int, scratch *arena)) {
	parts := roundUp(ceilDiv(rows, rowChunk), t.rowGroups(rows))
	t.parallel(parts, func(i int, scratch *arena) {
		start, end := part(i, parts, rows, stripRows)
		task(start, end, scratch)
	})
}

func ceilDiv(n, size int) int { return (n + size - 1) / size }
func roundUp(n, size int) int { return ceilDiv(n, size) * size }
