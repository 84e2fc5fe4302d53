package medspan

import (
	"encoding/json"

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
	if err := d.Validate(); err != nil {
		return nil, err
	}
	out := newJSONWriter()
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
	if out.err != nil {
		return nil, out.err
	}
	return out.Bytes(), nil
}

func (d *Document) writeEntities(out *jsonWriter) {
	index := offsets.New(d.Text)
	points := func(s Span) jsonSpan {
		return jsonSpan{jsonOffset(index.Points(s.Start)), jsonOffset(index.Points(s.End))}
	}
	const sample = 1000 // entities, from which the size of the others is told
	begin := out.Len()
	out.WriteByte('[')
	for i, e := range d.Entities {
		if i == sample { // a buffer that doubles would take up to four times what it holds
			out.Grow(min((out.Len()-begin)/sample*5/4, 1<<10) * (len(d.Entities) - sample))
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
		put(object, "section", e.Section, readAs[SectionKind])
		putStrings(object, "attrs", e.Attrs)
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
