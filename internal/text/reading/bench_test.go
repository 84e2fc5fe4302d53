package reading_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/reading"
	"github.com/medspan/medspan/internal/text/segment"
)

var spellings reading.Spellings

// read does all that an annotator does to a text before it looks at its words.
func read(text string) (items int) {
	t := reading.Read(text, "", nil)
	for part := range t.Parts() {
		view := t.View(part, reading.Options{Cost: func(word string) float64 { return float64(len(word)) }, Recase: &spellings})
		for range segment.EachWord(view.Text) {
			items++
		}
		for range t.Sentences(part) {
			items++
		}
	}
	return items
}

func BenchmarkReading(b *testing.B) {
	paths, err := filepath.Glob(fixture.Data(b, "multicardioner/cardioccc-es/dev") + "/*.txt")
	fixture.Check(b, err)
	var notes, capitals []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		fixture.Check(b, err)
		notes, capitals = append(notes, string(text)), append(capitals, strings.ToUpper(string(text)))
	}
	all := strings.Join(notes, "\n\n")
	for _, c := range []struct {
		name  string
		texts []string
	}{
		{"notes", notes}, {"capitals", capitals}, {"one-text", []string{all}}, {"one-text-x8", []string{strings.Repeat(all, 8)}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(c.texts, ""))))
			for b.Loop() {
				for _, text := range c.texts {
					read(text)
				}
			}
		})
	}
}
