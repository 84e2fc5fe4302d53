package cli

import (
	"io"

	"github.com/medspan/medspan"
)

// Format returns the format that a path will be read in, or "" if it cannot be read.
func (in *Input) Format(path string) string {
	format, _ := in.formatOf(path) // reading the path reports the cause
	return format
}

// CodesInNotes acts as -note-codes does.
func (in *Input) CodesInNotes() { in.noteCodes = true }

// MentionsAndTexts is [Input.Mentions] with the documents too. A TSV without
// its texts has none.
func (in *Input) MentionsAndTexts(path string) ([]medspan.Mention, medspan.Corpus, error) {
	if in.Format(path) == "tsv" && in.textsPath == "" {
		mentions, err := in.Mentions(path)
		return mentions, nil, err
	}
	corpus, err := in.Read(path)
	return corpus.Mentions(), corpus, err
}

// WithoutTexts returns the input less -texts, for a corpus of other documents.
func (in *Input) WithoutTexts() *Input {
	other := *in
	other.textsPath, other.texts = "", nil
	return &other
}

// WriteFile is [Output.Stream] for a path that a flag other than -o names.
func WriteFile(path string, write func(io.Writer) error) error {
	return (&Output{path: path}).Stream(write)
}
