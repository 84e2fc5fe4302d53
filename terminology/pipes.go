package terminology

import (
	"errors"
	"io"
	"strings"

	"github.com/medspan/medspan/internal/files/textfile"
)

const pipes = "||"

// isPiped reports whether a text is lines of code||name. The first line that can
// only be that, or only a table's row, decides.
func isPiped(text string) bool {
	either := false // as with A,B||name
	for line := range strings.FieldsFuncSeq(text, isLineBreak) {
		code, _, hasPipes := strings.Cut(strings.TrimSpace(line), pipes)
		hasPipes = hasPipes && !hasSpace(strings.TrimSpace(code)) && !strings.Contains(code, `"`)
		if hasPipes != strings.ContainsAny(code, "\t,;") {
			return hasPipes
		}
		either = either || hasPipes
	}
	return either
}

func (c *collector) readPiped(r io.Reader) error {
	return textfile.EachLine(r, c.Skip, func(line string) error {
		code, names, ok := strings.Cut(line, pipes)
		switch {
		case strings.TrimSpace(strings.ReplaceAll(line, "|", "")) == "", isHeading(code) && isHeading(names):
			return nil
		case !ok || strings.Contains(names, pipes):
			return errors.New("the line is not code||name")
		case areHeadings(strings.TrimSpace(code), strings.TrimSpace(names)):
			return errors.New("the line looks like a header, which this form does not have: remove it")
		}
		return c.add(code, rank{}, strings.Split(names, "|")...)
	})
}
