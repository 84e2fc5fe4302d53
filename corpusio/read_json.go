package corpusio

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/limit"
	"github.com/medspan/medspan/internal/textio"
)

// A line of JSONL may start with a bracket too, but then a text follows, as in spaCy's examples.
var indentedOrList = regexp.MustCompile(`^(\[\s*[\[{\]]|\{[ \t]*[\r\n]\s*")`)

func isIndentedOrList(start []byte) bool { return indentedOrList.Match(start) }

// scanJSON reads documents that do not stand one to a line: in a list, or indented.
func (r *reader) scanJSON(file io.Reader) iter.Seq2[*medspan.Document, error] {
	return func(yield func(*medspan.Document, error) bool) {
		name := textio.Name(file)
		for value, err := range jsonValues(file) {
			if err != nil {
				yield(nil, &medspan.ParseError{File: name, Line: value.line, Err: err})
				return
			}
			// As one line, a value gets the checks and warnings of JSONL.
			atValue := func(err error) error {
				if positioned, ok := errors.AsType[*medspan.ParseError](err); ok {
					err = positioned.Err
				}
				return &medspan.ParseError{File: name, Line: value.line, Err: err}
			}
			docs, err := medspan.ReadJSONL(strings.NewReader(oneLine.Replace(value.text)), &medspan.JSONLConfig{Warn: func(err error) { r.files.warn(atValue(err)) }})
			switch {
			case err == nil:
				if !yield(docs[0], nil) {
					return
				}
			case r.Skip != nil:
				r.Skip(atValue(err))
			default:
				yield(nil, atValue(err))
				return
			}
		}
	}
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

type jsonValue struct {
	text string
	line int // where it starts
}

// jsonValues yields a file's values, or the items of its lists if it starts with one.
func jsonValues(file io.Reader) iter.Seq2[jsonValue, error] {
	return func(yield func(jsonValue, error) bool) {
		start, file := peek(file)
		source := &lineCounter{Reader: textio.NewReader(file)}
		decoder := json.NewDecoder(source)
		isList := strings.HasPrefix(string(start), "[")
		for inList := false; ; {
			var err error
			var value json.RawMessage
			if isList && !(inList && decoder.More()) {
				err = expect(decoder, inList)
				inList = !inList
			} else {
				err = decoder.Decode(&value)
			}
			line := source.lineAt(decoder.InputOffset() - int64(len(value)))
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(jsonValue{line: line}, err)
				return
			case value != nil && !yield(jsonValue{string(value), line}, nil):
				return
			}
		}
	}
}

// expect reads the bracket that closes a list, or that opens the next.
func expect(decoder *json.Decoder, closing bool) error {
	token, err := decoder.Token()
	switch {
	case closing && errors.Is(err, io.EOF):
		return errors.New("the file ends inside its list of documents")
	case err == nil && !closing && token != json.Delim('['):
		return errors.New("something other than a list follows the list of documents")
	}
	return err
}

// A lineCounter knows the lines of what a decoder has read ahead, and bounds its size.
type lineCounter struct {
	io.Reader
	ahead  []byte
	offset int64 // of ahead
	breaks int   // before ahead
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if err := limit.Line.Check("the document", len(c.ahead)); err != nil {
		return 0, fmt.Errorf("reading JSON: %w", err)
	}
	n, err := c.Reader.Read(p)
	c.ahead = append(c.ahead, p[:n]...)
	return n, err
}

// lineAt takes offsets in rising order.
func (c *lineCounter) lineAt(offset int64) int {
	passed := c.ahead[:offset-c.offset]
	c.breaks += strings.Count(string(passed), "\n")
	c.ahead, c.offset = c.ahead[len(passed):], offset
	return c.breaks + 1
}
