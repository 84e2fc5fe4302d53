package server

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A reservation is one request's share of a limiter, from the first byte of its body to the
// last of its answer.
type reservation struct {
	limiter *limiter

	mu       sync.Mutex
	shares   []share
	body     []byte
	released bool
}

type share struct {
	budget *budget
	size   int64
}

// receive returns the body, or errBusy. It reads and discards the body of a refused
// request: otherwise a client that is still sending would get a reset, and not the 503.
func (r *reservation) receive(request *http.Request) ([]byte, error) {
	ctx, limits, size := request.Context(), r.limiter, request.ContentLength
	if size < 0 {
		size = limits.maxBody
	} else if size > limits.maxBody {
		r.release() // reading it ends in the error
	}
	r.take(ctx, limits.queued, min(size, smallBody))
	n, err := r.copyFrom(io.LimitReader(request.Body, smallBody+1))
	if err != nil {
		return nil, err
	}
	if n <= smallBody {
		r.take(ctx, limits.all, n)
	} else {
		size = min(size, limits.large.size) // so that the largest request can run, with no other large one
		r.take(ctx, limits.large, size)
		r.take(ctx, limits.all, size)
		if _, err := r.copyFrom(request.Body); err != nil {
			return nil, err
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.released {
		return nil, errBusy
	}
	r.shrinkTo(int64(len(r.body))) // its length may not have been known
	return r.body, nil
}

// take waits for a share of a budget. If none comes in time, it releases the reservation.
func (r *reservation) take(ctx context.Context, b *budget, size int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size = min(size, b.size)
	if !r.released && b.acquire(ctx, size, r.limiter.wait) {
		r.shares = append(r.shares, share{b, size})
	} else {
		r.releaseLocked()
	}
}

func (r *reservation) copyFrom(body io.Reader) (total int64, err error) {
	buffer := make([]byte, 4<<10) // small, since refused requests have one too
	for n := int64(chunkSize); n == chunkSize; total += n {
		stop := r.evictIfSlow(r.release)
		n, err = io.CopyBuffer(r, io.LimitReader(body, chunkSize), buffer)
		stop()
		if err != nil {
			return 0, badRequest{err}
		}
	}
	return total, nil
}

// Write adds to the body, unless the reservation is released.
func (r *reservation) Write(part []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.released {
		r.body = append(r.body, part...)
	}
	return len(part), nil
}

// send writes an answer. Content-Length lets a client notice if it is cut off.
func (r *reservation) send(w http.ResponseWriter, a *answer) {
	w.Header().Set("Content-Length", strconv.Itoa(a.length))
	out := bufio.NewWriterSize(sender{r, w}, min(a.length, chunkSize))
	_, _ = a.writeTo(out), out.Flush() // they fail only if the client has gone, or was cut off
}

// A sender cuts off a client that is too slow to take a chunk.
type sender struct {
	reservation *reservation
	w           http.ResponseWriter
}

func (s sender) Write(p []byte) (int, error) {
	for part := range slices.Chunk(p, chunkSize) {
		stop := s.reservation.evictIfSlow(func() { _ = http.NewResponseController(s.w).SetWriteDeadline(time.Now()) })
		_, err := s.w.Write(part)
		stop()
		if err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// evictIfSlow calls evict if a transfer is overdue while others wait for the reserved
// bytes. On an idle server, a client may be as slow as -timeout allows.
func (r *reservation) evictIfSlow(evict func()) (stop func()) {
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for pause := chunkTimeout; ; pause = chunkTimeout / 10 {
			select {
			case <-done:
				return
			case <-time.After(pause):
			}
			if r.blocksOthers() {
				evict()
				return
			}
		}
	})
	return func() { close(done); watcher.Wait() }
}

func (r *reservation) blocksOthers() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.shares, func(s share) bool { return s.budget.waiting.Load() > 0 })
}

// release gives up the shares and the body. It may be repeated.
func (r *reservation) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.releaseLocked()
}

func (r *reservation) releaseLocked() {
	r.shrinkTo(0)
	r.shares, r.body, r.released = nil, nil, true
}

func (r *reservation) shrinkTo(size int64) {
	for i, s := range r.shares {
		r.shares[i].size = min(s.size, size)
		s.budget.Release(s.size - r.shares[i].size)
	}
}
