package medspan

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/medspan/medspan/internal/text/offsets"
)

// jsonVersion is the version of every document without a "version" key. The
// form only ever gains optional keys, which do not raise it.
const jsonVersion = 1

// The stored form is spelled out apart from the types in memory, so that a
// change to those cannot change a file.
type (
	jsonSpan struct {
		Start jsonOffset `json:"start"`
		End   jsonOffset `json:"end"`
	}
	jsonOrigin struct {
		ID     string `json:"id,omitempty"`
		Offset int    `json:"offset,omitempty"`
	}
	jsonRecord struct {
		Format string    `json:"format,omitempty"`
		ID     string    `json:"id,omitempty"`
		Type   string    `json:"type,omitempty"`
		Args   []jsonArg `json:"args,omitempty"`
		Values []string  `json:"values,omitempty"`
		Text   string    `json:"text,omitempty"`
	}
	jsonArg struct {
		Role string `json:"role,omitempty"`
		ID   string `json:"id"`
	}
)

// MarshalJSON writes the document with its offsets in code points, each
// mention's text beside them, and the user's own keys last. A document that is
// not valid is an error.
func (d Document) MarshalJSON() ([]byte, error) {
	out := newJSONWriter()
	if err := d.writeJSON(out); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (d *Document) writeJSON(out *jsonWriter) error {
	if err := d.Validate(); err != nil {
		return err
	}
	object := out.beginObject(d.Custom)
	put(object, "id", d.ID, readScalar)
	// Beside unknown keys, a reader would suspect that the text is under one of them.
	if d.Text != "" || len(d.Custom) > 0 {
		object.add("text", d.Text)
	}
	// An empty list keeps a reader from taking a key such as "spans" for the entities.
	if len(d.Entities) > 0 || hasToolMentions(d.Custom) {
		object.beginKey("entities")
		d.writeEntities(out)
	}
	putStrings(object, "meta", d.Meta)
	put(object, "origin", jsonOrigin(d.Origin), readOrigin)
	put(object, "extra", mapSlice(d.Extra, storedRecord), readRecords)
	put(object, "language", d.Language, readAs[string])
	object.end()
	return out.err
}

// encodes reports whether writeJSON is sure to succeed for a valid document.
func (d *Document) encodes() bool {
	ok := true
	checkCustom := func(custom jsonObject) {
		for _, value := range custom {
			ok = ok && json.Valid(value)
		}
	}
	isFinite := func(score float64) bool { return !math.IsNaN(score) && !math.IsInf(score, 0) }
	isUnwritable := func(link Link) bool { return !isFinite(link.Score) || !isFinite(link.Confidence) }
	checkCustom(d.Custom)
	for _, e := range d.Entities {
		checkCustom(e.Custom)
		ok = ok && isFinite(e.Score) && !slices.ContainsFunc(e.Links, isUnwritable) && !slices.ContainsFunc(e.Candidates, isUnwritable)
	}
	return ok
}

func (d *Document) writeEntities(out *jsonWriter) {
	index := offsets.New(d.Text)
	points := func(s Span) jsonSpan {
		return jsonSpan{jsonOffset(index.Points(s.Start)), jsonOffset(index.Points(s.End))}
	}
	out.WriteByte('[')
	for i, e := range d.Entities {
		if !out.spill() {
			return
		}
		if i > 0 {
			out.WriteByte(',')
		}
		object, span := out.beginObject(e.Custom), points(e.Span)
		put(object, "id", e.ID, readScalar)
		object.add("start", span.Start)
		object.add("end", span.End)
		object.add("text", d.TextOf(e))
		put(object, "label", e.Label, readScalar)
		put(object, "score", e.Score, readScore)
		if len(e.Fragments) > 0 {
			object.add("fragments", mapSlice(e.Fragments, points))
		}
		put(object, "links", append([]Link(nil), e.Links...), readLinks)
		putBeside(object, "candidates", append([]Link(nil), e.Candidates...), readCandidates)
		putBeside(object, "assertion", storedAssertion(e.Assertion, points), readAssertion)
		put(object, "section", e.Section, readAs[SectionKind])
		putStrings(object, "attrs", e.Assertion.withoutStale(e.Attrs))
		object.end()
	}
	out.WriteByte(']')
}

func storedRecord(r Record) jsonRecord {
	args := mapSlice(r.Args, func(a Arg) jsonArg { return jsonArg(a) })
	return jsonRecord{r.Format, r.ID, r.Type, args, r.Values, r.Text}
}

func (r jsonRecord) record() Record {
	args := mapSlice(r.Args, func(a jsonArg) Arg { return Arg(a) })
	return Record{r.Format, r.ID, r.Type, args, r.Values, r.Text}
}

// A jsonObject has an object's values, not yet decoded.
type jsonObject = map[string]json.RawMessage
