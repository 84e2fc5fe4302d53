package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"sync/atomic"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/files/console"
)

// Paths returns the given paths and that of -texts.
func (in *Input) Paths(paths ...string) []string {
	if in.textsPath == "" {
		return paths
	}
	return append(slices.Clone(paths), in.textsPath)
}

// Declare names corpora that will be read, so that the outputs can be checked
// against them. It fails for one that cannot be read.
func (in *Input) Declare(paths ...string) error {
	if len(paths) == 0 {
		return console.Usagef("name a corpus: a folder, a file, or - for standard input")
	}
	for _, path := range paths {
		if _, err := corpusio.InputFormat(path, in.Format); err != nil {
			return in.advise(err, paths)
		}
	}
	return in.Files.AddInputs(in.Paths(paths...)...)
}

// FormatOf returns the format that a path will be read in, or "" if it cannot be read.
func (in *Input) FormatOf(path string) corpusio.Format {
	format, _ := corpusio.InputFormat(path, in.Format) // reading the path reports the cause
	return format
}

// skipFunc is the readers' Skip function. It is nil without -lenient.
func (in *Input) skipFunc() func(error) {
	if !in.lenient {
		return nil
	}
	return func(err error) { console.Notef("skipped %v", err) }
}

// config reads -texts when it is first needed.
func (in *Input) config() (cfg *corpusio.ReadConfig, err error) {
	in.Skip = in.skipFunc()
	if in.textsPath != "" && in.Texts == nil {
		texts, err := in.Files.Texts(&in.ReadConfig, in.textsPath)
		if err != nil {
			return nil, in.advise(err, nil)
		}
		in.Texts = texts
	}
	copied := in.ReadConfig
	return &copied, nil
}

// ReadTexts returns the documents of -texts without annotations, or nil without that flag.
func (in *Input) ReadTexts() (medspan.Corpus, error) {
	_, err := in.config()
	return in.Texts, err
}

// Read reads the corpora at the paths as one, and keeps the labels of -labels.
func (in *Input) Read(paths ...string) (medspan.Corpus, error) {
	defer PrintNotes(in.Files)
	cfg, err := in.config()
	if err != nil {
		return nil, err
	}
	corpus, err := in.Files.Read(cfg, paths...)
	if err != nil {
		return nil, in.advise(err, paths)
	}
	in.noteAbsentLabels(corpus.Labels())
	if len(in.labels) == 0 {
		return corpus, nil
	}
	return corpus.KeepLabels(in.labels...), nil
}

// ReadGold is [Input.Read] without the tasks that an annotator rejected or ignored.
func (in *Input) ReadGold(paths ...string) (medspan.Corpus, error) {
	corpus, err := in.Read(paths...)
	corpus, _ = WithoutRejected(corpus)
	return corpus, err
}

// WithoutRejected removes the tasks that an annotator rejected, ignored or has not reached, and
// returns their IDs. A corpus in which no task has been reached is only notes, and stays whole.
func WithoutRejected(corpus medspan.Corpus) (kept medspan.Corpus, rejected map[string]bool) {
	rejected = map[string]bool{}
	begun := slices.ContainsFunc(corpus, func(doc *medspan.Document) bool { return !corpusio.IsUnlabelled(doc) })
	for _, doc := range corpus {
		if corpusio.IsRejected(doc) || begun && corpusio.IsUnlabelled(doc) {
			rejected[doc.ID] = true
		} else {
			kept = append(kept, doc)
		}
	}
	if len(rejected) > 0 {
		console.Notef("tasks that were rejected, ignored or never labelled were left out (%d)", len(corpus)-len(kept))
	}
	return kept, rejected
}

// WithoutUnreached removes the tasks that nobody has labelled, for an output in which they would
// pass for texts with no mention. As in [WithoutRejected], a corpus of only such tasks stays whole.
func WithoutUnreached(corpus medspan.Corpus) medspan.Corpus {
	kept := slices.DeleteFunc(slices.Clone(corpus), corpusio.IsUnlabelled)
	if len(kept) == len(corpus) || len(kept) == 0 {
		return corpus
	}
	console.Notef("tasks that were never labelled were left out, since the output cannot mark them as JSONL does (%d)", len(corpus)-len(kept))
	return kept
}

