package conll

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textfile"
)

// The causes that Warn takes.
var (
	errColumnsLeftOut = errors.New("CoNLL files had columns that were left out, such as parts of speech or more tags; name the tag's column to read another")
	errTitle          = errors.New("lines above a header were left out")
	errComment        = errors.New("comment lines were left out")
	errMarkerText     = errors.New("-DOCSTART- lines had further text that was left out")
	errEmptyDocument  = errors.New("documents with no token were left out")
	errExtraNode      = errors.New("rows of multiword tokens or empty nodes were left out")
)

// A sentence is the rows between two blank lines, or else a marker.
type sentence struct {
	rows       []row
	document   string // its name, if it has one
	skipped    bool   // it has a bad line, so its tags are ignored
	hasOffsets bool
	idInColumn bool // a column names its document

	marker *line
}

// A parser turns lines into sentences.
type parser struct {
	cfg    *ReadConfig
	decode decodeFunc
	yield  func(sentence, error) bool

	schema     *schema
	headerLine int
	plainIndex bool // the index holds plain numbers, as in CoNLL-U
	warned     bool // about columns that are left out

	marker   *line  // one that no row has followed yet
	document string // the name that the last marker gave
	current  sentence
	size     int // the bytes of the current sentence
	previous row // the last valid one
}

var errStopped = errors.New("the caller has stopped")

// scanSentences yields the sentences of a file. An error is the last thing yielded.
func scanSentences(r io.Reader, cfg *ReadConfig, decode decodeFunc) iter.Seq2[sentence, error] {
	return func(yield func(sentence, error) bool) {
		p := &parser{cfg: cfg, decode: decode, yield: yield}
		err := p.parse(r)
		if err != nil && !errors.Is(err, errStopped) {
			yield(sentence{}, err)
		}
	}
}

func (p *parser) parse(r io.Reader) error {
	var held []line // the first lines, kept until the schema is found from them
	rows, size := 0, 0
	for source, err := range textfile.Lines(r) {
		if err != nil {
			return cmp.Or(p.startAfterError(held), err)
		}
		l := classify(source)
		switch {
		case p.schema != nil, rows == 0 && l.kind != rowLine:
			err = p.addLine(l)
		case l.kind != blankLine || held[len(held)-1].kind != blankLine:
			held, size = append(held, l), size+len(l.Text)
			if l.kind == rowLine {
				rows++
			}
			if rows >= sampleRows || size >= sampleBytes {
				err, held, rows, size = p.start(held), nil, 0, 0
			}
		}
		if err != nil {
			return err
		}
	}
	err := p.start(held)
	if err != nil {
		return err
	}
	if p.marker != nil {
		p.marker.Warn(errEmptyDocument, p.cfg.Warn)
	}
	return p.flush()
}

// startAfterError is start for the lines before a read error. It ignores unclear
// columns, since the missing lines may be the cause.
func (p *parser) startAfterError(held []line) error {
	err := p.start(held)
	if p.schema == nil && !errors.Is(err, errStopped) {
		return nil
	}
	return err
}

// start finds the schema from the first lines, and then parses them.
func (p *parser) start(held []line) error {
	if len(held) == 0 {
		return nil
	}
	s := newSample(held, p.cfg.Columns)
	s.hasMarker = s.hasMarker || p.marker != nil
	s.hasNamedMarker = s.hasNamedMarker || p.marker != nil && p.marker.id != ""
	if s.header != nil {
		p.headerLine = s.header.Number
	}
	if len(s.rows) > 0 {
		first := s.rows[0].Line
		sc, err := findSchema(s, p.cfg.Columns)
		if err != nil {
			return first.Reject(err, nil)
		}
		p.schema = sc
		p.plainIndex = s.most(func(r sampleRow) bool { return isNumber(r.at(sc.index)) })
	}
	for _, l := range held {
		err := p.addLine(l)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) addLine(l line) error {
	switch {
	case l.kind == blankLine:
		return p.flush()
	case l.kind == markerLine:
		return p.addMarker(l)
	case l.kind == commentLine:
		l.Warn(errComment, p.cfg.Warn)
	case l.Number < p.headerLine:
		l.Warn(errTitle, p.cfg.Warn)
	case l.Number == p.headerLine:
	case p.schema.index == 0 && strings.HasPrefix(l.Text, "#"):
		l.Warn(errComment, p.cfg.Warn)
	default:
		return p.addRow(l.Line)
	}
	return nil
}

// addMarker joins two markers in a row if just one names the document, as where
// a file has both -DOCSTART- and # doc_id.
func (p *parser) addMarker(l line) error {
	if l.hasExtraText() {
		l.Warn(errMarkerText, p.cfg.Warn)
	}
	err := p.flush()
	switch {
	case err != nil, p.marker == nil:
	case (p.marker.id == "") != (l.id == ""):
		l.id += p.marker.id
	case l.id == "" || l.id != p.marker.id:
		p.marker.Warn(errEmptyDocument, p.cfg.Warn)
		err = p.emit(sentence{marker: &line{Line: p.marker.Line}}) // it keeps its number
	}
	p.marker = &l
	return err
}

func (p *parser) addRow(source textfile.Line) error {
	if p.marker != nil {
		marker := p.marker
		if p.schema.column[documentRole] >= 0 {
			marker.id = ""
		}
		p.marker, p.document = nil, marker.id
		err := p.emit(sentence{marker: marker, document: marker.id})
		if err != nil {
			return err
		}
	}
	c := p.schema.cut(source.Text)
	if p.plainIndex && extraNodePattern.MatchString(c.at(p.schema.index)) && (c.last() == "O" || !isTag(c.last())) {
		source.Warn(errExtraNode, p.cfg.Warn)
		return nil
	}
	r, cause := p.schema.parseRow(source, c)
	if cause == nil {
		_, cause = p.decode([]string{r.tag}) // a tag of another scheme
	}
	p.size += len(source.Text)
	if err := limit.Line.Check("the sentence", p.size); err != nil {
		return source.Reject(err, nil)
	}
	if cause == nil {
		return p.addValidRow(r, c)
	}
	p.current.skipped = true
	p.current.rows = append(p.current.rows, row{Line: source, token: cmp.Or(c.at(p.schema.column[tokenRole]), c.last())})
	return source.Reject(cause, p.cfg.Skip)
}

func (p *parser) addValidRow(r row, c cells) error {
	if !p.warned && p.schema.dropsCell(c) {
		p.warned = true
		r.Warn(errColumnsLeftOut, p.cfg.Warn)
	}
	// A spreadsheet gives an ID on its first row only.
	r.document, r.sentence = cmp.Or(r.document, p.previous.document), cmp.Or(r.sentence, p.previous.sentence)
	if !r.continues(p.previous) && slices.ContainsFunc(p.current.rows, func(r row) bool { return r.tag != "" }) {
		err := p.flush()
		if err != nil {
			return err
		}
	}
	p.current.rows, p.previous = append(p.current.rows, r), r
	return nil
}

func (p *parser) flush() error {
	s := p.current
	if len(s.rows) == 0 {
		return nil
	}
	p.current, p.size, s.rows = sentence{rows: s.rows[:0]}, 0, slices.Clone(s.rows)
	s.document, s.hasOffsets, s.idInColumn = cmp.Or(p.previous.document, p.document), p.schema.hasOffsets(), p.previous.document != ""
	if s.skipped {
		for i := range s.rows {
			s.rows[i].tag = "O"
		}
	}
	return p.emit(s)
}

func (p *parser) emit(s sentence) error {
	if !p.yield(s, nil) {
		return errStopped
	}
	return nil
}
