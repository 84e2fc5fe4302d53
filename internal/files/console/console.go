// Package cli holds what the example programs share: starting and stopping,
// and the flags that read and write a corpus.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Main runs a program, and exits with a message if it fails. The first Ctrl-C
// cancels the context, and a second one kills the program.
func Main(run func(ctx context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	err := run(ctx)
	if _, misused := errors.AsType[usageError](err); misused {
		Notef("%v\nRun it with -h for help.", err)
		os.Exit(2)
	}
	switch {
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
	fmt.Fprintf(flag.CommandLine.Output(), "%s: %s\n", filepath.Base(os.Args[0]), fmt.Sprintf(format, args...))
}

// Usagef returns an error about the command line. [Main] adds where to find help.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage sets the text that -h prints above the flags.
func Usage(text string) {
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "%s\n\nFlags:\n", strings.TrimSpace(text))
		flag.PrintDefaults()
	}
}

// Parse calls [Usage], parses the command line, and returns the arguments that
// are not flags. Unlike [flag.Parse], it also takes flags that follow them.
func Parse(usage string) (args []string) {
	Usage(usage)
	return parse(flag.CommandLine)
}

func parse(flags *flag.FlagSet) (args []string) {
	for rest := os.Args[1:]; ; rest = flags.Args()[1:] {
		_ = flags.Parse(rest) // exits on an error
		if used := len(rest) - flags.NArg(); flags.NArg() == 0 || used > 0 && rest[used-1] == "--" {
			return append(args, flags.Args()...)
		}
		args = append(args, flags.Arg(0))
	}
}

// givenFlags returns the flags of the command line as -name=value, by name.
func givenFlags(except ...string) (given []string) {
	values, again := map[string][]string{}, flag.NewFlagSet("", flag.ContinueOnError)
	flag.VisitAll(func(f *flag.Flag) {
		register := again.Func
		if b, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() {
			register = again.BoolFunc
		}
		register(f.Name, "", func(value string) error { values[f.Name] = append(values[f.Name], "-"+f.Name+"="+value); return nil })
	})
	parse(again)
	again.Visit(func(f *flag.Flag) {
		if !slices.Contains(except, f.Name) {
			given = append(given, values[f.Name]...)
		}
	})
	return given
}

// Strings is a flag that may repeat. Register it with [flag.Var].
type Strings []string

// String joins the values with commas.
func (s *Strings) String() string { return strings.Join(*s, ",") }

// Set adds a value.
func (s *Strings) Set(value string) error {
	*s = append(*s, value)
	return nil
}
