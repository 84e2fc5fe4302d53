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
	errColumnsLeftOut = errors.New("CoNLL files had columns, such as parts of speech, that were left out")
	errTitle          = errors.New("lines above a header were left out")
	errComment        = errors.New("comment lines were left out")
	errStartSaysMore  = errors.New("-DOCSTART- lines had further text that was left out")
	errEmptyDocument  = errors.New("documents with no token were left out")
	errExtraNode      = errors.New("rows of multiword tokens or empty nodes were left out")
)

// A sentence is the rows between two blank lines, or else a marker.
type sentence struct {
	rows     []row
	document string // its name, if it has one
	skipped  bool   // it has a bad line, so its tags are void
	placed   bool   // its tokens have offsets
	inColumn bool   // a column names its document

	marker *line
}

// A parser turns lines into sentences.
type parser struct {
	cfg    *ReadConfig
	decode decodeFunc
	yield  func(sentence, error) bool

	shape      *shape
	headerLine int
	wordsCount bool // the index holds plain numbers, as in CoNLL-U
	warned     bool // of columns that are left out

	marker   *line  // one that no row has followed yet
	document string // the name that the last marker gave
	current  sentence
	size     int // of its lines
	previous row // the last sound one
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
	var held []line // until they settle the shape
	rows, size := 0, 0
	for source, err := range textfile.Lines(r) {
		if err != nil {
			return cmp.Or(p.startQuietly(held), err)
		}
		l := classify(source)
		switch {
		case p.shape != nil, rows == 0 && l.kind != rowLine:
			err = p.take(l)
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
		p.warn(p.marker.Line, errEmptyDocument)
	}
	return p.flush()
}

// startQuietly is start for lines that a read error has cut short, and so may
// have made unclear.
func (p *parser) startQuietly(held []line) error {
	err := p.start(held)
	if p.shape == nil && !errors.Is(err, errStopped) {
		return nil
	}
	return err
}

// start settles the shape from the first lines, and then takes them.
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
		sh, err := findShape(s, p.cfg.Columns)
		if err != nil {
			return first.Reject(err, nil)
		}
		p.shape = sh
		p.wordsCount = s.most(func(r sampleRow) bool { return isNumber(r.at(sh.index)) })
	}
	for _, l := range held {
		err := p.take(l)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) warn(at textfile.Line, cause error) {
	if p.cfg.Warn != nil {
		_ = at.Reject(cause, p.cfg.Warn)
	}
}

func (p *parser) take(l line) error {
	switch {
	case l.kind == blankLine:
		return p.flush()
	case l.kind == markerLine:
		return p.takeMarker(l)
	case l.kind == commentLine:
		p.warn(l.Line, errComment)
	case l.Number < p.headerLine:
		p.warn(l.Line, errTitle)
	case l.Number == p.headerLine:
	case p.shape.index == 0 && strings.HasPrefix(l.Text, "#"):
		p.warn(l.Line, errComment)
	default:
		return p.takeRow(l.Line)
	}
	return nil
}

// takeMarker joins two markers in a row if just one names the document, as where
// a file has both -DOCSTART- and # doc_id.
func (p *parser) takeMarker(l line) error {
	if l.saysMore() {
		p.warn(l.Line, errStartSaysMore)
	}
	err := p.flush()
	switch {
	case err != nil, p.marker == nil:
	case (p.marker.id == "") != (l.id == ""):
		l.id += p.marker.id
	case l.id == "" || l.id != p.marker.id:
		p.warn(p.marker.Line, errEmptyDocument)
		err = p.emit(sentence{marker: &line{Line: p.marker.Line}}) // it keeps its number
	}
	p.marker = &l
	return err
}

func (p *parser) takeRow(source textfile.Line) error {
	if p.marker != nil {
		marker := p.marker
		if p.shape.column[documentRole] >= 0 {
			marker.id = ""
		}
		p.marker, p.document = nil, marker.id
		err := p.emit(sentence{marker: marker, document: marker.id})
		if err != nil {
			return err
		}
	}
	c := p.shape.cut(source.Text)
	if p.wordsCount && extraNodePattern.MatchString(c.at(p.shape.index)) && (c.last() == "O" || !isTag(c.last())) {
		p.warn(source, errExtraNode)
		return nil
	}
	r, cause := p.shape.parseRow(source, c)
	if cause == nil {
		_, cause = p.decode([]string{r.tag}) // a tag of another scheme
	}
	p.size += len(source.Text)
	if err := limit.Line.Check("the sentence", p.size); err != nil {
		return source.Reject(err, nil)
	}
	if cause == nil {
		return p.takeSoundRow(r, c)
	}
	p.current.skipped = true
	p.current.rows = append(p.current.rows, row{Line: source, token: cmp.Or(c.at(p.shape.column[tokenRole]), c.last())})
	return source.Reject(cause, p.cfg.Skip)
}

func (p *parser) takeSoundRow(r row, c cells) error {
	if !p.warned && p.shape.dropsCell(c) {
		p.warned = true
		p.warn(r.Line, errColumnsLeftOut)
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
	s.document, s.placed, s.inColumn = cmp.Or(p.previous.document, p.document), p.shape.hasOffsets(), p.previous.document != ""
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
