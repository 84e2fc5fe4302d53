package corpusio

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/hf/hub"
)

// ErrIsInput is the cause of errors about an output that would replace an input,
// or be read as one.
var ErrIsInput = errors.New("write elsewhere")

// An Output is a path that a job writes.
type Output struct {
	// Path may be [Standard]. An output with an empty one is passed over.
	Path string
	Kind Kind
	// Replaces lists the inputs that the output may take the place of, by the
	// paths that they were given as. It is refused all the same if a record is skipped.
	Replaces []string
}

// A Kind says how much an [Output] takes up.
type Kind int

const (
	// File is one file.
	File Kind = iota
	// SharedFolder gains files, as a brat folder does, and keeps its others.
	SharedFolder
	// WholeFolder is replaced with all that it holds, as a model's is.
	WholeFolder
)

// Check returns an error if an output cannot be written, or would harm an input
// or another of the outputs. It writes nothing. The methods that write check
// again, and know from here what they may replace.
func (f *Files) Check(outputs ...Output) error {
	var targets []target
	for _, output := range outputs {
		if output.Path == "" {
			continue
		}
		t, err := f.check(output)
		if err != nil {
			return err
		}
		for _, other := range targets {
			if t.takes(other) || other.takes(t) {
				return fmt.Errorf("%s clashes with another output, %s: give the two outputs places of their own", t.name(), other.name())
			}
		}
		targets = append(targets, t)
	}
	if f.replacing == nil {
		f.replacing = map[string][]string{}
	}
	for _, t := range targets {
		f.replacing[t.Path] = t.Replaces
	}
	return nil
}

// A target is an output that has been found.
type target struct {
	Output
	real string      // "" for standard output
	info fs.FileInfo // nil if nothing is there
	// replaced has the files of those of Replaces whose place it takes. It is nil if there is none.
	replaced fileSet
}

// isDevice is true of a terminal or a pipe too. Writing to one can harm no input.
func (t target) isDevice() bool {
	return t.info != nil && !t.info.IsDir() && !t.info.Mode().IsRegular()
}

// isStream is true of what is written to, and not replaced.
func (t target) isStream() bool { return t.Path == Standard || save.IsStream(t.Path) }

func (f *Files) check(output Output) (t target, err error) {
	if t, err = locate(output); err != nil || t.isDevice() {
		return t, err
	}
	reached, err := t.reachedFiles()
	if err != nil {
		return t, err
	}
	for _, in := range f.inputs.all {
		switch harm := t.harmTo(in, reached); {
		case harm == "":
		case !slices.Contains(t.Replaces, in.path) || !t.standsFor(in):
			return t, fmt.Errorf("%s %s: %w", t.name(), harm, ErrIsInput)
		default:
			t.replaced = t.replaced.with(in.files)
		}
	}
	return t, cmp.Or(f.checkNoneSkipped(t), t.checkWritable())
}

func (f *Files) checkNoneSkipped(t target) error {
	if t.replaced != nil && f.skipped > 0 {
		return fmt.Errorf("%s is not replaced, since the records that were skipped would be lost: write elsewhere", t.Path)
	}
	return nil
}

func locate(output Output) (t target, err error) {
	t.Output = output
	if t.Path == Standard {
		if t.Kind != File {
			return t, errors.New("a folder of files cannot go to standard output: name it")
		}
		t.info, _ = os.Stdout.Stat() // if it is closed, writing says so
		return t, nil
	}
	if t.real, err = save.Resolve(t.Path); err != nil {
		return t, err
	}
	t.info, err = os.Stat(t.Path)
	if errors.Is(err, fs.ErrNotExist) { // a path through a missing folder may lead back to a file
		t.info, err = os.Stat(t.real)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return t, nil
	case err != nil:
		return t, err
	case t.Kind == File && t.info.IsDir():
		return t, fmt.Errorf("%s is a folder: name a file", t.Path)
	case t.Kind != File && !t.info.IsDir():
		return t, fmt.Errorf("%s is a file, and this output needs a folder", t.Path)
	}
	return t, nil
}

func (t target) name() string {
	if t.Path == Standard {
		return "standard output"
	}
	return t.Path
}

func (t target) checkWritable() error {
	switch {
	case t.isStream():
		return nil
	case t.Kind == SharedFolder && t.info != nil:
		return save.Writable(t.real)
	}
	return cmp.Or(checkExtension(t.Path), save.Writable(filepath.Dir(t.real)))
}

// A fileSet finds a file under any of its names. Sizes and times narrow the search.
type fileSet map[[2]int64][]fs.FileInfo

func fileKey(info fs.FileInfo) [2]int64 { return [2]int64{info.Size(), info.ModTime().UnixNano()} }

func (s fileSet) add(info fs.FileInfo) { s[fileKey(info)] = append(s[fileKey(info)], info) }

