package language

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// listFiles are the files that a language's folder may hold.
var listFiles = []*listFile{
	headingsFile, abbreviationsFile, wordsFile, rolesFile, accentsFile, meaningFile, synonymsFile, cluesFile,
	shortFormsFile, homographsFile, coordinationFile, cuesFile, matchingFile,
}

// folders holds the entries of each language, by file name.
type folders map[string]map[string][]entry

// onlyClues reports whether a language is there only so as not to be taken for another.
func (f folders) onlyClues(code string) bool {
	_, hasClues := f[code][cluesFile.name]
	return hasClues && len(f[code]) == 1
}

// read adds the lists in a folder of languages.
func (f folders) read(data fs.FS) error {
	names, err := dataNames(data, ".")
	if err != nil {
		return fmt.Errorf("reading the folder of language data: %w", err)
	}
	if len(names) == 0 {
		return &FileError{File: ".", Err: errors.New("the folder holds no language data: put each file in its language's folder, as in es/headings.txt")}
	}
	for _, name := range names {
		if err := f.readLanguage(data, name); err != nil {
			return err
		}
	}
	return nil
}

func (f folders) readLanguage(data fs.FS, folder string) error {
	info, err := fs.Stat(data, folder)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return &FileError{File: folder, Err: errors.New("the file is in no language's folder: put it in one, as in es/headings.txt, and name the folder that holds es")}
	}
	code := BaseCode(folder)
	if code == "" {
		return &FileError{File: folder, Err: errors.New("the folder's name is no language's code: name it as in es/headings.txt, and give the folder that holds es")}
	}
	if strings.ContainsAny(folder, "-_.") {
		return &FileError{File: folder, Err: fmt.Errorf("one folder serves all the regions of a language: name it %s", code)}
	}
	names, err := dataNames(data, folder)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return &FileError{File: folder, Err: fmt.Errorf("the folder holds no data: remove it, or add one of %s", fileNames())}
	}
	if f[code] == nil {
		f[code] = map[string][]entry{}
	}
	for _, name := range names {
		i := slices.IndexFunc(listFiles, func(file *listFile) bool { return strings.EqualFold(file.name, name) })
		if i < 0 {
			return &FileError{File: path.Join(folder, name), Err: fmt.Errorf("unknown file: move it away, or name it one of %s", fileNames())}
		}
		file := listFiles[i]
		f[code][file.name], err = file.read(data, path.Join(folder, name), f[code][file.name])
		if err != nil {
			return err
		}
	}
	return nil
}

// dataNames lists a folder, less what systems, editors and repositories leave in one.
func dataNames(data fs.FS, folder string) ([]string, error) {
	entries, err := fs.ReadDir(data, folder)
	var names []string
	for _, e := range entries {
		if !isClutter(strings.ToLower(e.Name())) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

func isClutter(name string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.ContainsFunc([]string{".", "~", "#", "readme", "license", "__macosx", "thumbs.db", "desktop.ini"}, hasPrefix) ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".bak")
}

func fileNames() string {
	var names []string
	for _, file := range listFiles {
		names = append(names, file.name)
	}
	return strings.Join(names, ", ")
}
