package corpusio

import (
	"bufio"
	"cmp"
	"io"
	"os"

	"github.com/medspan/medspan/internal/files/save"
)

// recheck checks an output as it is about to be written, since more may have been read or skipped.
func (f *Files) recheck(output Output) (target, error) {
	output.Replaces = f.replacing[output.Path]
	return f.check(output)
}

// accessOf returns the access of a new output. It adds a note if an existing output stays more open.
func (f *Files) accessOf(t target) save.Access {
	access := f.inputs.accessAt(t.resolved)
	if t.info != nil && access.HidesFrom(t.info) {
		f.note("outputs that were there before keep their mode, which lets more users read them than an input's", 1, t.Path)
	}
	return access
}

// WriteFile writes an output that is not a corpus, such as a report, all or nothing.
// It compresses the content if the name ends in .gz.
func (f *Files) WriteFile(path string, write func(io.Writer) error) error {
	t, err := f.recheck(Output{Path: path})
	if err != nil {
		return err
	}
	writeAll := func(w io.Writer) error {
		if err := save.Compressing(path, write)(w); err != nil {
			return err
		}
		// A stream may skip records while it is being written.
		return f.checkNoneSkipped(t)
	}
	if !t.isStream() {
		return f.accessOf(t).File(path, writeAll)
	}
	file := os.Stdout
	if path != Standard {
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		defer file.Close()
	}
	buffered := bufio.NewWriter(file)
	return cmp.Or(writeAll(buffered), buffered.Flush())
}

// SaveFolder replaces a folder whole with what save writes, as a tagger's Save
// does. check is the function that tells whether dir holds other files, such as
// transformer.CheckFolder. If only the last step fails, the result is kept, and
// the error says where.
func (f *Files) SaveFolder(dir string, save, check func(dir string) error) error {
	t, _ := locate(Output{Path: dir, Kind: WholeFolder}) // an error comes again, once the result is safe
	return f.accessOf(t).Dir(dir, save, func(dir string) error {
		_, err := f.recheck(t.Output)
		if err == nil && check != nil {
			err = check(dir)
		}
		return err
	})
}

// MakeFolder makes a folder for a job's working files, and its parents.
func (f *Files) MakeFolder(dir string) error {
	t, err := locate(Output{Path: dir, Kind: SharedFolder})
	if err != nil {
		return err
	}
	return f.inputs.accessAt(t.resolved).MkdirAll(t.resolved)
}
