package language

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan/internal/files/textio"
)

// A FileError says where a user's data are wrong, and why. It is not a
// medspan.ParseError because the root package stands above this one.
type FileError struct {
	File string // within the user's folder
	Line int    // from 1, or 0 if the fault is not on one line
	Err  error
}

func (e *FileError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }

// A listFile describes one of the files that a language's folder may hold.
type listFile struct {
	name    string
	groups  []string            // none, for a plain list
	explain string              // names the groups in errors, where there are too many to list
	phrases bool                // an entry may hold spaces and commas, which otherwise separate entries
	key     func(string) string // is the same for entries that mean the same
	check   func(string) error  // rejects an entry that could never match
	refused string              // the group that takes a withdrawn entry, if others could still match in its place

	// line, if set, reads each line that is not blank, in a list with a form of its own.
	line func(*listReader, string) error
	// expand, if set, gives the entries that one stands for, in place of the rule for word(s).
	expand func(string) []string
}

// An entry is an item of a list.
type entry struct{ group, text string }

// read returns the earlier entries, followed by those of the file at path, less
// those that it withdraws.
func (f *listFile) read(data fs.FS, path string, earlier []entry) ([]entry, error) {
	file, err := data.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	list := listReader{listFile: f, entries: slices.Clone(earlier), inherited: map[string]bool{}, defined: map[string]bool{}}
	for _, e := range earlier {
		list.inherited[e.group] = true
	}
	number, empty := 0, true
	for line, err := range textio.SplitLines(file) {
		number++
		empty = empty && strings.TrimSpace(line) == ""
		if err == nil {
			err = list.readLine(line)
		}
		if err != nil {
			return nil, &FileError{path, number, err}
		}
	}
	if empty {
		return nil, &FileError{File: path, Err: errors.New("the file is empty: remove it, or write !* in it to withdraw the built-in entries")}
	}
	return list.entries, nil
}

type listReader struct {
	*listFile
	group   string
	entries []entry
	// The groups that earlier files have filled, and those that this one has.
	inherited, defined map[string]bool
}

func (r *listReader) readLine(line string) error {
	if strings.ContainsRune(line, 0) {
		return errors.New("the line holds a NUL byte, as UTF-16 without a byte order mark does: save the file as UTF-8")
	}
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(norm.NFC.String(strings.Map(dropInvisible, line)))
	if strings.HasPrefix(line, "[") {
		return r.startGroup(line)
	}
	if r.line != nil && line != "" {
		return r.line(r, line)
	}
	for text := range strings.FieldsFuncSeq(line, r.separates) {
		for _, form := range r.forms(strings.TrimFunc(text, isSpaceOrQuote)) {
			if err := r.add(form); err != nil {
				return err
			}
		}
	}
	return nil
}

func isSpaceOrQuote(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"“”«»`, r) }

// forms returns "word" and "words" for "word(s)".
func (f *listFile) forms(text string) []string {
	if f.expand != nil {
		return f.expand(text)
	}
	singular, both := strings.CutSuffix(text, "(s)")
	if both {
		return []string{singular, singular + "s"}
	}
	return []string{text}
}

// dropInvisible drops what pasting leaves in a line, and the Ctrl-Z that ends a DOS file.
func dropInvisible(r rune) rune {
	if r == '\x1a' || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

func (r *listReader) separates(c rune) bool {
	return c == '|' || c == ';' || c == '\t' || !r.phrases && (c == ',' || unicode.IsSpace(c))
}

func (r *listReader) startGroup(line string) error {
	name, closed := strings.CutSuffix(line[1:], "]")
	if !closed {
		return errors.New("a group's name stands alone on its line, between [ and ]: put its entries on the lines below")
	}
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) }), "-")
	if !slices.Contains(r.groups, name) {
		return fmt.Errorf("unknown group %.60s: %s", line, r.groupAdvice())
	}
	r.group = name
	return nil
}

func (f *listFile) groupAdvice() string {
	switch {
	case len(f.groups) == 0:
		return "this file has no groups, so remove the line"
	case f.explain != "":
		return "use " + f.explain
	}
	return "use [" + strings.Join(f.groups, "], [") + "]"
}

func (r *listReader) add(text string) error {
	text, withdrawn := strings.CutPrefix(text, "!")
	text = strings.TrimSpace(text)
	switch {
	case withdrawn && text == "*":
		r.entries = nil
	case withdrawn && text == "":
		return errors.New("nothing follows !: write the entry to withdraw right after it, or !* to withdraw all")
	case withdrawn:
		// An entry that is not there is no error, or a folder would stop loading when a release drops that entry.
		key := r.key(text)
		r.entries = slices.DeleteFunc(r.entries, func(e entry) bool { return r.key(e.text) == key })
		if r.refused != "" {
			r.entries = append(r.entries, entry{r.refused, text})
		}
	case text == "":
	case r.group == "" && len(r.groups) > 0:
		return fmt.Errorf("an entry comes before any group: on a line above it, %s", r.groupAdvice())
	default:
		if err := r.check(text); err != nil {
			return fmt.Errorf("%.60q %w", text, err)
		}
		r.entries = append(r.entries, entry{r.group, text})
	}
	return nil
}
