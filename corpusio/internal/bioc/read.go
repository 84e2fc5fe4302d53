package bioc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/jsonkeys"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/text/offsets"
)

// errStopped unwinds a parser when the caller wants no more documents.
var errStopped = errors.New("stopped")

// A reader is what the two syntaxes share: it turns parts into documents, and reports.
type reader struct {
	Config
	file  string
	yield func(*medspan.Document, error) bool
	// excess is the padding so far beyond paddingPerByte for each byte of text.
	excess int
}

// paddingPerByte bounds the blank space that offsets can ask for over a whole file.
const paddingPerByte = 1000

func (r *reader) at(line int, cause error) error {
	return &medspan.ParseError{File: r.file, Line: line, Err: cause}
}

func (r *reader) warn(line int, cause error) {
	if r.Warn != nil {
		r.Warn(r.at(line, cause))
	}
}

// reject returns a positioned error, or nil if Skip has taken it.
func (r *reader) reject(err error) error {
	if r.Skip == nil {
		return err
	}
	r.Skip(err)
	return nil
}

func (r *reader) finish(err error) {
	if err != nil && !errors.Is(err, errStopped) {
		r.yield(nil, err)
	}
}

// emit builds a document and yields it.
func (r *reader) emit(source *part, collection header) error {
	if source.fault != nil {
		return r.reject(source.fault)
	}
	b := builder{reader: r, source: source, ids: map[string]int{}, skippedIDs: map[string]bool{}}
	doc, err := b.build(collection)
	if err != nil {
		return r.reject(err)
	}
	if !r.yield(doc, nil) {
		return errStopped
	}
	return nil
}

// A builder builds one document.
type builder struct {
	*reader
	source  *part
	locator *locator
	index   *offsets.Index
	doc     medspan.Document
	// ids counts the uses of each ID, and skippedIDs has the IDs of what was skipped.
	ids        map[string]int
	skippedIDs map[string]bool
	// pending are the relations, whose nodes wait until every ID is known.
	pending []scopedRelation
}

// A scope maps the IDs in a part to those in the document. BioC lets each
// passage or sentence use the same IDs anew.
type scope map[string]string

type scopedRelation struct {
	relation
	scopes []scope // the outermost first
}

func (b *builder) build(collection header) (*medspan.Document, error) {
	if err := b.placeText(); err != nil {
		return nil, b.fail(b.source.line, err)
	}
	b.doc.Language = jsonkeys.TakeString(b.source.own, jsonkeys.Language)
	b.doc.ID, b.doc.Meta, b.doc.Custom = b.source.id, b.source.infons, customOf(b.source.own, documentKeys)
	top, err := b.addPart(b.source, nil)
	if err != nil {
		return nil, err
	}
	b.addRelations()
	b.doc.Add()

	top.Infons, top.Own, top.Relations = nil, nil, nil // the document itself holds these
	stored := layout{collection, top}
	// One bare passage is what the writer makes of any text.
	if !reflect.DeepEqual(stored, plainLayout(b.index)) {
		data, err := marshal(stored)
		if err != nil {
			return nil, b.fail(b.source.line, err)
		}
		put(&b.doc.Custom, LayoutKey, data)
	}
	if err := b.doc.Validate(); err != nil {
		return nil, b.fail(b.source.line, err)
	}
	doc := b.doc
	return &doc, nil
}

func plainLayout(text *offsets.Index) layout {
	return layout{outline: outline{Passages: []outline{{Length: text.Len()}}}}
}

func (b *builder) fail(line int, cause error) error {
	return b.at(line, fmt.Errorf("document %.40q: %w", b.source.id, cause))
}

func (b *builder) placeText() error {
	orderParts(b.source)
	var err error
	b.locator, err = newLocator(b.source)
	if err != nil {
		return err
	}
	padding := b.locator.padding
	excess := max(0, b.excess+padding-paddingPerByte*min(len(b.locator.text)-padding, 1<<20))
	if err := limit.Document.Check("the blank space that the file's offsets ask for", excess); err != nil {
		return err
	}
	b.excess = excess
	for _, p := range b.locator.moved {
		b.warn(p.line, errMoved)
	}
	b.doc.Text = string(b.locator.text)
	b.index = offsets.New(b.doc.Text)
	return nil
}

// addPart adds the annotations in a part, and returns the part's outline.
func (b *builder) addPart(p *part, outer []scope) (outline, error) {
	scopes := slices.Concat(outer, []scope{{}})
	o := outline{Infons: p.infons, Own: p.own}
	at := b.locator.places[p]
	o.Offset = b.points(at.start)
	if p.text != "" {
		o.Length = b.points(at.end) - o.Offset
	}
	for _, child := range p.children {
		inner, err := b.addPart(child, scopes)
		switch {
		case err != nil:
			return o, err
		case p == b.source:
			o.Passages = append(o.Passages, inner)
		case b.locator.holds(child):
			o.Sentences = append(o.Sentences, inner)
		default:
			b.warn(child.line, errStraySentence)
			o.Annotations = append(o.Annotations, inner.Annotations...)
		}
	}
	for _, a := range p.annotations {
		a.ID = b.declare(a.ID, a.line, scopes)
		if a.fault == nil && !a.coversText() {
			b.warn(a.line, errNoSpan)
			o.Annotations = append(o.Annotations, a)
		} else if err := b.addEntity(p, a); err != nil {
			return o, err
		}
	}
	for _, r := range p.relations {
		r.ID = b.declare(r.ID, r.line, scopes)
		b.pending = append(b.pending, scopedRelation{r, scopes})
		if r.ID != "" {
			o.Relations = append(o.Relations, r.ID)
		}
	}
	return o, nil
}

