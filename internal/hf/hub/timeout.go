package hub

import (
	"context"
	"fmt"
	"io"
	"time"
)

// An idleTimer cancels a request whose server falls silent. A plain deadline
// would also cut off a large download that is slow but alive.
type idleTimer struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	timeout time.Duration
}

func startIdleTimer(ctx context.Context, timeout time.Duration) *idleTimer {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(timeout, func() {
		cancel(fmt.Errorf("no answer for %v", timeout))
	})
	return &idleTimer{ctx, cancel, timer, timeout}
}

func (w *idleTimer) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// A timedBody restarts its idleTimer at each read.
type timedBody struct {
	io.ReadCloser
	idle *idleTimer
}

func (b timedBody) Read(p []byte) (int, error) {
	b.idle.timer.Reset(b.idle.timeout)
	defer b.idle.timer.Stop()
	return b.ReadCloser.Read(p)
}

func (b timedBody) Close() error {
	defer b.idle.stop()
	return b.ReadCloser.Close()
}
