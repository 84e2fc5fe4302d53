package bioc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/jsonkeys"
	"github.com/medspan/medspan/internal/text/offsets"
)

// prepare checks a corpus before anything is written, and returns its header.
func prepare(corpus medspan.Corpus, lost func(string)) (header, error) {
	var first header
	for i, doc := range corpus {
		if err := doc.Validate(); err != nil {
			return first, fmt.Errorf("document %d: %w", i+1, err)
		}
		if !isUTF8(doc) {
			return first, fmt.Errorf("document %d: %w, in an ID, label, code or attribute", i+1, medspan.ErrInvalidUTF8)
		}
		stored, _ := layoutOf(doc)
		switch {
		case reflect.ValueOf(first).IsZero():
			first = stored.Collection
		case !reflect.ValueOf(stored.Collection).IsZero() && !reflect.DeepEqual(stored.Collection, first):
			lost("documents' headers of other collections")
		}
	}
	return first, nil
}

// isUTF8 checks what is written of a document, other than its text.
func isUTF8(doc *medspan.Document) bool {
	valid := true
	check := func(all ...string) {
		valid = valid && !slices.ContainsFunc(all, func(s string) bool { return !utf8.ValidString(s) })
	}
	checkMap := func(m infons) {
		for key, value := range m {
			check(key, value)
		}
	}
	check(doc.ID, doc.Language)
	checkMap(doc.Meta)
	for _, e := range doc.Entities {
		check(e.ID, string(e.Section))
		checkMap(infonsOf(e, func(string) {}))
	}
	for _, r := range doc.Extra {
		check(r.ID, r.Type, r.Text)
		check(r.Values...)
		for _, arg := range r.Args {
			check(arg.ID, arg.Role)
		}
	}
	return valid
}

// layoutOf reports false if the document has no layout, or a user's own value under that key.
func layoutOf(doc *medspan.Document) (layout, bool) {
	var stored layout
	decoder := json.NewDecoder(bytes.NewReader(doc.Custom[LayoutKey]))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&stored) != nil {
		return layout{}, false
	}
	return stored, true
}

// A splitter cuts a document into parts.
type splitter struct {
	doc   *medspan.Document
	index *offsets.Index
	lost  func(string)
	// isXML says that a passage cannot have both a text and sentences.
	isXML bool
	// leaves are the parts that hold the text, in order, and end is where the last one ends.
	leaves []*part
	end    int
	// partOfRelation gives the part of each relation, and ids has the IDs in use.
	partOfRelation map[string]*part
	ids            map[string]bool
	serial         int
}

func split(doc *medspan.Document, isXML bool, lost func(string)) *part {
	initial := splitter{doc: doc, index: offsets.New(doc.Text), lost: lost, isXML: isXML}
	stored, hasLayout := layoutOf(doc)
	s := initial
	top, fits := s.restore(stored.outline)
	if !fits {
		if len(stored.Passages) > 0 {
			lost("divisions into passages that no longer fit their text")
		}
		s = initial
		top, _ = s.restore(plainLayout(s.index).outline)
	}
	top.id, top.infons, top.own = doc.ID, doc.Meta, ownKeys(doc.Custom, documentKeys, map[string]bool{"meta": len(doc.Meta) > 0})
	if hasLayout {
		delete(top.own, LayoutKey)
	}
	s.putField(&top.own, jsonkeys.Language, doc.Language)
	if doc.Origin != (medspan.Origin{}) {
		lost("origins")
	}
	s.addEntities()
	s.addRelations(top)
	return top
}

// ownKeys leaves out of Custom what only says how JSONL spelled a field: an ID
// as a number, an empty value, or the types in a field that is written anyway.
func ownKeys(custom object, reserved []string, written map[string]bool) object {
	own := maps.Clone(custom)
	maps.DeleteFunc(own, func(key string, value json.RawMessage) bool {
		return key == "id" && (isNumber(value) || isEmpty(value)) || written[key] || slices.Contains(reserved, key) && isEmpty(value)
	})
	return own
}

// putField writes a field that BioC lacks as a key of its own, for which XML has no place.
func (s *splitter) putField(own *object, key, value string) {
	if value == "" || s.isXML {
		return
	}
	if users := (*own)[key]; users != nil && !isEmpty(users) {
		(*own)[freeKey(*own, key)] = users
	}
	data, _ := marshal(value) // a string always marshals
	put(own, key, json.RawMessage(data))
}

// restore reports false unless the outline's parts hold all the text but the blank space between them.
func (s *splitter) restore(o outline) (*part, bool) {
	s.partOfRelation, s.ids = map[string]*part{}, map[string]bool{}
	top := s.newPart(o)
	for _, stored := range o.Passages {
		passage := s.newPart(stored)
		top.children = append(top.children, passage)
		whole := stored.Length > 0 || len(stored.Sentences) == 0
		if whole && !s.addLeaf(passage, stored) {
			return nil, false
		}
		for _, inner := range stored.Sentences {
			if whole && s.isXML {
				s.lost("sentences of passages that have their own text")
				passage.annotations = append(passage.annotations, s.newPart(inner).annotations...)
				for _, id := range inner.Relations {
					s.partOfRelation[id] = passage
				}
				continue
			}
			sentence := s.newPart(inner)
			passage.children = append(passage.children, sentence)
			if whole && !s.cut(sentence, inner) || !whole && !s.addLeaf(sentence, inner) {
				return nil, false
			}
		}
		if !whole && s.isXML {
			passage.children[0].annotations = append(passage.children[0].annotations, passage.annotations...)
			passage.annotations = nil
		}
	}
	if len(s.leaves) > 0 && s.isXML { // the DTD gives a document no annotations
		s.leaves[0].annotations = append(s.leaves[0].annotations, top.annotations...)
		top.annotations = nil
	}
	return top, len(s.leaves) > 0 && s.end == len(s.doc.Text)
}