// points converts an offset to code points. An empty part may lie past the text's end.
func (b *builder) points(offset int) int {
	within := min(offset, b.locator.end())
	for b.locator.bytes[within] < 0 {
		within--
	}
	return b.index.Points(b.locator.bytes[within]) + max(0, offset-b.locator.end())
}

// declare returns an ID that nothing else in the document has.
func (b *builder) declare(id string, line int, scopes []scope) string {
	if id == "" {
		return ""
	}
	unique := id
	for b.ids[unique] > 0 {
		b.ids[id]++
		unique = fmt.Sprintf("%s~%d", id, b.ids[id])
	}
	b.ids[unique] = 1
	if unique != id {
		b.warn(line, errRepeatedID)
	}
	for _, s := range scopes {
		if s[id] == "" {
			s[id] = unique
		}
	}
	return unique
}

func (b *builder) addEntity(in *part, a annotation) error {
	var spans []medspan.Span
	var repair error
	err := a.fault
	if err == nil {
		spans, repair, err = b.locator.locate(in, a)
	}
	if err != nil {
		b.skippedIDs[a.ID] = true
		return b.reject(b.fail(a.line, fmt.Errorf("annotation %.40q: %w", a.ID, err)))
	}
	if repair != nil {
		b.warn(a.line, repair)
	}
	e := entityOf(a.Infons)
	e.Section = medspan.SectionKind(jsonkeys.TakeString(a.Own, jsonkeys.Section))
	e.ID, e.Span, e.Custom = a.ID, cover(spans), customOf(a.Own, entityKeys)
	if string(e.Custom["id"]) != e.ID {
		delete(e.Custom, "id") // with its suffix, it is no longer a number
	}
	if len(spans) > 1 {
		e.Fragments = spans
	}
	if b.locator.placeholders[a.Text] {
		put(&e.Attrs, freeKey(e.Attrs, "text"), a.Text)
	}
	b.doc.Entities = append(b.doc.Entities, e)
	return nil
}

func (b *builder) addRelations() {
	for _, r := range b.pending {
		record := medspan.Record{Format: format, ID: r.ID, Type: relationType(r.Infons)}
		for _, key := range slices.Sorted(maps.Keys(r.Infons)) {
			record.Values = append(record.Values, key, r.Infons[key])
		}
		for _, n := range r.Nodes {
			arg := medspan.Arg{Role: n.Role, ID: n.RefID}
			for _, s := range r.scopes {
				if id := s[n.RefID]; id != "" {
					arg.ID = id
				}
			}
			record.Args = append(record.Args, arg)
		}
		if slices.ContainsFunc(record.Args, func(arg medspan.Arg) bool { return arg.ID != "" && b.skippedIDs[arg.ID] }) {
			b.skippedIDs[r.ID] = true
			b.warn(r.line, errOrphan)
			continue
		}
		b.doc.Extra = append(b.doc.Extra, record)
	}
}

// The keys that Custom cannot hold, since JSONL or this package uses them. It does hold a numeric id.
var documentKeys, entityKeys = append(withoutID(jsonkeys.Reserved), LayoutKey), withoutID(jsonkeys.Entity)

func withoutID(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "id" })
}

// customOf gives a prefix to the keys that are reserved.
func customOf(own object, reserved []string) object {
	for _, key := range reserved {
		if value, ok := own[key]; ok {
			own[freeKey(own, key)] = value
			delete(own, key)
		}
	}
	if len(own) == 0 {
		return nil
	}
	return own
}

// freeKey adds a prefix to a key until m does not have it.
func freeKey[V any](m map[string]V, key string) string {
	for {
		if _, taken := m[key]; !taken {
			return key
		}
		key = "bioc_" + key
	}
}

// marshal is json.Marshal, but leaves <, > and & as they are.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(out.Bytes()), err
}

// parseCount reads an offset or a length. It also takes 12.0, as data frames write it.
func parseCount(what, s string) (int, error) {
	n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimSpace(s), ".0"), 10, 29)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%w: the %s %.20s is too large for any text", medspan.ErrTooLarge, what, s)
	case s == "":
		return 0, fmt.Errorf("%w: the %s is missing", medspan.ErrInvalidSpan, what)
	case err != nil:
		return 0, fmt.Errorf("%w: the %s %.20q is not a whole number from 0", medspan.ErrInvalidSpan, what, s)
	}
	return int(n), nil
}

func (a *annotation) addLocation(offset, length string) {
	var l location
	var offsetErr, lengthErr error
	l.Offset, offsetErr = parseCount("offset", offset)
	l.Length, lengthErr = parseCount("length", length)
	a.Locations = append(a.Locations, l)
	for _, err := range []error{offsetErr, lengthErr} {
		if a.fault == nil {
			a.fault = err
		}
	}
}
