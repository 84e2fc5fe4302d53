package bioc

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textio"
)

// ScanXML yields the documents of one or more collections. An error is the last thing yielded.
func ScanXML(r io.Reader, cfg Config) iter.Seq2[*medspan.Document, error] {
	return func(yield func(*medspan.Document, error) bool) {
		x := xmlReader{reader: &reader{Config: cfg, file: textio.Name(r), yield: yield}}
		x.finish(x.read(r))
	}
}

// An xmlReader keeps its first error in err, and from then on finds no more tokens.
type xmlReader struct {
	*reader
	input   *xmlInput
	decoder *xml.Decoder
	err     error
	doc     *part // the document being read
}

var declaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

func (x *xmlReader) read(r io.Reader) error {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(256)
	if err != nil && !errors.Is(err, io.EOF) {
		return x.at(1, err)
	}
	r, x.input = buffered, &xmlInput{}
	// A declaration that reads as ASCII is not in UTF-16, whatever it says.
	if m := declaration.FindSubmatch(start); m != nil && !x.Decoded && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf")) {
		encoding, err := ianaindex.IANA.Encoding(string(m[1]))
		if err != nil || encoding == nil {
			return x.at(1, fmt.Errorf("the file declares the unknown encoding %.40q: correct that, or name its encoding", m[1]))
		}
		r, x.input.transcoded = encoding.NewDecoder().Reader(r), true
	}
	x.input.Reader = bufio.NewReader(textio.NewReader(r))
	x.decoder = xml.NewDecoder(x.input)
	x.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }

	for element := range x.elements() {
		switch element.Name.Local {
		case "collection":
			x.collection()
		case "document":
			x.document(element, header{})
		default:
			return x.at(x.line(), fmt.Errorf("the file is not BioC: want the element <collection>, not <%.40s>", element.Name.Local))
		}
	}
	return x.err
}

// An xmlInput keeps the bytes of the current token, and bounds those of a document.
type xmlInput struct {
	*bufio.Reader
	transcoded bool
	token      []byte
	size       int
}

func (in *xmlInput) ReadByte() (byte, error) {
	in.size++
	if err := limit.Line.Check("the document's XML", in.size); err != nil {
		return 0, err
	}
	b, err := in.Reader.ReadByte()
	in.token = append(in.token, b)
	return b, err
}

// surrogate matches a reference to half of a UTF-16 pair, from D800 to DFFF.
var surrogate = regexp.MustCompile(`&#(x0*[dD][89a-fA-F][[:xdigit:]]{2}|0*5(529[6-9]|5[3-9]\d\d|6\d{3}|7[0-2]\d\d|73[0-3]\d|734[0-3]));`)

// check finds what the decoders have replaced with U+FFFD.
func (in *xmlInput) check() error {
	switch {
	case in.transcoded && bytes.ContainsRune(in.token, utf8.RuneError):
		return fmt.Errorf("%w, nor in the encoding that the file declares: correct that, or name its encoding", medspan.ErrInvalidUTF8)
	case bytes.Contains(in.token, []byte("&#")) && !bytes.Contains(in.token, []byte("![CDATA[")) && surrogate.Match(in.token):
		return fmt.Errorf("%w: a character reference is half of a UTF-16 pair", medspan.ErrInvalidUTF8)
	}
	return nil
}

func (x *xmlReader) line() int {
	line, _ := x.decoder.InputPos()
	return line
}

// next returns nil at the file's end, or after an error.
func (x *xmlReader) next() xml.Token {
	if x.err != nil {
		return nil
	}
	x.input.token = x.input.token[:0]
	token, err := x.decoder.Token()
	if err == nil {
		err = x.input.check()
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		// The rest of a message about an entity would quote the note.
		cause, _, isEntity := strings.Cut(syntax.Msg, " &")
		if isEntity {
			cause += ": write & as &amp;"
		}
		err = fmt.Errorf("the XML is broken or cut short: %s", cause)
	}
	if err != nil {
		if !errors.Is(err, io.EOF) {
			x.err = x.at(x.line(), err)
		}
		return nil
	}
	return token
}

// elements yields the children of the current element. The caller reads each to its end.
func (x *xmlReader) elements() iter.Seq[xml.StartElement] {
	return func(yield func(xml.StartElement) bool) {
		for {
			switch token := x.next().(type) {
			case nil, xml.EndElement:
				return
			case xml.StartElement:
				if !yield(token) {
					return
				}
			case xml.CharData:
				if len(bytes.Trim(token, " \t\r\n\ufeff")) > 0 {
					x.fail(errors.New("the file has text outside BioC's elements"))
				}
			}
		}
	}
}

// fail records a fault of the current document, or else of the file.
func (x *xmlReader) fail(cause error) {
	switch {
	case x.doc == nil:
		x.err = x.at(x.line(), cause)
	case x.doc.fault == nil:
		x.doc.fault = x.at(x.line(), cause)
	}
}

