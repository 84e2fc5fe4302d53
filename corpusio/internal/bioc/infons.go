package bioc

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/medspan/medspan"
)

const (
	typeKey       = "type"
	identifierKey = "identifier"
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
	return name == typeKey || identifierRank(name) >= 0
}

// entityOf returns an entity with the label, links and attributes in an annotation's infons.
func entityOf(all infons) medspan.Entity {
	var e medspan.Entity
	for _, key := range slices.SortedFunc(maps.Keys(all), compareIdentifiers) {
		value := strings.TrimSpace(all[key])
		switch {
		case key == typeKey:
			e.Label = value
		case identifierRank(key) < 0 && needsPrefix(key):
			put(&e.Attrs, key[len(attrPrefix):], all[key])
		case identifierRank(key) < 0:
			put(&e.Attrs, key, all[key])
		case value == "":
		case key == identifierKey:
			e.Links = append(e.Links, medspan.Link{Code: value})
		default:
			e.Links = append(e.Links, medspan.Link{System: key, Code: value})
		}
	}
	return e
}

// infonsOf is the inverse of entityOf.
func infonsOf(e medspan.Entity, lost func(string)) infons {
	all := infons{}
	if e.Label != "" {
		all[typeKey] = e.Label
	}
	for name, value := range e.Attrs {
		if needsPrefix(name) {
			name = attrPrefix + name
		}
		all[name] = value
	}
	if e.Score != 0 {
		lost("scores")
	}
	previous := ""
	for i, link := range e.Links {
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
		if link.Score != 0 {
			lost("scores")
		}
	}
	return all
}

// relationType returns a relation's type, which BC5CDR keeps under another key.
func relationType(all infons) string { return cmp.Or(all[typeKey], all["relation"]) }
