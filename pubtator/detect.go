package pubtator

import (
	"bytes"

	"github.com/medspan/medspan/internal/files/textfile"
)

// Detect reports whether the start of a file, which may be cut anywhere, is
// PubTator: it begins with a title, or has one that is followed by its abstract.
func Detect(sample []byte) bool {
	first, title := true, ""
	for line, err := range textfile.Lines(bytes.NewReader(bytes.ToValidUTF8(sample, nil))) {
		id, section, _ := splitPassage(line.Text)
		switch {
		case err != nil || line.Blank():
			continue
		case section == "t" && first, section == "a" && id == title:
			return true
		case section == "t":
			title = id
		}
		first = false
	}
	return false
}