func (s *splitter) newPart(o outline) *part {
	p := &part{offset: max(o.Offset, 0), infons: o.Infons, own: o.Own, annotations: o.Annotations}
	for _, id := range o.Relations {
		s.partOfRelation[id] = p
	}
	for _, a := range o.Annotations {
		s.ids[a.ID] = true
	}
	return p
}

// cut gives a part its text.
func (s *splitter) cut(p *part, o outline) bool {
	if o.Length == 0 {
		return true
	}
	start, startOK := s.index.Bytes(o.Offset)
	end, endOK := s.index.Bytes(o.Offset + o.Length)
	if !startOK || !endOK || end < start {
		return false
	}
	p.text = s.doc.Text[start:end]
	return true
}

func (s *splitter) addLeaf(p *part, o outline) bool {
	if !s.cut(p, o) {
		return false
	}
	if p.text == "" {
		if s.doc.Text == "" {
			s.leaves = append(s.leaves, p)
		}
		return true
	}
	start, _ := s.index.Bytes(o.Offset)
	if start < s.end || strings.Trim(s.doc.Text[s.end:start], " \n") != "" {
		return false
	}
	s.leaves, s.end = append(s.leaves, p), start+len(p.text)
	return true
}

// addEntities puts each mention in the part where it begins.
func (s *splitter) addEntities() {
	own := make([]bool, len(s.doc.Entities))
	for i, e := range s.doc.Entities {
		own[i] = e.ID != "" && !s.ids[e.ID]
		s.ids[e.ID] = true
	}
	for _, r := range s.doc.Extra {
		s.ids[r.ID] = true
		for _, arg := range r.Args {
			s.ids[arg.ID] = true
		}
	}
	for i, e := range s.doc.Entities {
		id := e.ID
		if !own[i] {
			id = s.newID("")
		}
		start := s.index.Points(e.Start)
		after := sort.Search(len(s.leaves), func(i int) bool { return s.leaves[i].offset > start })
		leaf := s.leaves[max(after-1, 0)]
		leaf.entities = append(leaf.entities, func() annotation { return s.annotation(id, s.doc.Entities[i]) })
	}
}

func (s *splitter) annotation(id string, e medspan.Entity) annotation {
	a := annotation{ID: id, Infons: infonsOf(e, s.lost), Text: s.doc.TextOf(e)}
	a.Own = ownKeys(e.Custom, entityKeys, map[string]bool{"attrs": len(e.Attrs) > 0, "label": e.Label != ""})
	if given := a.Own[jsonkeys.Assertion]; given != nil && e.Assertion != nil { // the infons may contradict it
		a.Own[freeKey(a.Own, jsonkeys.Assertion)] = given
		delete(a.Own, jsonkeys.Assertion)
	}
	s.putField(&a.Own, jsonkeys.Section, string(e.Section))
	spans := e.Fragments
	if len(spans) == 0 {
		spans = []medspan.Span{e.Span}
	}
	for _, span := range spans {
		start := s.index.Points(span.Start)
		a.Locations = append(a.Locations, location{start, s.index.Points(span.End) - start})
	}
	return a
}

// toWrite yields the part's annotations, and then those of its entities.
func (p *part) toWrite(yield func(annotation) bool) {
	for _, a := range p.annotations {
		if !yield(a) {
			return
		}
	}
	for _, build := range p.entities {
		if !yield(build()) {
			return
		}
	}
}

// newID makes an ID. The DTD asks for none, but the bioc package does.
func (s *splitter) newID(prefix string) string {
	for {
		s.serial++
		id := prefix + strconv.Itoa(s.serial)
		if !s.ids[id] {
			return id
		}
	}
}

func (s *splitter) addRelations(top *part) {
	for _, record := range s.doc.Extra {
		r := relation{ID: record.ID, Infons: relationInfons(record), Nodes: []node{}}
		for _, arg := range record.Args {
			r.Nodes = append(r.Nodes, node{arg.ID, arg.Role})
		}
		parent := s.partOfRelation[r.ID]
		if parent == nil {
			parent = top
		}
		if r.ID == "" {
			r.ID = s.newID("R")
		}
		parent.relations = append(parent.relations, r)
	}
}

func relationInfons(r medspan.Record) infons {
	all := infons{}
	for i, value := range r.Values {
		switch {
		case r.Format == format && len(r.Values)%2 == 0:
			if i%2 == 1 {
				all[r.Values[i-1]] = value
			}
		case r.Format == "pubtator" && i < 2: // as BioRED names them
			all[fmt.Sprint("entity", i+1)] = value
		default:
			all[fmt.Sprint("value", i+1)] = value
		}
	}
	if r.Type != relationType(all) {
		all[typeKey] = r.Type
	}
	if r.Text != "" {
		all[freeKey(all, "text")] = r.Text
	}
	return all
}

// orDiscard lets a caller pass nil.
func orDiscard(lost func(string)) func(string) {
	if lost == nil {
		return func(string) {}
	}
	return lost
}

const lostOwnKeys = "users' own keys"
