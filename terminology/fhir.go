package terminology

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/files/textio"
)

// A resource is a FHIR CodeSystem, or a Bundle that has some.
type resource struct {
	ResourceType, URL, Version, Language, Supplements string
	// Name is a string in a CodeSystem, and a list in other resources.
	Name    any
	Concept []fhirConcept
	Entry   []struct{ Resource resource }
}

type fhirConcept struct {
	Code, Display string
	Designation   []struct {
		Language, Value string
		Use             struct{ Code string }
	}
	Property []struct {
		Code, ValueCode, ValueString string
		ValueCoding                  struct{ Code string }
		ValueBoolean                 bool
	}
	Concept []fhirConcept
}

func (c *collector) readFHIR(r io.Reader) error {
	text, err := textfile.ReadWithin(r, limit.Line) // such a file is often one line
	if err != nil {
		return err
	}
	reject := func(offset int64, cause error) error {
		line := 0
		if offset > 0 {
			line = 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
		}
		return &medspan.ParseError{File: textio.Name(r), Line: line, Err: cause}
	}
	var top resource
	err = json.Unmarshal([]byte(text), &top)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return reject(syntax.Offset, fmt.Errorf("the file is not one JSON value: %w", err))
	}
	systems := top.codeSystems()
	if len(systems) == 0 {
		return reject(0, errors.New("the only JSON that is read is a FHIR CodeSystem, or a Bundle that has some"))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return reject(wrong.Offset, fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value))
	}

	c.Versions, c.supplement = map[string]string{}, true
	for _, system := range systems {
		name, _ := system.Name.(string)
		base, _, _ := strings.Cut(system.Supplements, "|")
		c.system, c.fallback = cmp.Or(base, system.URL, name), system.Language
		if base == "" {
			c.Versions[cmp.Or(c.System, c.system)], c.supplement = system.Version, false
		}
		if !c.addFHIRConcepts(system.Concept, "", system.Language) {
			return reject(0, errors.New("a concept has no code"))
		}
	}
	return nil
}

func (r resource) codeSystems() (systems []resource) {
	if r.ResourceType == "CodeSystem" {
		return []resource{r}
	}
	for _, entry := range r.Entry {
		systems = append(systems, entry.Resource.codeSystems()...)
	}
	return systems
}

// addFHIRConcepts adds concepts and those nested in them. It returns false at one with no code.
func (c *collector) addFHIRConcepts(concepts []fhirConcept, parent, lang string) bool {
	for _, concept := range concepts {
		code := strings.TrimSpace(concept.Code)
		switch {
		case code == "":
			return false
		case concept.isRetired():
			c.Report.leaveOut("concepts that are no longer valid", 1)
			code = parent
		default:
			c.addFHIRNames(code, concept, lang)
			c.addParent(code, parent)
			c.addFHIRProperties(code, concept)
		}
		if !c.addFHIRConcepts(concept.Concept, code, lang) {
			return false
		}
	}
	return true
}

func (concept fhirConcept) isRetired() bool {
	for _, p := range concept.Property {
		if p.Code == "inactive" && p.ValueBoolean || p.Code == "status" && (p.ValueCode == "retired" || p.ValueCode == "inactive") {
			return true
		}
	}
	return false
}

func (c *collector) addFHIRNames(code string, concept fhirConcept, lang string) {
	// FHIR allows spaces in a code, so the codes are not checked as a table's are.
	add := func(lang string, grade int, name string) {
		r, wanted := c.rank(lang, grade)
		if lang == "" { // any language that was asked for goes first
			r.place = len(c.Languages) + 1
		}
		if wanted {
			c.addNames(code, r, name)
		}
	}
	if concept.Display == "" && len(concept.Designation) == 0 {
		c.Report.leaveOut("codes with no name", 1)
	} else if concept.Display != "" {
		add(lang, preferredName, concept.Display)
	}
	for _, d := range concept.Designation {
		switch d.Use.Code {
		case "definition", textDefinition:
			c.Report.leaveOut("definitions", 1)
		case fullySpecifiedName:
			add(cmp.Or(d.Language, lang), fullName, semanticTag.ReplaceAllString(d.Value, ""))
		case "display", "preferredForLanguage":
			add(cmp.Or(d.Language, lang), preferredElsewhere, d.Value)
		default:
			add(cmp.Or(d.Language, lang), otherName, d.Value)
		}
	}
}

func (c *collector) addFHIRProperties(code string, concept fhirConcept) {
	for _, p := range concept.Property {
		other := cmp.Or(p.ValueCode, p.ValueCoding.Code, p.ValueString)
		switch {
		case p.Code == "parent" || p.Code == "subsumedBy":
			c.addParent(code, other)
		case p.Code == "child" && other != "":
			c.addParent(other, code)
		case (p.Code == "notSelectable" || p.Code == "abstract") && p.ValueBoolean:
			c.concept(code).Group = true
		}
	}
}
