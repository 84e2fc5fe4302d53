// Package console is how the command and the experiments speak to their user:
// messages and progress on standard error, and the exit status.
package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Main runs a program, and exits with a message if it fails. The first Ctrl-C
// cancels the context, and a second one kills the program.
func Main(run func(ctx context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		// A read from a terminal or a pipe does not see the context, and would look like a hang.
		time.AfterFunc(time.Second, func() { Notef("stopping: a second Ctrl-C ends it at once, and saves nothing more") })
	})
	err := run(ctx)
	switch {
	case errors.Is(err, ErrUsage):
		Notef("%v", err)
		os.Exit(2)
	case err != nil && ctx.Err() != nil:
		// Anything that failed on the way out, such as a last checkpoint, is said too.
		Notef("%s", strings.ReplaceAll(err.Error(), ctx.Err().Error(), "interrupted"))
		os.Exit(130)
	case err != nil:
		Notef("%v", err)
		os.Exit(1)
	}
}

// Notef prints a message on standard error, after the program's name.
func Notef(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", filepath.Base(os.Args[0]), fmt.Sprintf(format, args...))
}

// ErrUsage matches the errors about the command line, for which [Main] exits with 2.
var ErrUsage = errors.New("wrong usage")

// Usagef returns an error that matches [ErrUsage].
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

func (e usageError) Unwrap() error { return e.error }
