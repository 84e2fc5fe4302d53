package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/files/console"
)

// Replace is the flag -replace-input.
type Replace struct {
	files   *corpusio.Files
	allowed bool
}

// ReplaceFlag registers -replace-input.
func ReplaceFlag(c *Command) *Replace {
	defer c.Section(OutputSection)()
	r := &Replace{files: c.Files}
	c.Flags.BoolVar(&r.allowed, "replace-input", false, "let -o take the place of the input that it is made from, unless a record is skipped")
	return r
}

// Check checks all of a subcommand's outputs. Without the flag, main replaces nothing.
func (r *Replace) Check(main corpusio.Output, others ...corpusio.Output) error {
	check := func(main corpusio.Output) error { return r.files.Check(append([]corpusio.Output{main}, others...)...) }
	if r.allowed {
		return asUsageError(check(main))
	}
	err := check(corpusio.Output{Path: main.Path, Kind: main.Kind})
	if errors.Is(err, corpusio.ErrIsInput) && check(main) == nil {
		return console.Usagef("%w, or give -replace-input if what it holds now may be lost", err)
	}
	return asUsageError(err)
}

// CheckTraining checks the outputs of a run that starts from model, is saved in
// dir, and writes a checkpoint and other files. Any of those files may be "".
func (r *Replace) CheckTraining(model, dir, checkpoint string, paths ...string) error {
	main := corpusio.Output{Path: dir, Kind: corpusio.WholeFolder, Replaces: []string{model}}
	from, _ := os.Stat(model)
	to, _ := os.Stat(dir)
	if checkpoint != "" && os.SameFile(from, to) {
		return console.Usagef("an interrupted run would replace %s, from which it has to go on: save in another folder", model)
	}
	var others []corpusio.Output
	for _, path := range append(paths, checkpoint) {
		others = append(others, corpusio.Output{Path: path})
	}
	if err := cmp.Or(r.files.AddModels(model), r.Check(main, others...)); err != nil {
		return err
	}
	for _, other := range others { // the library would make a missing folder private, and it may be the model's too
		if err := r.files.MakeFolder(filepath.Dir(other.Path)); err != nil {
			return err
		}
	}
	return nil
}

func asUsageError(err error) error {
	if err == nil {
		return nil
	}
	return console.Usagef("%w", err)
}
