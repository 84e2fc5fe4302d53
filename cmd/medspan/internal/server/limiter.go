package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// defaultInFlight has room for one request of the default -max-body, beside the
	// small ones. A note that is all mentions takes 700 times its size.
	defaultInFlight = 1280 << 10
	// smallBody is the largest body that is read whole before it waits for its turn.
	smallBody = 64 << 10
	// lobbySize bounds what has been read of the bodies that wait.
	lobbySize = 1024 * smallBody

	// mostWait is how long a request waits for room, and retryAfter what it is told then.
	mostWait, retryAfter = 5 * time.Second, "5"
	// While others wait, a client has grace to send or take each piece of a body.
	// That is well below mostWait, so that they get its place.
	grace, piece = 2 * time.Second, 4 << 20
)

var errBusy = errors.New("the server is busy: try again later")

// A gate bounds the bytes of the requests in progress, and with them the memory.
type gate struct {
	// A request takes room in the lobby for the start of its body, and then in all
	// for the whole. A large one must pass large first, which is smaller than all,
	// so that small notes do not queue behind large ones.
	lobby, large, all *room

	maxBody int64
	wait    time.Duration
}

func newGate(maxInFlight, maxBody int, timeout time.Duration) *gate {
	return &gate{
		lobby: newRoom(lobbySize), large: newRoom(maxInFlight - maxInFlight/5), all: newRoom(maxInFlight), maxBody: int64(maxBody),
		wait: min(mostWait, timeout/4), // the waits count towards the time for reading
	}
}

// A room is a semaphore that knows whether anyone waits for it.
type room struct {
	*semaphore.Weighted
	size    int64
	waiting atomic.Int64
}

func newRoom(size int) *room {
	return &room{Weighted: semaphore.NewWeighted(int64(size)), size: int64(size)}
}

func (r *room) enter(ctx context.Context, size int64, wait time.Duration) bool {
	if r.TryAcquire(size) {
		return true
	}
	r.waiting.Add(1)
	defer r.waiting.Add(-1)
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return r.Acquire(ctx, size) == nil
}

// A ticket is one request's share of a gate, from the first byte of its body to the
// last of its answer.
type ticket struct {
	gate *gate

	mu       sync.Mutex
	shares   []share
	body     []byte
	released bool
}

type share struct {
	room *room
	size int64
}

// receive returns the body, or errBusy. It reads that of a refused request too, and
// keeps none of it: a client that is still sending would get a reset, and not the 503.
func (t *ticket) receive(r *http.Request) ([]byte, error) {
	ctx, g, size := r.Context(), t.gate, r.ContentLength
	if size < 0 {
		size = g.maxBody
	} else if size > g.maxBody {
		t.release() // reading it ends in the error
	}
	t.take(ctx, g.lobby, min(size, smallBody))
	n, err := t.copyFrom(io.LimitReader(r.Body, smallBody+1))
	if err != nil {
		return nil, err
	}
	if n <= smallBody {
		t.take(ctx, g.all, n)
	} else {
		size = min(size, g.large.size) // so that the largest request can run, with no other large one
		t.take(ctx, g.large, size)
		t.take(ctx, g.all, size)
		if _, err := t.copyFrom(r.Body); err != nil {
			return nil, err
		}
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.released {
		return nil, errBusy
	}
	t.keepAtMost(int64(len(t.body))) // its length may not have been known
	return t.body, nil
}

// take waits for a share of a room. Without one, it releases the ticket.
func (t *ticket) take(ctx context.Context, r *room, size int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	size = min(size, r.size)
	if !t.released && r.enter(ctx, size, t.gate.wait) {
		t.shares = append(t.shares, share{r, size})
	} else {
		t.releaseLocked()
	}
}

func (t *ticket) copyFrom(body io.Reader) (total int64, err error) {
	buffer := make([]byte, 4<<10) // small, since refused requests have one too
	for n := int64(piece); n == piece; total += n {
		stop := t.watch(t.release)
		n, err = io.CopyBuffer(t, io.LimitReader(body, piece), buffer)
		stop()
		if err != nil {
			return 0, badRequest{err}
		}
	}
	return total, nil
}

// Write adds to the body, unless the ticket is released.
func (t *ticket) Write(part []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.released {
		t.body = append(t.body, part...)
	}
	return len(part), nil
}

// send writes an answer. A client that is cut off can tell by its length.
func (t *ticket) send(w http.ResponseWriter, answer []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	for part := range slices.Chunk(answer, piece) {
		stop := t.watch(func() { _ = http.NewResponseController(w).SetWriteDeadline(time.Now()) })
		_, _ = w.Write(part) // it fails only if the client has gone, or was cut off
		stop()
	}
}

// watch calls evict if a transfer is overdue while others wait for the ticket's
// room. On an idle server, a client may be as slow as -timeout allows.
func (t *ticket) watch(evict func()) (stop func()) {
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for pause := grace; ; pause = grace / 10 {
			select {
			case <-done:
				return
			case <-time.After(pause):
			}
			if t.inTheWay() {
				evict()
				return
			}
		}
	})
	return func() { close(done); watcher.Wait() }
}

func (t *ticket) inTheWay() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.shares, func(s share) bool { return s.room.waiting.Load() > 0 })
}

// release gives up the shares and the body. It may be repeated.
func (t *ticket) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.releaseLocked()
}

func (t *ticket) releaseLocked() {
	t.keepAtMost(0)
	t.shares, t.body, t.released = nil, nil, true
}

func (t *ticket) keepAtMost(size int64) {
	for i, s := range t.shares {
		t.shares[i].size = min(s.size, size)
		s.room.Release(s.size - t.shares[i].size)
	}
}
