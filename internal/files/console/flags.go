package console

import (
	"errors"
	"flag"
	"io"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
)

// Parse parses flags wherever they stand, and returns the other arguments. It
// prints nothing. For -h its error is [flag.ErrHelp].
func Parse(flags *flag.FlagSet, args []string) (others []string, err error) {
	flags.Init(flags.Name(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); err != nil {
			return nil, explain(flags, err)
		}
		used := len(args) - flags.NArg()
		if flags.NArg() == 0 || used > 0 && args[used-1] == "--" {
			return append(others, flags.Args()...), nil
		}
		others, args = append(others, flags.Arg(0)), flags.Args()[1:]
	}
}

func explain(flags *flag.FlagSet, err error) error {
	typed, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	switch {
	case errors.Is(err, flag.ErrHelp):
		return err
	case strings.HasSuffix(err.Error(), ": parse error"):
		return Usagef("%s", explainParseError(flags, err.Error()))
	case !unknown:
		return Usagef("%w", err)
	}
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	if meant := Nearest(typed, names); meant != "" {
		return Usagef("%s has no flag -%s: did you mean -%s?", flags.Name(), typed, meant)
	}
	return Usagef("%s has no flag -%s: -h lists them", flags.Name(), typed)
}

// explainParseError replaces package flag's "parse error" with the kind of value that the flag takes.
func explainParseError(flags *flag.FlagSet, message string) string {
	start := strings.TrimSuffix(message, ": parse error")
	f := flags.Lookup(start[strings.LastIndex(start, " -")+len(" -"):])
	if f == nil {
		return message
	}
	getter, ok := f.Value.(flag.Getter)
	if !ok {
		return message
	}
	switch getter.Get().(type) {
	case bool:
		return start + ": want true or false"
	case int, int64:
		return start + ": want a whole number"
	case uint, uint64:
		return start + ": want a whole number from 0"
	case float64:
		return start + ": want a number, such as 0.5 or 2e-5"
	case time.Duration:
		return start + ": want a time with its unit, such as 30s or 10m"
	}
	return message
}

// Nearest returns the name that a mistyped one most likely stands for, or "".
func Nearest(typed string, names []string) (nearest string) {
	typed = strings.ToLower(typed)
	fewest := max(2, len(typed)/3) + 1 // of the edits; two letters that are swapped take two
	for _, name := range names {
		edits := levenshtein.ComputeDistance(typed, name)
		switch {
		case len(typed) >= 3 && strings.HasPrefix(name, typed), strings.HasPrefix(typed, name) && (len(name) >= 3 || strings.HasPrefix(typed, "out")):
			edits = min(edits, 2) // one is short for the other, as eval for evaluate or o for output
		case edits >= min(len(typed), len(name)):
			continue // they have nothing in common
		}
		if edits < fewest {
			nearest, fewest = name, edits
		}
	}
	return nearest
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
