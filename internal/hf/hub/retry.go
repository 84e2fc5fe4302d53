package hub

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	maxRetries  = 4
	longestWait = time.Minute // that a server may ask for
)

// firstWait doubles with each retry. Tests shorten it.
var firstWait = time.Second

// A transientError is a failure that may be gone at the next attempt.
type transientError struct {
	error
	wait       time.Duration // that the server asks for, or 0
	progressed bool          // the download got further than before
}

func (e transientError) Unwrap() error { return e.error }

// retry calls try until its error is not a [transientError], or it has failed too
// often without getting further.
func retry(ctx context.Context, try func() error) error {
	for failures := 0; ; failures++ {
		err := try()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		failure, transient := errors.AsType[transientError](err)
		if failure.progressed {
			failures = 0
		}
		switch {
		case !transient:
			return err
		case failure.wait > longestWait:
			return fmt.Errorf("%w: try again in %v", err, failure.wait.Round(time.Second))
		case failures == maxRetries:
			return fmt.Errorf("%w: try again later", err)
		}
		wait := firstWait << failures
		wait += rand.N(wait / 4) // jitter, so that many clients do not retry at once
		if err := sleep(ctx, max(wait, failure.wait)); err != nil {
			return err
		}
	}
}

// retryAfter returns the wait that a response asks for, in seconds or as a date.
func retryAfter(response *http.Response) time.Duration {
	value := response.Header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseInt(value, 10, 32)
	return time.Duration(seconds) * time.Second
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
