package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/medspan/medspan"
)

// Pending yields the documents of the input that the journal lacks. It gives
// done the result of each of the others, or its failure. Nothing may be added
// before it has yielded.
func (j *Journal) Pending(input iter.Seq2[*medspan.Document, error], done func(result *medspan.Document, failure error) error) iter.Seq2[*medspan.Document, error] {
	return func(yield func(*medspan.Document, error) bool) {
		kept, end, matching := j.lines(), j.start, true
		changed := func(how string) error {
			return j.cannotResume("the input has changed since the interrupted run, %s", how)
		}
		for doc, err := range input {
			if err != nil {
				yield(nil, err)
				return
			}
			digest := digestOf(doc)
			if matching {
				e, err := readEntry(kept)
				switch {
				case err == nil && !e.matches(doc, digest):
					err = changed(fmt.Sprintf("at the document %q", doc.ID))
				case errors.Is(err, io.EOF), err == nil && e.lacksKeysOf(doc):
					matching, err = false, j.truncate(end)
				case err == nil:
					end += int64(e.size)
					if err = cmp.Or(j.upgrade(e), done(&e.doc, e.failure)); err == nil {
						continue
					}
				}
				if err != nil {
					yield(nil, err)
					return
				}
			}
			j.digests = append(j.digests, digest)
			if !yield(doc, nil) {
				return
			}
		}
		if !matching {
			return
		}
		if _, err := readEntry(kept); !errors.Is(err, io.EOF) {
			yield(nil, cmp.Or(err, changed("and has fewer documents")))
		} else if err := j.truncate(end); err != nil {
			yield(nil, err)
		}
	}
}

// digestOf covers all that was read of a document, its entities and own keys too.
func digestOf(doc *medspan.Document) string {
	content, err := doc.MarshalJSON()
	if err != nil { // it will fail to be annotated
		content = []byte(doc.ID + doc.Text)
	}
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%x", sum[:8])
}

type entry struct {
	digest  string // "" in version 1
	doc     medspan.Document
	failure error
	size    int
}

func (e *entry) matches(input *medspan.Document, digest string) bool {
	if e.digest == "" {
		return e.failure != nil || e.doc.ID == input.ID && e.doc.Text == input.Text
	}
	return e.digest == digest
}

func (j *Journal) upgrade(e *entry) error {
	if j.Upgrade == nil || e.digest != "" || e.failure != nil {
		return nil
	}
	return j.Upgrade(&e.doc)
}

// lacksKeysOf spots a result of version 1 that has to be made again, since it dropped users' own keys.
func (e *entry) lacksKeysOf(input *medspan.Document) bool {
	entityHasKeys := func(e medspan.Entity) bool { return len(e.Custom) > 0 || e.Section != "" }
	hasKeys := len(input.Custom) > 0 || input.Language != "" || slices.ContainsFunc(input.Entities, entityHasKeys)
	return e.digest == "" && hasKeys
}

func splitLine(line []byte) (digest string, result []byte) {
	line = bytes.TrimSuffix(line, []byte("\n"))
	if rest, ok := bytes.CutPrefix(line, []byte(`["`)); ok && bytes.HasSuffix(rest, []byte("]")) {
		first, second, _ := bytes.Cut(rest[:len(rest)-1], []byte(`",`))
		return string(first), second
	}
	return "", line
}

func isFailure(result []byte) bool { return bytes.HasPrefix(result, []byte(`"`)) }

// readEntry returns io.EOF at a line that is cut short, or that a crash has garbled.
func readEntry(r *bufio.Reader) (*entry, error) {
	line, err := r.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	digest, result := splitLine(line)
	e := &entry{digest: digest, size: len(line)}
	var cause string
	if isFailure(result) && json.Unmarshal(result, &cause) == nil {
		e.failure = errors.New(cause)
	} else if err := e.doc.UnmarshalJSON(result); errors.Is(err, medspan.ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, io.EOF
	}
	return e, nil
}
