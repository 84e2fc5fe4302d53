package hub

import (
	"context"
	"fmt"
	"io"
	"time"
)

// A watchdog cancels a request whose server falls silent. A plain deadline
// would also cut off a large download that is slow but alive.
type watchdog struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

func startWatchdog(ctx context.Context, patience time.Duration) *watchdog {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(patience, func() {
		cancel(fmt.Errorf("no answer for %v", patience))
	})
	return &watchdog{ctx, cancel, timer, patience}
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// A watchedBody keeps its watchdog quiet for as long as bytes arrive.
type watchedBody struct {
	io.ReadCloser
	watch *watchdog
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.watch.timer.Reset(b.watch.patience)
	defer b.watch.timer.Stop()
	return b.ReadCloser.Read(p)
}

func (b watchedBody) Close() error {
	defer b.watch.stop()
	return b.ReadCloser.Close()
}
