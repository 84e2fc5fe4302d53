package corpusio

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/files/standoff"
	"github.com/medspan/medspan/internal/hf/hub"
)

// A footprint is the existing files and places that writing an output can change.
type footprint struct {
	files fileSet
	// places are the resolved paths that it writes at: its own, and those of the links in a brat folder.
	places []target
}

func (t target) footprint() (footprint, error) {
	r := footprint{fileSet{}, []target{t}}
	if t.Kind != SharedFolder || t.info == nil {
		return r, nil
	}
	err := walk(t.resolved, func(path string, entry fs.DirEntry) {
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
		link.resolved, _ = save.Resolve(path)
		if link.resolved != "" && (link.Kind == File || info != nil && info.IsDir()) {
			r.places = append(r.places, link)
		}
	})
	return r, err
}

// conflictWith says what the output would do to an input, or "".
func (t target) conflictWith(in *input, r footprint) string {
	if t.info != nil && os.SameFile(t.info, in.info) {
		return "is an input"
	}
	for _, file := range in.files {
		switch {
		case t.Kind == File && t.info != nil && os.SameFile(t.info, file.info):
			return fmt.Sprintf("is an input, as part of %s", in.path)
		case t.Kind == SharedFolder && r.files.has(file.info):
			return fmt.Sprintf("holds %s, which is an input", file.path)
		case t.Kind == WholeFolder && t.info != nil && isInside(t.info, file.path):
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
	if t.resolved == "" || in.resolved == "" {
		return false
	}
	if !in.info.IsDir() {
		if t.Kind != File || !isDocumentFile(t.resolved) || !isDocumentFile(in.path) || !strings.EqualFold(stem(t.resolved), stem(in.path)) {
			return false
		}
		dir, _ := filepath.Split(in.path)
		folder, _ := os.Stat(dir + ".")
		name, inside := pathWithin(folder, t.resolved)
		return inside && !strings.Contains(name, "/")
	}
	name, inside := pathWithin(in.info, t.resolved)
	switch {
	case !inside:
		return t.Kind == SharedFolder && t.info != nil && !in.isModel && isInside(t.info, in.path)
	case in.isModel:
		return t.Kind == File && hub.IsModelFile(name)
	}
	return (t.Kind != File || isDocumentFile(name)) && !slices.ContainsFunc(strings.Split(name, "/"), standoff.IsHidden)
}

// isSamePlaceAs reports whether the output is the input itself, and not a part of it.
func (t target) isSamePlaceAs(in *input) bool {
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

// overlaps reports whether writing the output could replace another.
func (t target) overlaps(other target) bool {
	switch {
	case t.isDevice():
		return false
	case t.info != nil && other.info != nil && os.SameFile(t.info, other.info):
		return true
	case t.resolved == "" || other.resolved == "":
		return false
	case t.Kind == SharedFolder && other.Kind == File && t.resolved != other.resolved:
		return holds(t.resolved, other.resolved) && isDocumentFile(other.resolved)
	}
	return holds(t.resolved, other.resolved)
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
