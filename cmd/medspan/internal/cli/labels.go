package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/console"
)

func (in *Input) keeps(label string) bool {
	return len(in.labels) == 0 || slices.Contains(in.labels, label)
}

// Label returns a label as -rename has it, and whether -labels keeps it.
func (in *Input) Label(label string) (renamed string, kept bool) {
	renamed = cmp.Or(in.Rename[label], label)
	return renamed, in.keeps(renamed)
}

// Relabel applies -rename and -labels to the entities that a tagger found.
func (in *Input) Relabel(doc *medspan.Document) *medspan.Document {
	return in.keep(medspan.Corpus{doc}.RenameLabels(in.Rename)[0])
}

func (in *Input) keep(doc *medspan.Document) *medspan.Document {
	if len(in.labels) == 0 {
		return doc
	}
	for _, e := range doc.Entities {
		in.seenLabels[e.Label] = true
	}
	return medspan.Corpus{doc}.KeepLabels(in.labels...)[0]
}

// NoteAbsentLabels warns of a label in -labels that no mention has, which may be a typo.
// Call it after [Input.Scan] and [Input.Relabel].
func (in *Input) NoteAbsentLabels() { in.noteAbsentLabels(slices.Sorted(maps.Keys(in.seenLabels))) }

func (in *Input) noteAbsentLabels(labels []string) {
	for _, wanted := range in.labels {
		if len(labels) > 0 && !slices.Contains(labels, wanted) {
			console.Notef("no mention has the label %s; the input has %s", wanted, strings.Join(labels, ", "))
		}
	}
}
