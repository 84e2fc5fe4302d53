package bioc

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/medspan/medspan"
)

// WriteXML writes a corpus as one collection, with offsets in code points. It
// calls lost once for each thing that BioC XML cannot hold.
func WriteXML(w io.Writer, corpus medspan.Corpus, lost func(what string)) error {
	x := xmlWriter{bufio.NewWriter(w), orDiscard(lost)}
	h, err := prepare(corpus, x.lost)
	if err != nil {
		return err
	}
	x.printf(xml.Header + "<!DOCTYPE collection SYSTEM \"BioC.dtd\">\n<collection>\n")
	x.printf("<source>%s</source>\n<date>%s</date>\n<key>%s</key>\n", h.Source, h.Date, h.Key)
	x.infons(h.Infons, h.Own)
	for _, doc := range corpus {
		x.part(split(doc, true, x.lost), documentLevel)
	}
	x.printf("</collection>\n")
	return x.out.Flush()
}

// An xmlWriter leaves errors to its buffer, which keeps the first.
type xmlWriter struct {
	out  *bufio.Writer
	lost func(string)
}

// printf escapes its arguments. That covers CR, which a parser would otherwise turn into LF.
func (x xmlWriter) printf(pattern string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(blankControls(s, x.lost)))
			args[i] = escaped.String()
		}
	}
	fmt.Fprintf(x.out, pattern, args...)
}

// blankControls puts a space for each character that XML forbids, so that offsets hold.
func blankControls(s string, lost func(string)) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff {
			lost("control characters")
			return ' '
		}
		return r
	}, s)
}

func (x xmlWriter) infons(all infons, own object) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		x.printf("<infon key=\"%s\">%s</infon>\n", key, all[key])
	}
	for range own {
		x.lost(lostOwnKeys)
	}
}

func (x xmlWriter) part(p *part, depth level) {
	x.printf("<%s>\n", levelNames[depth])
	if depth == documentLevel {
		x.printf("<id>%s</id>\n", p.id)
	}
	x.infons(p.infons, p.own)
	if depth > documentLevel {
		x.printf("<offset>%d</offset>\n", p.offset)
	}
	if len(p.children) == 0 {
		x.printf("<text>")
		_ = xml.EscapeText(x.out, []byte(blankControls(p.text, x.lost))) // printf would hold it all, five times as long
		x.printf("</text>\n")
	}
	for _, child := range p.children {
		x.part(child, depth+1)
	}
	for a := range p.toWrite {
		x.printf("<annotation id=\"%s\">\n", a.ID)
		x.infons(a.Infons, a.Own)
		for _, l := range a.Locations {
			x.printf("<location offset=\"%d\" length=\"%d\"/>\n", l.Offset, l.Length)
		}
		x.printf("<text>%s</text>\n</annotation>\n", blankControls(a.Text, orDiscard(nil))) // counted in the passage
	}
	for _, r := range p.relations {
		x.printf("<relation id=\"%s\">\n", r.ID)
		x.infons(r.Infons, nil)
		for _, n := range r.Nodes {
			x.printf("<node refid=\"%s\" role=\"%s\"/>\n", n.RefID, n.Role)
		}
		x.printf("</relation>\n")
	}
	x.printf("</%s>\n", levelNames[depth])
}
