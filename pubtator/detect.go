package pubtator

import (
	"bytes"

	"github.com/medspan/medspan/internal/textio"
)

// Detect reports whether the start of a file, which may be cut anywhere, is
// PubTator: its first line is a title.
func Detect(sample []byte) bool {
	for line, err := range textio.Lines(bytes.NewReader(bytes.ToValidUTF8(sample, nil))) {
		if err != nil || !line.Blank() {
			_, section, _ := splitPassage(line.Text)
			return section == "t"
		}
	}
	return false
}
