// Package bioc reads and writes BioC, in XML and in JSON.
//
// Both syntaxes are parsed into a tree of parts, from which the document is
// built. What a [medspan.Document] has no field for, such as the bounds and
// infons of passages, is kept in its Custom under [LayoutKey].
package bioc

import (
	"encoding/json"
	"errors"
)

// LayoutKey is the key in a document's Custom of its collection, passages and sentences.
const LayoutKey = "bioc"

const format = "bioc" // in a record's Format

// A Config says how to read.
type Config struct {
	// Skip makes reading lenient: it takes the [medspan.ParseError] of each bad
	// annotation or document. Broken XML or JSON still ends the reading.
	Skip func(error)
	// Warn takes a [medspan.ParseError] for each thing that is kept with a repair,
	// or that a document cannot hold. Its cause is a fixed phrase in the plural.
	Warn func(error)
	// Decoded says that the caller has decoded the bytes, so the encoding that an
	// XML file declares is ignored.
	Decoded bool
}

// The causes of warnings.
var (
	errUnknownXML    = errors.New("XML elements or attributes that BioC does not define, left out")
	errUnknownKeys   = errors.New("own keys of BioC relations, nodes or locations, left out")
	errLateHeader    = errors.New("keys that follow the documents of a large BioC collection, left out")
	errRepeatedInfon = errors.New("infons with a repeated key, joined by |")
	errTypedInfon    = errors.New("infons that are not strings, kept as JSON text")
	errMoved         = errors.New("passages or sentences with a wrong offset, placed after the one before")
	errStraySentence = errors.New("sentences that differ from their passage's text, left out")
	errRespelled     = errors.New("mentions whose quoted text is spelled otherwise, kept at their offsets")
	errOffByOne      = errors.New("fragments that are off by one, moved to their quoted text")
	errPlaceholder   = errors.New("mentions whose text is no quote, kept at their offsets")
	errNoSpan        = errors.New("annotations that cover no text, kept apart from the mentions")
	errRepeatedID    = errors.New("annotations or relations with a repeated ID, given a suffix")
	errOrphan        = errors.New("relations about a skipped annotation, left out")
)

type (
	infons = map[string]string
	// An object holds JSON keys, mostly those that BioC does not define.
	object = map[string]json.RawMessage
)

// A header is what a collection says of itself.
type header struct {
	Source string `json:"source,omitempty"`
	Date   string `json:"date,omitempty"`
	Key    string `json:"key,omitempty"`
	Infons infons `json:"infons,omitempty"`
	Own    object `json:"keys,omitempty"`
}

// A level is the depth of a part.
type level int

const (
	documentLevel level = iota
	passageLevel
	sentenceLevel
)

var levelNames = [...]string{"document", "passage", "sentence"}

// A part is a document, a passage or a sentence, as a file gives it.
type part struct {
	line        int
	id          string // only a document has one
	offset      int
	text        string
	infons      infons
	own         object
	children    []*part
	annotations []annotation
	relations   []relation
	// entities build the other annotations of a part that is being written. All at
	// once, those would take several times the memory of the document.
	entities []func() annotation
	// fault is the first thing that is wrong with a document.
	fault error
}

// walk calls visit on the part and then on those inside it.
func (p *part) walk(visit func(*part)) {
	visit(p)
	for _, child := range p.children {
		child.walk(visit)
	}
}

// An annotation has JSON keys because one that covers no text is kept in the layout.
type annotation struct {
	ID        string     `json:"id,omitempty"`
	Infons    infons     `json:"infons,omitempty"`
	Text      string     `json:"text,omitempty"`
	Locations []location `json:"locations,omitempty"`
	Own       object     `json:"keys,omitempty"`
	line      int
	fault     error
}

type location struct {
	Offset int `json:"offset"`
	Length int `json:"length"`
}

type relation struct {
	ID     string `json:"id"`
	Infons infons `json:"infons"`
	Nodes  []node `json:"nodes"`
	line   int
}

type node struct {
	RefID string `json:"refid"`
	Role  string `json:"role"`
}

// A layout is stored under [LayoutKey]. Users keep it in their JSONL files, so
// it only ever gains keys. Offsets count the code points of the document's text.
type layout struct {
	Collection header `json:"collection,omitzero"`
	outline
}

// An outline is a part without its text and its mentions.
type outline struct {
	Offset int `json:"offset,omitempty"`
	// Length is that of the part's own text. A passage made of sentences has none.
	Length    int       `json:"length,omitempty"`
	Infons    infons    `json:"infons,omitempty"`
	Own       object    `json:"keys,omitempty"`
	Passages  []outline `json:"passages,omitempty"`
	Sentences []outline `json:"sentences,omitempty"`
	// Annotations are those that cover no text.
	Annotations []annotation `json:"annotations,omitempty"`
	// Relations are the IDs of the records that belong in this part.
	Relations []string `json:"relations,omitempty"`
}

// put sets a key of a map that may be nil.
func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
