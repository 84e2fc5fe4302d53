package corpusio

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/corpusio/internal/bioc"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/pubtator"
)

func (w *writer) countLoss(what string, count int) {
	if count > 0 {
		w.losses.add(w.lossOf(what), count, "")
	}
}

func (w *writer) lossOf(what string) string {
	return fmt.Sprintf("%s has no place for %s", w.Format, what)
}

func (w *writer) countMisfits(m medspan.Misfits) {
	w.countLoss("duplicate mentions, which were dropped", m.Duplicate)
	w.countLoss("nested mentions, which were dropped", m.Nested)
	w.countLoss("crossing mentions, which were dropped", m.Crossing)
	w.countLoss("blank mentions, which were dropped", m.Blank)
	w.countLoss(gaps, m.Discontinuous)
	w.countLoss("parts of words, so mentions were fitted to whole ones", m.Misaligned)
}

const gaps = "the gaps of discontinuous mentions, which were filled"

// countLosses counts what the format's writer does not count itself.
func (w *writer) countLosses(corpus medspan.Corpus) {
	defer w.countSectionsAndLanguages(corpus)
	if w.Format == JSONL || w.Format == BioC || w.Format == BioCJSON {
		return
	}
	for _, doc := range corpus {
		fromBioC := oneIf(doc.Custom[bioc.LayoutKey] != nil)
		w.countLoss("BioC's passages", fromBioC)
		w.countLoss("users' own keys", len(doc.Meta)+ownKeys(doc.Custom)-fromBioC)
		for _, e := range doc.Entities {
			w.countLoss("users' own keys", ownKeys(e.Custom))
			if w.Format != HTML {
				w.countEntityLosses(e)
			}
		}
		for _, r := range doc.Extra {
			w.countLoss("relations and other records", oneIf(r.Format != string(w.Format)))
		}
		w.countLoss("the origins of sentences and copies", oneIf(doc.Origin.ID != "" && w.Format != HTML))
	}
}

// countSectionsAndLanguages shares the note on scores, if there is one, since
// annotators give all three unasked.
func (w *writer) countSectionsAndLanguages(corpus medspan.Corpus) {
	if !w.Format.DropsCustom() {
		return
	}
	count := 0
	for _, doc := range corpus {
		count += oneIf(doc.Language != "" && doc.Language != language.Unknown)
		for _, e := range doc.Entities {
			count += oneIf(e.Section != "")
		}
	}
	i := slices.IndexFunc(w.losses.Notes, func(n Note) bool { return n.What == w.lossOf("scores") })
	if i < 0 || count == 0 {
		w.countLoss("sections and languages", count)
		return
	}
	w.losses.Notes[i].What = w.lossOf("scores, sections and languages")
	w.losses.Notes[i].Count += count
}

func (w *writer) countEntityLosses(e medspan.Entity) {
	isScorersTable := w.Format.IsTable() && w.TSV.Rules != eval.DefaultRules
	w.countLinkLosses(e, w.Format.IsTable() && !isScorersTable)
	w.countLoss(gaps, oneIf(len(e.Fragments) > 0 && isScorersTable))

	keepsAttrs := w.Format == Brat || w.Format.IsTable() && !isScorersTable
	for name := range e.Attrs {
		isColumn := name == pubtator.Parts || name == pubtator.Identifier && codes.AsWritten(e.Code(), e.Attrs) == e.Attrs[name]
		w.countLoss("attributes and notes", oneIf(!keepsAttrs && (w.Format != PubTator || !isColumn)))
	}
	if e.Assertion != nil {
		w.countLoss("assertions, such as that a mention is negated", oneIf(!keepsAttrs))
		w.countLoss("the cues of assertions", oneIf(keepsAttrs && len(e.Assertion.Cues) > 0))
	}
	if w.Format != Brat {
		return
	}
	for _, name := range append(slices.Sorted(maps.Keys(e.Attrs)), e.Label) {
		if written := brat.Name(name); written != name {
			w.losses.add(fmt.Sprintf("brat does not allow the name %q, which was written as %s", name, written), 1, "")
		}
	}
}

// countLinkLosses takes whether the format has columns for a code's name, system and confidence.
func (w *writer) countLinkLosses(e medspan.Entity, hasColumns bool) {
	best := e.BestLinks()
	isNamed := func(link medspan.Link) bool { return link.System+link.Name != "" }
	isScored := func(link medspan.Link) bool { return link.Score != 0 || link.Confidence != 0 && !hasColumns }
	switch {
	case w.Format == CoNLL:
		w.countLoss("codes", len(e.Links))
	case w.Format != Brat || w.Brat.CodesInNotes:
		w.countLoss("codes after an entity's first", len(e.Links)-len(best))
		w.countLoss("the systems and names of codes", oneIf(!hasColumns && slices.ContainsFunc(best, isNamed)))
	}
	w.countLoss("candidates", oneIf(len(e.Candidates) > 0))
	w.countLoss("scores", oneIf(e.Score != 0 || slices.ContainsFunc(best, isScored)))
}

// ownKeys counts the keys of a Custom field that say something which no other field does.
func ownKeys(custom map[string]json.RawMessage) (count int) {
	for key, value := range custom {
		isScalar, isObject := !slices.Contains([]byte("[{"), firstByte(value)), firstByte(value) == '{'
		isEmpty := slices.Contains([]string{"", "null", `""`, "[]", "{}", "0"}, string(value))
		switch key {
		case "id":
			count += oneIf(!isScalar)
		case "meta", "attrs":
			count += oneIf(!isObject && !isEmpty)
		case "origin", "extra", "links", "candidates", "assertion", "score", "label", "language", "section":
			count += oneIf(!isEmpty)
		case medspan.ProvenanceKey:
		case "version":
			count += oneIf(string(value) != "1")
		default:
			count++
		}
	}
	return count
}

func firstByte(value json.RawMessage) byte {
	if len(value) == 0 {
		return 0
	}
	return value[0]
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
