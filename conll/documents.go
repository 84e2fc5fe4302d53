package conll

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
)

// A draft is a document that is yet to be yielded.
type draft struct {
	builder
	name   string
	number int // its place in the file, which is its ID if it has no name
}

// An assembler gathers sentences into documents, and yields these in the order
// in which they start.
type assembler struct {
	cfg    *ReadConfig
	decode decodeFunc
	ahead  lookahead
	yield  func(*medspan.Document, error) bool

	queue  []*draft
	count  int
	open   *draft // the unnamed one that takes the next sentence
	marked bool   // a marker has been read

	named       map[string]*draft
	lastLines   map[string]int // where each named document ends; unless lookedAhead, only the names so far
	lookedAhead bool

	// Unmarked sentences are one document if a marker follows them, and otherwise
	// one each. They wait in leading, a line each, until that is known.
	leading        *draft
	skipped        map[int]bool // the lines of leading that are skipped sentences
	lines          int
	onePerSentence bool // set once it is known that each is a document
}

func (a *assembler) newDraft(name string) *draft {
	a.count++
	d := &draft{builder: builder{decode: a.decode, skip: a.cfg.Skip}, name: name, number: a.count}
	a.queue = append(a.queue, d)
	return d
}

func (a *assembler) add(s sentence) error {
	if s.marker != nil {
		return a.mark(s)
	}
	var err error
	switch {
	case s.document != "":
		a.open = nil
		err = a.draftOf(s.document).add(s)
	case a.marked:
		err = a.open.add(s)
	case s.hasOffsets:
		err = a.addWithOffsets(s)
	default:
		err = a.addUnmarked(s)
	}
	if err != nil {
		return err
	}
	return a.yieldFinished(s.rows[len(s.rows)-1].Number)
}

func (a *assembler) mark(s sentence) error {
	if a.onePerSentence && !a.marked {
		cause := fmt.Errorf("%w: the sentences before this line are too long for one document (Limits.Document)", limit.ErrTooLarge)
		err := s.marker.Reject(cause, a.cfg.Skip)
		if err != nil {
			return err
		}
	}
	if a.leading != nil {
		a.count++
		a.leading.number = a.count
		a.queue, a.leading = append(a.queue, a.leading), nil
	}
	a.marked, a.open = true, nil
	if s.document == "" {
		a.open = a.newDraft("")
	}
	return nil
}

func (a *assembler) draftOf(name string) *draft {
	if a.named == nil {
		a.named, a.lastLines = map[string]*draft{}, a.ahead.lastLines(a.cfg.Columns, a.decode)
		a.lookedAhead = a.lastLines != nil
		if !a.lookedAhead {
			a.lastLines = map[string]int{}
		}
	}
	if a.named[name] == nil {
		a.named[name] = a.newDraft(name)
	}
	if _, known := a.lastLines[name]; !known {
		a.lastLines[name] = math.MaxInt
	}
	return a.named[name]
}

// addWithOffsets starts a document where the offsets go back.
func (a *assembler) addWithOffsets(s sentence) error {
	if s.skipped {
		return nil
	}
	if a.open != nil {
		rows := a.open.withOffsets[len(a.open.withOffsets)-1].rows
		if s.rows[0].start >= rows[len(rows)-1].end {
			return a.open.add(s)
		}
	}
	a.open = a.newDraft("")
	return a.open.add(s)
}

func (a *assembler) addUnmarked(s sentence) error {
	if a.leading == nil && !a.onePerSentence {
		a.leading, a.skipped = &draft{builder: builder{decode: a.decode, skip: a.cfg.Skip}}, map[int]bool{}
		a.onePerSentence = !a.ahead.mayHaveMarker()
	}
	if !a.onePerSentence {
		size := a.leading.text.Len() - 1 + min(1, a.lines)
		for _, r := range s.rows {
			size += 1 + len(r.token)
		}
		if size <= limit.Document.Max() {
			if s.skipped {
				a.skipped[a.lines] = true
			}
			a.lines++
			return a.leading.add(s)
		}
	}
	err := a.splitLeading()
	if err != nil {
		return err
	}
	d := a.newDraft("") // also for a skipped sentence, so that the later IDs stay
	if s.skipped {
		return nil
	}
	return d.add(s)
}

// splitLeading makes a document of each sentence that has waited for a marker.
func (a *assembler) splitLeading() error {
	leading := a.leading
	a.leading, a.onePerSentence = nil, true
	if leading == nil || a.lines == 0 {
		return nil
	}
	start, entities, number := 0, leading.entities, 0
	for text := range strings.SplitSeq(leading.text.String(), "\n") {
		d := a.newDraft("")
		if !a.skipped[number] {
			d.text.WriteString(text)
		}
		for ; len(entities) > 0 && entities[0].Start < start+len(text); entities = entities[1:] {
			e := entities[0]
			e.Start, e.End = e.Start-start, e.End-start
			d.entities = append(d.entities, e)
		}
		start, number = start+len(text)+1, number+1
		err := a.yieldFinished(0)
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *assembler) finish() error {
	err := a.splitLeading()
	if err != nil {
		return err
	}
	return a.yieldFinished(math.MaxInt)
}

// yieldFinished yields the documents at the head of the queue that are complete at this line.
func (a *assembler) yieldFinished(line int) error {
	for len(a.queue) > 0 && (line == math.MaxInt || a.isFinished(a.queue[0], line)) {
		d := a.queue[0]
		a.queue[0], a.queue = nil, a.queue[1:]
		delete(a.named, d.name)
		err := d.finish()
		if err != nil {
			return err
		}
		if d.text.Len() > 0 && !d.tooLarge && !a.yield(&medspan.Document{ID: a.id(d), Text: d.text.String(), Entities: d.entities}, nil) {
			return errStopped
		}
	}
	return nil
}

func (a *assembler) isFinished(d *draft, line int) bool {
	if d.name != "" {
		return a.lastLines[d.name] <= line
	}
	return d != a.open && (a.named == nil || a.lookedAhead) // its ID must avoid every name
}

func (a *assembler) id(d *draft) string {
	if d.name != "" {
		return d.name
	}
	id := strconv.Itoa(d.number)
	for n := 2; a.lastLines[id] > 0; n++ {
		id = fmt.Sprint(d.number, "~", n)
	}
	return id
}
