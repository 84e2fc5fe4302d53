package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/files/console"
)

// Output writes a subcommand's main result as the flags say.
type Output struct {
	// A subcommand may give the config's other fields flags of its own.
	corpusio.WriteConfig
	// Plain is set if the result is not a corpus but one file in its own format.
	Plain bool

	command          *Command
	files            *corpusio.Files
	path, vocabulary string
	replace          *Replace
}

// OutputFlags registers the flags that say how to write a corpus.
func OutputFlags(c *Command) *Output {
	defer c.Section(OutputSection)()
	out := &Output{command: c, files: c.Files, replace: ReplaceFlag(c)}
	c.Flags.Func("to", "output `format`: jsonl, brat, conll, pubtator, tsv, csv, bioc, bioc-json, html, fhir, omop or problems (default: by the extension of -o, or jsonl)",
		func(name string) error { return out.Format.UnmarshalText([]byte(name)) })
	c.Flags.StringVar(&out.path, "o", "", "output `path`: a file, or a folder for brat (default: standard output)")
	c.Flags.BoolVar(&out.Brat.Overwrite, "force", false, "discard an earlier run's work: its files in a brat folder, or its interrupted job; never an input")
	return out
}

// FileFlags registers the flags of a subcommand that writes one file in its own format.
func FileFlags(c *Command) *Output {
	defer c.Section(OutputSection)()
	out := &Output{Plain: true, command: c, files: c.Files, replace: ReplaceFlag(c)}
	c.Flags.StringVar(&out.path, "o", "", "output `file` (default: standard output)")
	return out
}

// Path returns the path of -o.
func (out *Output) Path() string { return cmp.Or(out.path, corpusio.Standard) }

// Is reports whether a corpus will be written in a format.
func (out *Output) Is(format corpusio.Format) bool { return out.format() == format }

func (out *Output) format() corpusio.Format {
	chosen, _ := corpusio.OutputFormat(out.Path(), out.Format) // Check reports the cause
	return chosen
}

// Check stops a subcommand before slow work if its outputs cannot be written, or
// would harm an input that has been declared. Under -replace-input, -o may replace
// one of the replaceable paths.
func (out *Output) Check(replaceable []string, others ...corpusio.Output) (err error) {
	main := corpusio.Output{Path: out.Path()}
	if !out.Plain {
		main, err = out.Output(out.Path())
	}
	_, unclear := errors.AsType[*corpusio.FormatError](err)
	switch {
	case unclear:
		return console.Usagef("%w with -to", err)
	case err != nil:
		return console.Usagef("%w", err)
	case main.Kind == corpusio.SharedFolder && main.Path == corpusio.Standard:
		return console.Usagef("brat is a folder of files: name it with -o")
	}
	if err := out.checkEHRFlags(); err != nil {
		return err
	}
	main.Replaces = replaceable
	return out.replace.Check(main, append(others, corpusio.Output{Path: out.ProvenancePath(out.Path())})...)
}

// Write writes the corpus, and says on standard error what the format could not hold.
func (out *Output) Write(corpus medspan.Corpus) error {
	defer PrintNotes(out.files)
	return adviseOnExisting(out.files.Write(out.Path(), corpus, &out.WriteConfig))
}

func adviseOnExisting(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; nothing was written (-force replaces it)", err)
	}
	return err
}

// Stream gives write the output: standard output, or a file that is saved all or nothing.
func (out *Output) Stream(write func(io.Writer) error) error {
	return out.files.WriteFile(out.Path(), write)
}

// DropsCustom is [corpusio.Format.DropsCustom] of the output's format.
func (out *Output) DropsCustom() bool { return out.format().DropsCustom() }