// Scan is [Input.Read] for one document at a time, without its annotations if bare
// is set. It goes on after a bad record, which it gives to failed unless -lenient
// is set, or stops there if failed is nil. An error is the last thing yielded.
func (in *Input) Scan(paths []string, bare bool, failed func(error)) iter.Seq2[*medspan.Document, error] {
	return func(yield func(*medspan.Document, error) bool) {
		cfg, err := in.config()
		if err != nil {
			yield(nil, err)
			return
		}
		cfg.Bare = bare
		if cfg.Skip == nil && failed != nil {
			cfg.Skip = func(err error) { failed(in.advise(err, paths)) }
		}
		for doc, err := range in.Files.Scan(cfg, paths...) {
			if err == nil {
				doc = in.keep(doc)
			}
			if !yield(doc, in.advise(err, paths)) {
				return
			}
		}
	}
}

// Mentions reads the mentions at the paths. It also takes a TSV without its texts.
func (in *Input) Mentions(paths ...string) ([]medspan.Mention, error) {
	defer PrintNotes(in.Files)
	cfg, err := in.config()
	if err != nil {
		return nil, err
	}
	mentions, err := in.Files.Mentions(cfg, paths...)
	if err != nil {
		return nil, in.advise(err, paths)
	}
	labels := map[string]bool{}
	for _, m := range mentions {
		labels[m.Label] = true
	}
	in.noteAbsentLabels(slices.Sorted(maps.Keys(labels)))
	return slices.DeleteFunc(mentions, func(m medspan.Mention) bool { return !in.keeps(m.Label) }), nil
}

// MentionsAndTexts is [Input.Mentions] with the documents too. A TSV without
// its texts has none. A document without an ID gets one from its position.
func (in *Input) MentionsAndTexts(path string) ([]medspan.Mention, medspan.Corpus, error) {
	if in.FormatOf(path).IsTable() && in.textsPath == "" {
		mentions, err := in.Mentions(path)
		return mentions, nil, err
	}
	corpus, err := in.Read(path)
	// A mention refers to its document only by ID, so IDs must be unique.
	seen := map[string]bool{}
	for i, doc := range corpus {
		doc.ID = cmp.Or(doc.ID, fmt.Sprint("#", i+1))
		if seen[doc.ID] {
			return nil, nil, fmt.Errorf("%s: two documents have the ID %q: give each its own, or join them with convert -merge", path, doc.ID)
		}
		seen[doc.ID] = true
	}
	return corpus.Mentions(), corpus, err
}

// ReadFiles gives read each file in turn, and the function to call for a bad record under -lenient.
func (in *Input) ReadFiles(paths []string, read func(r io.Reader, skip func(error)) error) error {
	var skip func(error)
	if in.lenient {
		skip = func(err error) {
			in.Files.Skip()
			in.skipFunc()(err)
		}
	}
	for _, path := range paths {
		file, err := in.Files.Open(path, in.Encoding)
		if err != nil {
			return err
		}
		err = read(file, skip)
		file.Close()
		if err != nil {
			return in.advise(err, paths)
		}
	}
	return nil
}

// countInBackground counts the documents at some paths, so that a job can tell its
// time left. It gives up on a stream, which can be read only once.
func (in *Input) countInBackground(ctx context.Context, paths []string, total *atomic.Int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == corpusio.Standard || err != nil || !info.IsDir() && !info.Mode().IsRegular() || in.textsPath != "" {
			return
		}
	}
	cfg := in.ReadConfig
	cfg.Bare, cfg.Skip = true, func(error) {}
	go func() {
		var count int64
		for _, err := range new(corpusio.Files).Scan(&cfg, paths...) {
			if err != nil || ctx.Err() != nil {
				return
			}
			count++
		}
		total.Store(count)
	}()
}
