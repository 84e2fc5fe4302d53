package cli

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
)

// limitsFlag registers -limits, which sets the process's limits at once.
func limitsFlag(c *Command) {
	defer c.Section(engineSection)()
	l := new(medspan.Limits)
	fields := map[string]*int{"document": &l.Document, "line": &l.Line, "header": &l.Header, "nesting": &l.Nesting}
	c.Flags.Func("limits", "change limits on input, as a `list` like the default: document=16MB,line=128MB,header=64MB,nesting=100", func(list string) error {
		for _, pair := range SplitList(list) {
			name, value, _ := strings.Cut(pair, "=")
			field := fields[strings.ToLower(strings.TrimSpace(name))]
			if field == nil {
				return errors.New("the limits are document, line, header and nesting")
			}
			if err := (*Size)(field).Set(value); err != nil {
				return err
			}
		}
		medspan.SetLimits(*l)
		return nil
	})
}

// A Size is a flag for a positive number, which may end in KB, MB or GB. Each is 1,024 of the one before.
type Size int

var sizePattern = regexp.MustCompile(`^\s*(\d{1,18})\s*(?:([KMG])I?)?B?\s*$`)

// Set parses a size.
func (s *Size) Set(text string) error {
	if match := sizePattern.FindStringSubmatch(strings.ToUpper(text)); match != nil {
		n, _ := strconv.Atoi(match[1])
		if shift := map[string]int{"K": 10, "M": 20, "G": 30}[match[2]]; n > 0 && n<<shift>>shift == n {
			*s = Size(n << shift)
			return nil
		}
	}
	return errors.New("want a positive whole number, such as 500 or 32MB")
}

func (s *Size) String() string { return strconv.Itoa(int(*s)) }
