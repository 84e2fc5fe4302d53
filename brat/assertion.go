package brat

import (
	"maps"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/flags"
)

func isAttribute(r medspan.Record) bool {
	return r.ID != "" && (r.ID[0] == 'A' || r.ID[0] == 'M') && r.Type != Note && r.Text == ""
}

// repeatedAttrs returns the attributes that stayed records, as a second value of one name does, by their target.
func repeatedAttrs(records []medspan.Record) map[string][]*medspan.Record {
	byTarget := map[string][]*medspan.Record{}
	for i, r := range records {
		if isAttribute(r) && len(r.Args) == 1 && r.Args[0].ID != "" {
			byTarget[r.Args[0].ID] = append(byTarget[r.Args[0].ID], &records[i])
		}
	}
	return byTarget
}

// allAttrs joins the values of one name with |.
func allAttrs(attrs map[string]string, repeated []*medspan.Record) map[string]string {
	if len(repeated) == 0 {
		return attrs
	}
	all := map[string]string{}
	maps.Copy(all, attrs)
	for _, r := range repeated {
		earlier, taken := all[r.Type]
		all[r.Type] = valueOf(*r)
		if taken {
			all[r.Type] += "|" + earlier
		}
	}
	return all
}

// readAssertions gives each entity the assertion that its attributes state.
func readAssertions(doc *medspan.Document) {
	repeated := repeatedAttrs(doc.Extra)
	for i := range doc.Entities {
		e := &doc.Entities[i]
		e.Assertion = medspan.AssertionOf(allAttrs(e.Attrs, repeated[e.ID]))
		e.Attrs = flags.Unmark(e.Attrs)
	}
}

// attrsToWrite returns an entity's attributes with its assertion, and renames the records that contradict it.
func attrsToWrite(e medspan.Entity, repeated []*medspan.Record) map[string]string {
	all := allAttrs(e.Attrs, repeated)
	if len(repeated) > 0 && maps.Equal(e.Assertion.Attrs(all), all) {
		return e.Attrs
	}
	for _, r := range repeated {
		moved := "user_" + r.Type
		if _, stale := e.Assertion.Attrs(map[string]string{r.Type: valueOf(*r)})[moved]; stale {
			r.Type = moved
		}
	}
	return e.Assertion.Attrs(e.Attrs)
}
