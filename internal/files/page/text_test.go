package page

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/offsets"
)

// sketch shortens the HTML to brackets, each with its classes.
func sketch(text string, marks ...Mark) string {
	html := regexp.MustCompile(`<mark class="([^"]*)"[^>]*>`).ReplaceAllString(string(Text(text, marks)), "[$1:")
	return strings.NewReplacer("[:", "[", `<span class="tag">`, "=", "</span>", "", "</mark>", "]").Replace(html)
}

func mark(label string, fragments ...offsets.Span) Mark {
	return Mark{Label: label, Fragments: fragments}
}

func at(start, end int) offsets.Span { return offsets.Span{Start: start, End: end} }

func TestText(t *testing.T) {
	for want, marks := range map[string][]Mark{
		"a b c":                            nil,
		"[[a=X] b=Y] c":                    {mark("X", at(0, 1)), mark("Y", at(0, 3))},
		"[a =X][b=Y] c":                    {mark("X", at(0, 2)), mark("Y", at(2, 3))},
		"[a [cut:b]=X][resumed: c=Y]":      {mark("X", at(0, 3)), mark("Y", at(2, 5))},
		"[a=X 1/2] b [c=X 2/2]":            {mark("X", at(0, 1), at(4, 5))},
		"a b [outlined:c= <code>7</code>]": {{Fragments: []offsets.Span{{4, 5}}, Concepts: []Concept{{Code: "7"}}, Outlined: true}},
	} {
		if got := sketch("a b c", marks...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// readBack parses the HTML, and returns the text outside the tags and, by title,
// the text inside each mark.
func readBack(t *testing.T, html string) (text string, inside map[string]string) {
	t.Helper()
	inside = map[string]string{}
	var open []string // titles, and "" for a tag
	for decoder := xml.NewDecoder(strings.NewReader(html)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, inside
		} else if err != nil {
			t.Fatalf("%v in %s", err, html)
		}
		switch token := token.(type) {
		case xml.StartElement:
			title := ""
			if token.Name.Local == "mark" {
				title = token.Attr[len(token.Attr)-1].Value
			}
			open = append(open, title)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if !slices.Contains(open, "") {
				text += string(token)
				for _, title := range open {
					inside[title] += string(token)
				}
			}
		}
	}
}

func TestEveryMarkHoldsExactlyItsText(t *testing.T) {
	const text = `ab<i>"cd"&amp;ef`
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var marks []Mark
		want := map[string]string{}
		for i := range random.IntN(7) {
			start := random.IntN(len(text))
			span := offsets.Span{Start: start, End: start + 1 + random.IntN(len(text)-start)}
			title := fmt.Sprint(`"><`, i)
			marks = append(marks, Mark{Fragments: []offsets.Span{span}, Label: "<", Concepts: []Concept{{Code: "&"}}, Title: title})
			want[title] = text[span.Start:span.End]
		}
		if gotText, got := readBack(t, string(Text(text, marks))); gotText != text || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %q with marks %q, want %q", seed, gotText, got, want)
		}
	}
}
