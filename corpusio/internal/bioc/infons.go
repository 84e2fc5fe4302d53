package bioc

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/flags"
)

const (
	typeKey       = "type"
	identifierKey = "identifier"
	// partsKey counts the concepts of a composite, whose codes have a | between them.
	partsKey = "identifier_parts"
	// attrPrefix marks an attribute whose own name would read as a label or a code.
	attrPrefix = "attr:"
)

// identifierKeys are the infons that hold a code, the best first. They are in
// lower case, without punctuation or a final "id".
var identifierKeys = []string{
	identifierKey, "identifiers", "concept", "cui", "umls", "umlscui", "mesh", "omim", "medic", "ncbigene", "entrezgene", "entrez",
	"ncbitaxonomy", "ncbitaxon", "chebi", "uniprot", "cellosaurus", "hpo", "hpoterm", "snomed", "snomedct", "sct", "icd10", "icd10cm", "rxnorm", "loinc",
}

var punctuation = strings.NewReplacer(" ", "", "_", "", "-", "")

// identifierRank returns the place of a key in identifierKeys, or -1.
func identifierRank(key string) int {
	return slices.Index(identifierKeys, strings.TrimSuffix(strings.ToLower(punctuation.Replace(key)), "id"))
}

func compareIdentifiers(a, b string) int {
	return cmp.Or(cmp.Compare(identifierRank(a), identifierRank(b)), cmp.Compare(a, b))
}

// needsPrefix reports whether an attribute is written with attrPrefix.
func needsPrefix(name string) bool {
	for strings.HasPrefix(name, attrPrefix) {
		name = name[len(attrPrefix):]
	}
	return name == typeKey || name == partsKey || identifierRank(name) >= 0
}

// entityOf returns an entity with the label, links, attributes and assertion in an annotation's infons.
func entityOf(all infons) medspan.Entity {
	var e medspan.Entity
	for _, key := range slices.SortedFunc(maps.Keys(all), compareIdentifiers) {
		value := strings.TrimSpace(all[key])
		switch {
		case key == typeKey:
			e.Label = value
		case key == partsKey:
		case identifierRank(key) < 0 && needsPrefix(key):
			put(&e.Attrs, key[len(attrPrefix):], all[key])
		case identifierRank(key) < 0:
			put(&e.Attrs, key, all[key])
		default:
			addLink(&e, key, value)
		}
	}
	e.Links = splitComposite(e.Links, all[partsKey])
	e.Assertion = medspan.AssertionOf(e.Attrs)
	e.Attrs = flags.Unmark(e.Attrs)
	return e
}

// splitComposite makes parts of the best link, if it has that many codes.
func splitComposite(links []medspan.Link, count string) (parts []medspan.Link) {
	if len(links) == 0 || count != strconv.Itoa(1+strings.Count(links[0].Code, "|")) {
		return links
	}
	for i, code := range strings.Split(links[0].Code, "|") {
		parts = append(parts, medspan.Link{System: links[0].System, Code: code, Part: i + 1})
	}
	return append(parts, links[1:]...)
}

// addLink reads an identifier. One that is no code, as -1, or is respelt, stays as an attribute.
func addLink(e *medspan.Entity, key, written string) {
	link := medspan.Link{System: key, Code: codes.Tidy(written)}
	if link.Code != written {
		put(&e.Attrs, key, written)
	}
	if key == identifierKey {
		link.System = ""
	}
	if link.Code != "" {
		e.Links = append(e.Links, link)
	}
}

// restoreIdentifiers puts back the spellings that addLink kept, where they are still of the same code.
func restoreIdentifiers(all infons, attrs map[string]string) {
	for key, written := range attrs {
		code := codes.Tidy(written)
		if identifierRank(key) >= 0 && code != written && code == all[key] && written == strings.TrimSpace(written) {
			all[key] = written
			delete(all, attrPrefix+key)
		}
	}
}

// infonsOf is the inverse of entityOf.
func infonsOf(e medspan.Entity, lost func(string)) infons {
	all := infons{}
	if e.Label != "" {
		all[typeKey] = e.Label
	}
	for name, value := range e.Assertion.Attrs(e.Attrs) {
		if own, isOwn := e.Attrs[name]; value == "" && (!isOwn || own != "") {
			value = "true" // a flag
		}
		if needsPrefix(name) {
			name = attrPrefix + name
		}
		all[name] = value
	}
	if e.Score != 0 {
		lost("scores")
	}
	if len(e.Candidates) > 0 {
		lost("candidates")
	}
	if e.Assertion != nil && len(e.Assertion.Cues) > 0 {
		lost("the cues of assertions")
	}
	putLinks(all, joinComposite(all, e, lost), lost)
	restoreIdentifiers(all, e.Attrs)
	return all
}

// joinComposite returns an entity's links, or one link for all the parts of a composite.
func joinComposite(all infons, e medspan.Entity, lost func(string)) []medspan.Link {
	parts := e.BestLinks()
	if len(parts) < 2 {
		return e.Links
	}
	for range len(e.Links) - len(parts) {
		lost("codes after the best")
	}
	joined := parts[0]
	if slices.ContainsFunc(parts, func(part medspan.Link) bool { return part.System != joined.System }) {
		joined.System = ""
		lost("systems of codes")
	}
	joined.Code, all[partsKey] = strings.Join(e.Codes(), "|"), strconv.Itoa(len(parts))
	return []medspan.Link{joined}
}

func putLinks(all infons, links []medspan.Link, lost func(string)) {
	previous := ""
	for i, link := range links {
		key := link.System
		if identifierRank(key) < 0 {
			key = identifierKey
		}
		// A further code is written only where it reads back in the same rank.
		if i > 0 && compareIdentifiers(previous, key) >= 0 {
			lost("codes after the best")
			continue
		}
		all[key], previous = link.Code, key
		if link.System != "" && link.System != key {
			lost("systems of codes")
		}
		if link.Name != "" {
			lost("names of codes")
		}
		if link.Score != 0 || link.Confidence != 0 {
			lost("scores")
		}
	}
}

// relationType returns a relation's type, which BC5CDR keeps under another key.
func relationType(all infons) string { return cmp.Or(all[typeKey], all["relation"]) }
