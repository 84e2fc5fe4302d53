package terminology

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/text/codes"
)

// CMS lists ICD-10-CM and ICD-10-PCS in fixed columns, with codes of up to 7 characters and no dot.
var (
	// cmsOrderLine is a number, the code, 1 if it can be billed, a short name in 60 columns, and the name.
	cmsOrderLine = regexp.MustCompile(`^\d{5} ([0-9A-Z][0-9A-Z ]{6}) [01] .{60} (.*)`)
	// cmsCodesLine is a code that can be billed, and its name.
	cmsCodesLine = regexp.MustCompile(`^([0-9A-Z]{3}[0-9A-Z ]{4}) ([^\s,;|][^\t]*)$`)
	pcsCode      = regexp.MustCompile(`^0[0-9A-Z]{2}([0-9A-Z]{4})?$`)
)

// isCMS reports whether most of the first lines are those of a list of CMS's.
func isCMS(start string) bool {
	const sample = 20
	lines, fitting := 0, 0
	for line := range strings.FieldsFuncSeq(start, isLineBreak) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		lines++
		if code, _, ok := cutCMS(line); ok && hasDigit(code) {
			fitting++
		}
		if lines == sample {
			break
		}
	}
	return 2*fitting > lines
}

func cutCMS(line string) (code, name string, ok bool) {
	line = strings.TrimSpace(line)
	parts := cmsOrderLine.FindStringSubmatch(line)
	if parts == nil {
		parts = cmsCodesLine.FindStringSubmatch(line)
	}
	if parts == nil {
		return "", "", false
	}
	code = strings.TrimSpace(parts[1])
	return code, parts[2], !hasSpace(code)
}

func (c *collector) readCMS(r io.Reader) error {
	return textfile.EachLine(r, c.Skip, func(line string) error {
		code, name, ok := cutCMS(line)
		switch {
		case !ok:
			return errors.New("the line is not of CMS's order or codes file, which have the name in column 78 or 9")
		case len(c.Terms) > 0: // the first code tells the system
		case pcsCode.MatchString(code):
			c.system = "ICD-10-PCS"
		case codes.ICD10(code) != "":
			c.system = icd10CM
		}
		if err := c.add(code, rank{}, name); err != nil {
			return err
		}
		if len(code) > 3 && c.has(code[:3]) { // in ICD-10-CM a longer code takes its place later
			c.addParent(code, code[:3])
		}
		return nil
	})
}
