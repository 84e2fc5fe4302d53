package medspan

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/medspan/medspan/internal/files/textio"
)

// A JSONLConfig says how to read JSONL. Nil means the defaults.
type JSONLConfig struct {
	// Skip makes the reader lenient: it takes the [ParseError] of each bad
	// line, and reading goes on. By default the first bad line ends it.
	Skip func(error)
	// Warn takes a [ParseError] for each key that seems to hold mentions, but
	// was kept as the user's own.
	Warn func(error)
}

// ReadJSONL reads one document from each line that is not blank.
func ReadJSONL(r io.Reader, cfg *JSONLConfig) (Corpus, error) {
	return Collect(ScanJSONL(r, cfg))
}

// ScanJSONL yields the documents of [ReadJSONL] one at a time, for a file that
// is too large to hold. An error is the last thing yielded.
func ScanJSONL(r io.Reader, cfg *JSONLConfig) iter.Seq2[*Document, error] {
	if cfg == nil {
		cfg = &JSONLConfig{}
	}
	return func(yield func(*Document, error) bool) {
		file, number := textio.Name(r), 0
		for line, err := range textio.SplitLines(r) {
			number++
			if err != nil && !textio.IsBadLine(err) {
				yield(nil, &ParseError{file, number, err})
				return
			}
			var doc *Document
			if line := strings.TrimSpace(line); line != "" {
				doc, err = parseJSONLine(line)
			}
			switch {
			case err != nil && cfg.Skip == nil:
				yield(nil, &ParseError{file, number, err})
				return
			case err != nil:
				cfg.Skip(&ParseError{file, number, err})
			case doc != nil:
				warnOfUnreadMentions(doc, file, number, cfg.Warn)
				if !yield(doc, nil) {
					return
				}
			}
		}
	}
}

func parseJSONLine(line string) (*Document, error) {
	const rule = "each line must hold one whole JSON object"
	if line[0] != '{' && line[0] != '[' {
		return nil, errors.New(rule)
	}
	doc, err := decodeDocument([]byte(line))
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("%s: %w", rule, err)
	}
	return doc, err
}

func warnOfUnreadMentions(doc *Document, file string, line int, warn func(error)) {
	if warn == nil {
		return
	}
	for _, key := range unreadMentions(doc.Custom) {
		warn(&ParseError{file, line, fmt.Errorf("lists of spans under the key %.40q were kept as they are, and not read as mentions", key)})
	}
}

// WriteJSONL writes each document on a line of its own. To stream, call it
// once for each document. A line of up to 1 MiB is one call of w.Write, and nothing is
// written of a document that fails.
func WriteJSONL(w io.Writer, docs ...*Document) error {
	for _, doc := range docs {
		if doc == nil {
			return doc.Validate()
		}
		out := newJSONWriter()
		if doc.encodes() { // or else it must fail before a part of it is written
			out.sink = w
		}
		if err := doc.writeJSON(out); err != nil {
			return &DocumentError{doc, err}
		}
		if out.sinkErr != nil {
			return out.sinkErr
		}
		out.WriteByte('\n')
		if _, err := out.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}
