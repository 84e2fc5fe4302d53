package server

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// defaultInFlight allows one request of the default -max-body, beside the
	// small ones. A note that is all mentions takes 700 times its size.
	defaultInFlight = 1280 << 10
	// smallBody is the largest body that is read whole before it waits for its turn.
	smallBody = 64 << 10
	// maxQueued bounds what has been read of the bodies that wait.
	maxQueued = 1024 * smallBody

	// maxWait is how long a request waits for its share. retryAfter is the Retry-After of one that is refused.
	maxWait, retryAfter = 5 * time.Second, "5"
	// While others wait, a client has chunkTimeout to send or receive each chunkSize bytes.
	// That is well below maxWait, so that the others get its share in time.
	chunkTimeout, chunkSize = 2 * time.Second, 4 << 20
)

var errBusy = errors.New("the server is busy: try again later")

// A limiter bounds the bytes of the requests in progress, and with them the memory.
type limiter struct {
	// A request reserves bytes from queued for the start of its body, and then from
	// all for the whole body. A large request first reserves from large, a smaller
	// budget than all, so that small notes do not queue behind large ones.
	queued, large, all *budget

	maxBody int64
	wait    time.Duration
}

func newLimiter(maxInFlight, maxBody int, timeout time.Duration) *limiter {
	return &limiter{
		queued: newBudget(maxQueued), large: newBudget(maxInFlight - maxInFlight/5), all: newBudget(maxInFlight), maxBody: int64(maxBody),
		wait: min(maxWait, timeout/4), // the waits count towards the time for reading
	}
}

// A budget is a semaphore over bytes that knows whether anyone waits for it.
type budget struct {
	*semaphore.Weighted
	size    int64
	waiting atomic.Int64
}

func newBudget(size int) *budget {
	return &budget{Weighted: semaphore.NewWeighted(int64(size)), size: int64(size)}
}

func (b *budget) acquire(ctx context.Context, size int64, wait time.Duration) bool {
	if b.TryAcquire(size) {
		return true
	}
	b.waiting.Add(1)
	defer b.waiting.Add(-1)
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return b.Acquire(ctx, size) == nil
}