// text reads the current element to its end. It keeps the text inside markup, such as italics.
func (x *xmlReader) text() string {
	var text strings.Builder
	for depth := 1; depth > 0; {
		switch token := x.next().(type) {
		case nil:
			return ""
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			x.warn(x.line(), errUnknownXML)
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return text.String()
}

func (x *xmlReader) skip() {
	x.warn(x.line(), errUnknownXML)
	x.text()
}

// attributes returns the values of the named attributes, and warns of any other.
func (x *xmlReader) attributes(element xml.StartElement, names ...string) []string {
	values := make([]string, len(names))
	for _, a := range element.Attr {
		if i := slices.Index(names, a.Name.Local); i >= 0 {
			values[i] = a.Value
		} else if a.Name.Space == "" && a.Name.Local != "xmlns" {
			x.warn(x.line(), errUnknownXML)
		}
	}
	return values
}

// xmlInfons holds all the values of each key, since XML can repeat one.
type xmlInfons map[string][]string

func (x *xmlReader) infon(element xml.StartElement, into xmlInfons) {
	key, value := x.attributes(element, "key")[0], x.text()
	if len(into[key]) == 1 && into[key][0] == value {
		return
	}
	if len(into[key]) > 0 {
		x.warn(x.line(), errRepeatedInfon)
	}
	into[key] = append(into[key], value)
}

func (all xmlInfons) join() (joined infons) {
	for key, values := range all {
		put(&joined, key, strings.Join(values, "|"))
	}
	return joined
}

func (x *xmlReader) collection() {
	var h header
	all, begun := xmlInfons{}, false
	fields := map[string]*string{"source": &h.Source, "date": &h.Date, "key": &h.Key}
	for element := range x.elements() {
		name := element.Name.Local
		switch {
		case name == "document":
			if !begun {
				h.Infons, begun = all.join(), true
			}
			x.document(element, h)
		case name == "infon" && !begun:
			x.infon(element, all)
		case fields[name] != nil && *fields[name] == "" && !begun:
			*fields[name] = x.text()
		case name == "passage":
			x.fail(errors.New("a passage is outside any document"))
		default:
			x.skip()
		}
	}
}

func (x *xmlReader) document(element xml.StartElement, h header) {
	x.doc = &part{}
	x.part(element, x.doc, documentLevel)
	if x.err == nil {
		x.err = x.emit(x.doc, h)
	}
	x.doc, x.input.size = nil, 0
}

func (x *xmlReader) part(start xml.StartElement, p *part, depth level) {
	p.line = x.line()
	x.attributes(start)
	all := xmlInfons{}
	for element := range x.elements() {
		name := element.Name.Local
		switch {
		case name == "infon":
			x.infon(element, all)
		case name == "annotation":
			p.annotations = append(p.annotations, x.annotation(element))
		case name == "relation":
			p.relations = append(p.relations, x.relation(element))
		case name == "id" && depth == documentLevel:
			p.id = strings.TrimSpace(x.text())
		case name == "text" && depth > documentLevel && p.text == "":
			p.text = x.text()
		case name == "offset" && depth > documentLevel:
			offset, err := parseCount("offset", x.text())
			if err != nil {
				x.fail(err)
			}
			p.offset = offset
		case depth < sentenceLevel && name == levelNames[depth+1]:
			child := &part{}
			x.part(element, child, depth+1)
			p.children = append(p.children, child)
		case name == "text" || slices.Contains(levelNames[:], name):
			x.fail(fmt.Errorf("this <%s> has no place in its <%s>", name, levelNames[depth]))
			x.text()
		default:
			x.skip()
		}
	}
	p.infons = all.join()
}

func (x *xmlReader) annotation(start xml.StartElement) annotation {
	a, all := annotation{line: x.line(), ID: x.attributes(start, "id")[0]}, xmlInfons{}
	for element := range x.elements() {
		switch element.Name.Local {
		case "infon":
			x.infon(element, all)
		case "text":
			a.Text = x.text()
		case "location":
			values := x.attributes(element, "offset", "length")
			a.addLocation(values[0], values[1])
			x.text()
		default:
			x.skip()
		}
	}
	a.Infons = all.join()
	return a
}

func (x *xmlReader) relation(start xml.StartElement) relation {
	r, all := relation{line: x.line(), ID: x.attributes(start, "id")[0]}, xmlInfons{}
	for element := range x.elements() {
		switch element.Name.Local {
		case "infon":
			x.infon(element, all)
		case "node":
			values := x.attributes(element, "refid", "role")
			r.Nodes = append(r.Nodes, node{values[0], values[1]})
			x.text()
		default:
			x.skip()
		}
	}
	r.Infons = all.join()
	return r
}
