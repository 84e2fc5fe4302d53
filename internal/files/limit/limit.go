// Package limit holds the process's limits on input. Users set them through the
// root package, which explains each.
package limit

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrTooLarge is the cause of errors about input that is past a limit.
var ErrTooLarge = errors.New("past a limit")

// A Limit is the most that input may have of something.
type Limit struct {
	name, unit string
	byDefault  int
	set        atomic.Int64
}

// The limits, named as the root package's fields are.
var (
	Document = &Limit{name: "Document", unit: "bytes", byDefault: 16 << 20}
	Line     = &Limit{name: "Line", unit: "bytes", byDefault: 128 << 20}
	Header   = &Limit{name: "Header", unit: "bytes", byDefault: 64 << 20}
	Nesting  = &Limit{name: "Nesting", unit: "mentions over one character", byDefault: 100}
)

// Max returns the limit's value.
func (l *Limit) Max() int {
	if n := l.set.Load(); n > 0 {
		return int(n)
	}
	return l.byDefault
}

// Set changes the value, to the default if n is not positive, and returns the old one.
func (l *Limit) Set(n int) (old int) {
	old = l.Max()
	l.set.Store(int64(n))
	return old
}

// Check returns an error if n is past the limit. what names the input, as in "the line".
func (l *Limit) Check(what string, n int) error {
	if most := l.Max(); n > most {
		return fmt.Errorf("%w: %s has more than %d %s (Limits.%s)", ErrTooLarge, what, most, l.unit, l.name)
	}
	return nil
}
