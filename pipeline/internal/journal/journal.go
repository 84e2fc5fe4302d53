// Package journal keeps the results of a batch job as they come, so that the job
// can go on after an interruption.
//
// A journal is lines of JSON. The first has the format's version and the job's
// settings. Each of the others stands for one document of the input, in order. It
// is a list of that document's digest and its result: the annotated document, or
// a string that says why it failed. In version 1 it is the result alone. Only
// whole lines count, so a kill at any moment leaves a valid journal.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/lock"
	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/files/versions"
)

const version = 2

var (
	// ErrInterrupted says that a journal holds results which would be lost.
	ErrInterrupted = errors.New("it holds an interrupted run")
	// ErrCannotResume is the cause of errors about a journal that does not fit the job.
	ErrCannotResume = errors.New("cannot resume")
)

type header struct {
	Version  int               `json:"medspan_journal"`
	Flags    []string          `json:"settings"`
	Contents map[string]string `json:"contents,omitempty"`
}

// Settings are all that decides a document's result.
type Settings struct {
	// Flags has those that name no file. Contents has a digest of what the others name.
	Flags    []string
	Contents map[string]string
	// AllFlags has both kinds, which is what a journal of version 1 can be compared with.
	AllFlags []string
}

// A Mode says what becomes of the journal of an earlier run.
type Mode int

// Refuse is the default, since the journal may hold hours of work.
const (
	Refuse Mode = iota
	Resume
	Replace
)

// A Journal is a file that one process has open.
type Journal struct {
	// Upgrade, if set, amends each result of version 1 as it is read.
	Upgrade func(*medspan.Document) error

	file *os.File
	// earlier is the header of the run that goes on, or nil. start is where the header ends.
	earlier *header
	start   int64
	// newHeader takes the place of one of version 1, before the first result is added.
	newHeader []byte
	// digests are those of the documents that are being worked on.
	digests []string
}

// Open opens or makes a journal, and changes nothing in it before [Journal.Begin].
func Open(path string, mode Mode) (*Journal, error) {
	file, err := openLocked(path)
	if err != nil {
		return nil, err
	}
	j := &Journal{file: file}
	if err := j.readHeader(mode); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return j, nil
}

func openLocked(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600) // the texts are private
	if err != nil {
		return nil, err
	}
	if err := lock.Try(file); errors.Is(err, lock.ErrHeld) {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return file, nil
}

func (j *Journal) readHeader(mode Mode) error {
	lines := bufio.NewReader(j.file)
	first, err := lines.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var earlier header
	_ = json.Unmarshal(first, &earlier) // a file that is not a journal leaves the version at 0
	if earlier.Version > 0 {
		j.start = int64(len(first))
	}
	_, err = lines.Peek(1)
	switch {
	case mode == Replace || len(first) == 0 || earlier.Version > 0 && errors.Is(err, io.EOF):
		return nil
	case earlier.Version == 0:
		return fmt.Errorf("%w: the file is in the way, and is not from an interrupted run", ErrCannotResume)
	case mode == Refuse:
		return ErrInterrupted
	}
	if err := versions.Check(earlier.Version, version); err != nil {
		return err
	}
	j.earlier = &earlier
	return nil
}

// Begin starts the job, or refuses to go on with one that had other settings.
// unchecked says that the earlier run did not note its contents.
func (j *Journal) Begin(s Settings) (unchecked bool, err error) {
	first, _ := json.Marshal(header{version, s.Flags, s.Contents}) // strings always marshal
	first = append(first, '\n')
	switch {
	case j.earlier == nil:
		j.start = int64(len(first))
		if err = j.truncate(0); err == nil {
			_, err = j.file.Write(first)
		}
		return false, err
	case j.earlier.Version == 1:
		if err := j.compare(Settings{Flags: s.AllFlags}); err != nil {
			return false, err
		}
		j.newHeader = first
		return true, nil
	}
	return false, j.compare(s)
}

func (j *Journal) compare(s Settings) error {
	if !slices.Equal(slices.SortedStableFunc(slices.Values(j.earlier.Flags), byName), slices.SortedStableFunc(slices.Values(s.Flags), byName)) {
		return j.cannotResume("the interrupted run had the settings [%s]", strings.Join(j.earlier.Flags, " "))
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(j.earlier.Contents)), slices.Sorted(maps.Keys(s.Contents))) {
		if j.earlier.Contents[name] != s.Contents[name] {
			return j.cannotResume("the %s has changed since the interrupted run", name)
		}
	}
	return nil
}

// byName leaves the values of a repeated setting in their order, which may matter.
func byName(a, b string) int {
	a, _, _ = strings.Cut(a, "=")
	b, _, _ = strings.Cut(b, "=")
	return strings.Compare(a, b)
}

func (j *Journal) cannotResume(format string, args ...any) error {
	return fmt.Errorf("%s: %w: %s", j.file.Name(), ErrCannotResume, fmt.Sprintf(format, args...))
}

// replaceHeader rewrites the journal all or nothing.
func (j *Journal) replaceHeader() error {
	path := j.file.Name()
	err := save.File(path, func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(j.newHeader), j.lines()))
		return errors.Join(err, j.file.Close()) // Windows cannot replace an open file
	})
	if err != nil {
		return err
	}
	file, err := openLocked(path)
	if err != nil {
		return err
	}
	j.file, j.start, j.newHeader = file, int64(len(j.newHeader)), nil
	_, err = file.Seek(0, io.SeekEnd)
	return err
}

// truncate drops everything from an offset on, and seeks there.
func (j *Journal) truncate(offset int64) error {
	_, err := j.file.Seek(offset, io.SeekStart)
	return errors.Join(err, j.file.Truncate(offset))
}

func (j *Journal) lines() *bufio.Reader {
	return bufio.NewReader(io.NewSectionReader(j.file, j.start, math.MaxInt64-j.start))
}

// Close removes the journal if the job is finished or has no result, and reports whether it stays.
func (j *Journal) Close(finished bool) (kept bool) {
	info, err := j.file.Stat()
	j.file.Close()
	if finished || err == nil && info.Size() == j.start {
		os.Remove(j.file.Name())
		return false
	}
	return j.start > 0 // or else it is a file in the way, which was not replaced after all
}
