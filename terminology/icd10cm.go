package terminology

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textio"
)

const icd10CM = "ICD-10-CM"

var (
	xmlStart = regexp.MustCompile(`^\s*<(\?xml|!--|!DOCTYPE|ICD10CM)`)
	// headingRange is the range that ends the name of a chapter or section.
	headingRange = regexp.MustCompile(`\s*\(([A-Z]\w\w(?:-[A-Z]\w\w)?)\)$`)
	// instruction matches the notes that are no names: "Conditions in B15-B19", or the start of a list.
	instruction = regexp.MustCompile(`\b((?i:conditions?)|classifi\w+|except|as in)\b.*\b[A-Z]\d\d|:$`)
	// fatalInjury matches the codes to which, as a note of S06 says, only the seventh character A applies.
	fatalInjury = regexp.MustCompile(`^S06\...[78]$`)
)

// tabularList is the CDC's tabular list of ICD-10-CM.
type tabularList struct {
	XMLName  xml.Name
	Version  string `xml:"version"`
	Chapters []struct {
		Name     string `xml:"desc"`
		Sections []struct {
			Range     string      `xml:"id,attr"`
			Name      string      `xml:"desc"`
			Diagnoses []diagnosis `xml:"diag"`
		} `xml:"section"`
	} `xml:"chapter"`
}

type diagnosis struct {
	Code        string      `xml:"name"`
	Name        string      `xml:"desc"`
	Placeholder bool        `xml:"placeholder,attr"`
	Inclusions  []string    `xml:"inclusionTerm>note"`
	Includes    []string    `xml:"includes>note"`
	Extensions  []extension `xml:"sevenChrDef>extension"`
	Children    []diagnosis `xml:"diag"`
}

// An extension is a seventh character, which each code at the end of its diagnosis's tree takes.
type extension struct {
	Character string `xml:"char,attr"`
	Name      string `xml:",chardata"`
}

func (c *collector) readTabular(r io.Reader) error {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var list tabularList
	if err := decoder.Decode(&list); err != nil {
		line, _ := decoder.InputPos()
		return &medspan.ParseError{File: textio.Name(r), Line: line, Err: err}
	}
	if list.XMLName.Local != "ICD10CM.tabular" {
		cause := fmt.Errorf("the only XML that is read is ICD-10-CM's tabular list, and this starts with <%.40s>", list.XMLName.Local)
		return &medspan.ParseError{File: textio.Name(r), Err: cause}
	}
	c.system, c.version = icd10CM, strings.TrimSpace(list.Version)

	var faults []error
	for _, chapter := range list.Chapters {
		chapterRange := ""
		if parts := headingRange.FindStringSubmatch(oneLine(chapter.Name)); parts != nil {
			chapterRange = parts[1]
			c.addGroup(chapterRange, chapter.Name, "")
		}
		for _, section := range chapter.Sections {
			parent := chapterRange
			if strings.Contains(section.Range, "-") { // a section of one category has that category's code
				parent = section.Range
				c.addGroup(section.Range, section.Name, chapterRange)
			}
			for _, d := range section.Diagnoses {
				faults = append(faults, c.addDiagnosis(d, parent, nil)...)
			}
		}
	}
	for _, fault := range faults {
		err := &medspan.ParseError{File: textio.Name(r), Err: fault}
		if c.Skip == nil {
			return err
		}
		c.Skip(err)
	}
	return nil
}

func (c *collector) addGroup(code, name, parent string) {
	c.addNames(code, rank{}, headingRange.ReplaceAllString(oneLine(name), ""))
	c.concept(code).Group = true
	c.addParent(code, parent)
}

// addDiagnosis adds a diagnosis and all under it, and returns the faults of those that it could not.
func (c *collector) addDiagnosis(d diagnosis, parent string, extensions []extension) (faults []error) {
	code, names := strings.TrimSpace(d.Code), []string{oneLine(d.Name)}
	if code == "" {
		return []error{errors.New("a <diag> under " + parent + " has no <name>")}
	}
	for _, note := range slices.Concat(d.Inclusions, d.Includes) {
		if instruction.MatchString(oneLine(note)) {
			c.Report.leaveOut("notes that refer to other codes, or start a list", 1)
		} else {
			names = append(names, withManifestation(oneLine(note), names[0]))
		}
	}
	if err := c.add(code, rank{}, names...); err != nil {
		return []error{err}
	}
	c.concept(code).Group = d.Placeholder && len(d.Children) > 0
	c.addParent(code, parent)
	if len(d.Extensions) > 0 {
		extensions = d.Extensions
	}
	for _, child := range d.Children {
		faults = append(faults, c.addDiagnosis(child, code, extensions)...)
	}
	if len(d.Children) == 0 {
		c.addExtended(code, names, extensions)
	}
	return faults
}

// withManifestation completes a name under a code such as N16, whose "Pyelonephritis" is only that of another disease.
func withManifestation(name, title string) string {
	const ending = " in diseases classified elsewhere"
	if strings.HasSuffix(title, ending) && !strings.Contains(name, " in ") && !strings.Contains(name, "due to") {
		return name + ending
	}
	return name
}

// addExtended adds a code with each seventh character. X fills the places before it.
func (c *collector) addExtended(code string, names []string, extensions []extension) {
	stem := code
	if !strings.Contains(stem, ".") {
		stem += "."
	}
	stem += strings.Repeat("X", max(0, len("S06.0X0")-len(stem)))
	for _, e := range extensions {
		if e.Character != "A" && fatalInjury.MatchString(code) {
			continue
		}
		for _, name := range names {
			c.addNames(stem+e.Character, rank{}, name+", "+oneLine(e.Name))
		}
		c.addParent(stem+e.Character, code)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
