package bioc

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/medspan/medspan"
)

// WriteJSON writes a corpus as one collection, with a document to a line and
// offsets in code points. It calls lost once for each thing that BioC JSON cannot hold.
func WriteJSON(w io.Writer, corpus medspan.Corpus, lost func(what string)) error {
	j := jsonWriter{orDiscard(lost)}
	h, err := prepare(corpus, j.lost)
	if err != nil {
		return err
	}
	// The documents come last, so that a reader has the header before them.
	head, err := marshal(j.object(fields{"source": h.Source, "date": h.Date, "key": h.Key}, h.Infons, h.Own))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `%s,"documents":[`, head[:len(head)-1])
	separator := ""
	for i, doc := range corpus {
		fmt.Fprintln(out, separator)
		if err := writeValue(out, j.part(split(doc, false, j.lost), documentLevel)); err != nil {
			return fmt.Errorf("document %d: %w", i+1, err)
		}
		separator = ","
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}

type fields = map[string]any

// A jsonWriter gives every key, with no nulls, as the bioc package requires.
type jsonWriter struct{ lost func(string) }

// object adds infons to BioC's keys, and those of the user's that do not clash with them.
func (j jsonWriter) object(keys fields, all infons, own object) fields {
	notNil := infons{}
	maps.Copy(notNil, all)
	keys["infons"] = notNil
	for key, value := range own {
		if keys[key] != nil || key == "documents" || key == "PubTator3" || key == "bioctype" {
			j.lost(lostOwnKeys)
		} else {
			keys[key] = value
		}
	}
	return keys
}

func (j jsonWriter) part(p *part, depth level) streamedObject {
	annotations := func(yield func(any) bool) {
		for a := range p.toWrite {
			keys := fields{"id": a.ID, "text": a.Text, "locations": append([]location{}, a.Locations...)}
			if !yield(j.object(keys, a.Infons, a.Own)) {
				return
			}
		}
	}
	keys := fields{"annotations": iter.Seq[any](annotations), "relations": append([]relation{}, p.relations...)}
	if depth == documentLevel {
		keys["id"] = p.id
	} else {
		keys["offset"], keys["text"] = p.offset, p.text
	}
	if depth < sentenceLevel {
		var children []any
		for _, child := range p.children {
			children = append(children, j.part(child, depth+1))
		}
		keys[levelNames[depth+1]+"s"] = slices.Values(children)
	}
	return j.object(keys, p.infons, p.own)
}

// A streamedObject is written key by key, so that its lists are never held whole.
type streamedObject fields

// writeValue writes what marshal gives, and takes an iterator for a list.
func writeValue(out *bufio.Writer, value any) error {
	separator := ""
	switch value := value.(type) {
	case streamedObject:
		fmt.Fprint(out, "{")
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name, _ := marshal(key) // a string always marshals
			fmt.Fprintf(out, "%s%s:", separator, name)
			if err := writeValue(out, value[key]); err != nil {
				return err
			}
			separator = ","
		}
		return out.WriteByte('}')
	case iter.Seq[any]:
		fmt.Fprint(out, "[")
		for item := range value {
			fmt.Fprint(out, separator)
			if err := writeValue(out, item); err != nil {
				return err
			}
			separator = ","
		}
		return out.WriteByte(']')
	}
	data, err := marshal(value)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}
