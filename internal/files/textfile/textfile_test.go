package textfile_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestLinesOfSavedForms(t *testing.T) {
	long := strings.Repeat("ñ", 100_000)
	for name, file := range corpustest.SavedForms("año 😷\n\n" + long + "\n") {
		t.Run(name, func(t *testing.T) {
			var texts []string
			var numbers []int
			for line, err := range textfile.Lines(strings.NewReader(file)) {
				fixture.Check(t, err)
				if !line.Blank() {
					texts, numbers = append(texts, line.Text), append(numbers, line.Number)
				}
			}
			corpustest.Equal(t, texts, []string{"año 😷", long})
			corpustest.Equal(t, numbers[1]-numbers[0], 2)
		})
	}
}

func TestReadAllKeepsLineEnds(t *testing.T) {
	text, err := textfile.ReadAll(iotest.OneByteReader(strings.NewReader("\ufeffaño\r\n\ufffd\r")))
	fixture.Check(t, err)
	corpustest.Equal(t, text, "año\r\n\ufffd\r")
}

func TestOtherEncodingsAreRefusedAtTheirLine(t *testing.T) {
	for _, file := range []string{"tos\nn\xe1usea\n", "\ufefftos\nn\xe1usea\n", "tos\ncut \xc3"} {
		_, wholeErr := textfile.ReadAll(strings.NewReader(file))
		var linesErr error
		for _, err := range textfile.Lines(strings.NewReader(file)) {
			linesErr = err
		}
		for _, err := range []error{wholeErr, linesErr} {
			corpustest.ErrorAt(t, err, 2, "convert this file to UTF-8")
			if !errors.Is(err, medspan.ErrInvalidUTF8) {
				t.Errorf("%q: %v does not wrap ErrInvalidUTF8", file, err)
			}
		}
	}
}

func TestErrorsAreParseErrors(t *testing.T) {
	const file = "tos\nn\xe1usea\n"
	open := func() io.Reader { return textio.Named(strings.NewReader(file), "a.txt") }
	_, whole := textfile.ReadAll(open())
	_, blocks := textfile.Blocks(open(), 100)()
	_, jsonl := medspan.ReadJSONL(textio.Named(strings.NewReader("\n\xe1"), "a.txt"), nil)
	_, history := medspan.ReadHistory(open())
	rejected := textfile.Line{File: "a.txt", Number: 2}.Reject(medspan.ErrInvalidUTF8, nil)
	for _, err := range []error{whole, blocks, jsonl, history, rejected} {
		if fmt.Sprintf("%T", err) != "*medspan.ParseError" || !strings.HasPrefix(err.Error(), "a.txt:2: text is not") || !errors.Is(err, medspan.ErrInvalidUTF8) {
			t.Errorf("got %T: %[1]v", err)
		}
	}
}

func TestLineEnds(t *testing.T) {
	for file, want := range map[string][]string{
		"a\nb": {"a", "b"}, "a\r\n\r\nb\r\n": {"a", "", "b"}, "a\r\rb\r": {"a", "", "b"}, "a\r\r\nb\r\r": {"a", "b"}, "\n\ra": {"", "", "a"}, "": nil,
	} {
		for _, r := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
			var got []string
			for line, err := range textfile.Lines(r) {
				fixture.Check(t, err)
				got = append(got, line.Text)
			}
			corpustest.Equal(t, got, want)
		}
	}
}

func TestLenientLinesGoOnAfterABadLine(t *testing.T) {
	defer limit.Line.Set(limit.Line.Set(5000))
	for _, end := range []string{"\n", "\r\n", "\r"} {
		var skipped, kept []int
		file := strings.Join([]string{strings.Repeat("a", 5000), strings.Repeat("a", 5001), "n\xe1usea", "b", strings.Repeat("a", 50_000), "c", strings.Repeat("a", 9000)}, end)
		for line, err := range textfile.LenientLines(strings.NewReader(file), corpustest.SkippedLines(t, &skipped)) {
			fixture.Check(t, err)
			kept = append(kept, line.Number, len(line.Text))
		}
		corpustest.Equal(t, skipped, []int{2, 3, 5, 7})
		corpustest.Equal(t, kept, []int{1, 5000, 4, 1, 6, 1})
	}
}