func (s fileSet) with(files []inputFile) fileSet {
	if s == nil {
		s = fileSet{}
	}
	for _, file := range files {
		s.add(file.info)
	}
	return s
}

func (s fileSet) has(info fs.FileInfo) bool {
	return slices.ContainsFunc(s[fileKey(info)], func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}

// reached is what is already there for an output to change.
type reached struct {
	files fileSet
	// places are the real paths that it writes at: its own, and those of the links in a brat folder.
	places []target
}

func (t target) reachedFiles() (reached, error) {
	r := reached{fileSet{}, []target{t}}
	if t.Kind != SharedFolder || t.info == nil {
		return r, nil
	}
	err := walk(t.real, func(path string, entry fs.DirEntry) {
		info, _ := os.Stat(path) // a link may lead nowhere yet
		if info != nil && isDocumentFile(path) {
			r.files.add(info)
		}
		if entry.Type()&fs.ModeSymlink == 0 {
			return
		}
		link := target{Output: Output{Path: path, Kind: SharedFolder}, info: info}
		if isDocumentFile(path) {
			link.Kind = File
		}
		link.real, _ = save.Resolve(path)
		if link.real != "" && (link.Kind == File || info != nil && info.IsDir()) {
			r.places = append(r.places, link)
		}
	})
	return r, err
}

// harmTo says what the output would do to an input, or "".
func (t target) harmTo(in *input, r reached) string {
	if t.info != nil && os.SameFile(t.info, in.info) {
		return "is an input"
	}
	for _, file := range in.files {
		switch {
		case t.Kind == File && t.info != nil && os.SameFile(t.info, file.info):
			return fmt.Sprintf("is an input, as part of %s", in.path)
		case t.Kind == SharedFolder && r.files.has(file.info):
			return fmt.Sprintf("holds %s, which is an input", file.path)
		case t.Kind == WholeFolder && t.info != nil && liesIn(t.info, file.path):
			return fmt.Sprintf("is replaced whole, and holds %s, which is an input", file.path)
		}
	}
	for _, place := range r.places {
		if place.wouldBeReadWith(in) {
			return fmt.Sprintf("would lie among the files of %s, which is an input", in.path)
		}
	}
	return ""
}

// wouldBeReadWith reports whether a later run would take the output for a part of the input.
func (t target) wouldBeReadWith(in *input) bool {
	if t.real == "" || in.real == "" {
		return false
	}
	if !in.info.IsDir() {
		if t.Kind != File || !isDocumentFile(t.real) || !isDocumentFile(in.path) || !strings.EqualFold(stem(t.real), stem(in.path)) {
			return false
		}
		dir, _ := filepath.Split(in.path)
		folder, _ := os.Stat(dir + ".")
		name, inside := pathWithin(folder, t.real)
		return inside && !strings.Contains(name, "/")
	}
	name, inside := pathWithin(in.info, t.real)
	switch {
	case !inside:
		return t.Kind == SharedFolder && t.info != nil && !in.isModel && liesIn(t.info, in.path)
	case in.isModel:
		return t.Kind == File && hub.IsModelFile(name)
	}
	return (t.Kind != File || isDocumentFile(name)) && !slices.ContainsFunc(strings.Split(name, "/"), isHidden)
}

// standsFor reports whether the output is in an input's very place, and not in a part of it.
func (t target) standsFor(in *input) bool {
	if t.info == nil || t.isStream() {
		return false
	}
	if t.Kind == SharedFolder && isDocumentFile(in.path) {
		dir, _ := filepath.Split(in.path)
		folder, _ := os.Stat(dir + ".")
		return os.SameFile(t.info, folder)
	}
	return os.SameFile(t.info, in.info)
}

// takes reports whether writing the output could replace another.
func (t target) takes(other target) bool {
	switch {
	case t.isDevice():
		return false
	case t.info != nil && other.info != nil && os.SameFile(t.info, other.info):
		return true
	case t.real == "" || other.real == "":
		return false
	case t.Kind == SharedFolder && other.Kind == File && t.real != other.real:
		return holds(t.real, other.real) && isDocumentFile(other.real)
	}
	return holds(t.real, other.real)
}

// liesIn reports whether a path leads to a folder or below it.
func liesIn(folder fs.FileInfo, path string) bool {
	real, err := save.Resolve(path)
	_, inside := pathWithin(folder, real)
	return err == nil && inside
}

// pathWithin returns a real path from a folder on, with slashes. It knows the
// folder by its identity, since a file system may ignore case or mount it twice.
func pathWithin(folder fs.FileInfo, real string) (name string, inside bool) {
	for dir := real; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, folder) {
			return strings.TrimPrefix(filepath.ToSlash(real[len(dir):]), "/"), true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}
