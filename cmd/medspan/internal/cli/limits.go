package cli

import (
	"strconv"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
)

// limitsFlag registers -limits, which sets the process's limits at once.
func limitsFlag(c *Command) {
	defer c.Section(engineSection)()
	var limits medspan.Limits
	c.Flags.Func("limits", "change limits on input, as a `list` like the default: document=16MB,line=128MB,header=64MB,nesting=100", func(list string) error {
		err := limits.Set(list)
		medspan.SetLimits(limits)
		return err
	})
}

// A Size is a flag for a positive number, which may end in KB, MB or GB.
type Size int

// Set parses a size.
func (s *Size) Set(text string) error {
	size, err := limit.ParseSize(text)
	if err == nil {
		*s = Size(size)
	}
	return err
}

func (s *Size) String() string { return strconv.Itoa(int(*s)) }
