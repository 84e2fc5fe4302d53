package brat

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/text/offsets"
)

// Read reads one document from its text and its annotations, which may be nil.
func Read(id string, text, annotations io.Reader, cfg *ReadConfig) (*medspan.Document, error) {
	if cfg == nil {
		cfg = &ReadConfig{}
	}
	if annotations == nil {
		return readFiles(id, text, nil, cfg)
	}
	return readFiles(id, text, []io.Reader{annotations}, cfg)
}

// readFiles is [Read] for annotations in several files, which share one set of IDs.
func readFiles(id string, text io.Reader, annotations []io.Reader, cfg *ReadConfig) (*medspan.Document, error) {
	// brat counts a byte order mark as a character; an editor that adds one does not.
	buffered := bufio.NewReader(text)
	newLocator := offsets.NewLocator
	if start, _ := buffered.Peek(len("\ufeff")); string(start) == "\ufeff" {
		newLocator = offsets.NewLocatorAfterBOM
	}
	content, err := textfile.ReadWithin(textio.Named(buffered, textio.Name(text)), limit.Document)
	if err != nil {
		return nil, err
	}
	doc := &medspan.Document{ID: id, Text: content}
	if len(annotations) == 0 {
		return doc, nil
	}

	f, err := parseFiles(annotations)
	if err != nil {
		return nil, err
	}
	f.locate(content, newLocator(content, f.claims()))
	f.checkReferences()
	if err := f.rejectWrongLines(cfg.Skip); err != nil {
		return nil, err
	}
	f.fill(doc, cfg)
	return doc, nil
}

// A file is the annotations of a document. It is parsed whole, since a line may refer to a later one.
type file struct {
	lines     []*line
	defined   map[string]*line
	referrers map[string][]*line
}

func parseFiles(readers []io.Reader) (*file, error) {
	f := &file{defined: map[string]*line{}, referrers: map[string][]*line{}}
	for _, r := range readers {
		for source, err := range textfile.Lines(r) {
			if err != nil {
				return nil, err
			}
			if !source.Blank() {
				f.add(splitLine(source))
			}
		}
	}
	for _, l := range f.lines {
		switch {
		case l.err != nil:
		case l.kind() == 'T':
			l.err = l.parseEntity()
		default:
			l.err = l.parseRecord(f.defined)
		}
	}
	return f, nil
}

func (f *file) add(l *line) {
	f.lines = append(f.lines, l)
	switch first := f.defined[l.id]; {
	case l.err != nil:
	case first == nil:
		f.defined[l.id] = l
	case strings.ContainsRune("TRE", rune(l.kind())): // the IDs of other lines are only counters
		l.err = fmt.Errorf("the ID %s is taken by %s", l.id, first.positionFor(l))
	}
}

// entityLines returns the T lines that have no error so far.
func (f *file) entityLines() []*line {
	return slices.DeleteFunc(slices.Clone(f.lines), func(l *line) bool { return l.err != nil || l.kind() != 'T' })
}

func (f *file) claims() (claims []offsets.Claim) {
	for _, l := range f.entityLines() {
		claims = append(claims, l.claim)
	}
	return claims
}

func (f *file) locate(text string, locator *offsets.Locator) {
	for _, l := range f.entityLines() {
		spans, err := locator.Locate(l.claim)
		if err != nil {
			l.err = err
			continue
		}
		fragments := joinAtLineBreaks(text, spans)
		if slices.ContainsFunc(fragments, func(s medspan.Span) bool { return s.Start == s.End }) {
			l.err = fmt.Errorf("%w: a fragment is empty", medspan.ErrInvalidSpan)
		}
		l.entity.Span = offsets.Cover(spans)
		if len(fragments) > 1 {
			l.entity.Fragments = fragments
		}
	}
}

// joinAtLineBreaks puts spans in order, and joins those with only line breaks between them.
func joinAtLineBreaks(text string, spans []offsets.Span) (joined []medspan.Span) {
	slices.SortFunc(spans, func(a, b offsets.Span) int { return medspan.Span.Compare(a, b) })
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].End < s.Start &&
			strings.TrimFunc(text[joined[last].End:s.Start], isBreak) == "" {
			joined[last].End = s.End
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func (f *file) checkReferences() {
	for _, l := range f.lines {
		for _, arg := range l.record.Args {
			f.referrers[arg.ID] = append(f.referrers[arg.ID], l)
			if l.err == nil && f.defined[arg.ID] == nil {
				l.err = fmt.Errorf("no annotation has the ID %.20q", arg.ID)
			}
		}
	}
}

// rejectWrongLines rejects the wrong lines, and then those that refer to them.
func (f *file) rejectWrongLines(skip func(error)) error {
	wrong := slices.DeleteFunc(slices.Clone(f.lines), func(l *line) bool { return l.err == nil })
	for ; len(wrong) > 0; wrong = wrong[1:] {
		l := wrong[0]
		if err := l.Reject(l.err, skip); err != nil {
			return err
		}
		for _, referrer := range f.referrers[l.id] {
			if referrer.err == nil && f.defined[l.id] == l {
				referrer.err = fmt.Errorf("it refers to %s, on %s, which is wrong", l.id, l.positionFor(referrer))
				wrong = append(wrong, referrer)
			}
		}
	}
	return nil
}

func (f *file) fill(doc *medspan.Document, cfg *ReadConfig) {
	for _, l := range f.lines {
		if l.err == nil && l.loss != nil {
			l.Warn(l.loss, cfg.Warn)
		}
		if l.err != nil || l.kind() == 'T' {
			continue
		}
		// A line that another refers to must keep its ID, so it stays a record.
		target := f.defined[l.record.Args[0].ID]
		if target.kind() != 'T' || f.referrers[l.id] != nil || !attach(&target.entity, l.record, cfg) {
			doc.Extra = append(doc.Extra, l.record)
		} else if l.kind() == 'N' && l.record.Type != reference && partOf(l.record.Type) == 0 {
			l.Warn(errLinkType, cfg.Warn)
		}
	}
	var entities []medspan.Entity
	for _, l := range f.entityLines() {
		entities = append(entities, l.entity)
	}
	doc.Add(entities...)
	readAssertions(doc)
}

// attach stores a record in the entity that it is about, if there is a place for it.
func attach(e *medspan.Entity, r medspan.Record, cfg *ReadConfig) bool {
	value := valueOf(r)
	isNote := r.ID[0] == '#' && r.Type == Note && value == ""
	switch {
	case r.ID[0] == 'N':
		e.Links = append(e.Links, parseLink(r))
		return true
	case isNote && cfg.CodesInNotes && r.Text != "":
		e.Links = append(e.Links, medspan.Link{Code: r.Text})
		return true
	case isNote:
		return setAttr(e, Note, r.Text)
	}
	return isAttribute(r) && setAttr(e, r.Type, value)
}

func valueOf(r medspan.Record) string { return strings.Join(r.Values, " ") }

func setAttr(e *medspan.Entity, name, value string) bool {
	if _, taken := e.Attrs[name]; taken {
		return false
	}
	if e.Attrs == nil {
		e.Attrs = map[string]string{}
	}
	e.Attrs[name] = value
	return true
}
