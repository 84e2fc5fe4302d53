package bioc

import (
	"bufio"
	"fmt"
	"io"
	"maps"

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
		data, err := marshal(j.part(split(doc, false, j.lost), documentLevel))
		if err != nil {
			return fmt.Errorf("document %d: %w", i+1, err)
		}
		fmt.Fprintf(out, "%s\n%s", separator, data)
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

func (j jsonWriter) part(p *part, depth level) fields {
	annotations := []fields{}
	for _, a := range p.annotations {
		keys := fields{"id": a.ID, "text": a.Text, "locations": append([]location{}, a.Locations...)}
		annotations = append(annotations, j.object(keys, a.Infons, a.Own))
	}
	keys := fields{"annotations": annotations, "relations": append([]relation{}, p.relations...)}
	if depth == documentLevel {
		keys["id"] = p.id
	} else {
		keys["offset"], keys["text"] = p.offset, p.text
	}
	if depth < sentenceLevel {
		children := []fields{}
		for _, child := range p.children {
			children = append(children, j.part(child, depth+1))
		}
		keys[levelNames[depth+1]+"s"] = children
	}
	return j.object(keys, p.infons, p.own)
}
