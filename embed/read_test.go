package embed

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func floats(values ...float32) string { return string(appendVector(nil, values)) }

func TestFormsOfOneFile(t *testing.T) {
	const clean = "2 3\nniño 1 -0.5 0\ntos 0.25 2 3\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"no header":         clean[4:],
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"byte order mark":   "\ufeff" + clean,
		"UTF-16":            utf16,
		"no last line end":  strings.TrimSpace(clean),
		"spaces and blanks": "\n2 3 \n\nniño  1 -0.5   0 \ntos 0.25 2 3\t\n\n",
		"other numerals":    "2 3\nniño +1. -.5 0e0\ntos 2.5E-01 2.00000000000000000 003\n",
		"a repeated word":   "3 3\nniño 1 -0.5 0\nniño 9 9 9\ntos 0.25 2 3\n",
		"two gzip members":  zipped(clean[:9]) + zipped(clean[9:]),
		"binary":            "2 3\nniño " + floats(1, -0.5, 0) + "tos " + floats(0.25, 2, 3),
		"binary with ends":  "2 3\nniño " + floats(1, -0.5, 0) + "\ntos " + floats(0.25, 2, 3) + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			v, err := Read(t.Context(), iotest.OneByteReader(strings.NewReader(file)), nil)
			fixture.Check(t, err)
			expectSame(t, v, read(t, clean))
		})
	}
}

func TestOnlyTheASCIISpaceSeparates(t *testing.T) {
	words := []string{"a\u2009b", ".\u00a0.", "\u0085", "c\td", "\u2028", "\x01"}
	for _, header := range []string{"", "6 2\n"} {
		if v := read(t, header+strings.Join(words, " 1 2\n")+" 1 2\n"); !slices.Equal(v.words, words) {
			t.Errorf("the words are %q", v.words)
		}
	}
}

func TestContentDecidesTheFormat(t *testing.T) {
	model := content(t, "fasttext.bin")
	fixture.InFolder(t, map[string]string{"words.vec": model})
	v, err := Load(t.Context(), "words.vec", nil)
	fixture.Check(t, err)
	if v.Vector("náusea") == nil {
		t.Error("the n-grams were not read")
	}
}

func TestLimit(t *testing.T) {
	for _, name := range fixtures {
		all := read(t, content(t, name))
		for _, limit := range []int{1, 3, all.Len(), 1000} {
			v, err := Read(t.Context(), strings.NewReader(content(t, name)), &ReadConfig{Limit: limit})
			fixture.Check(t, err)
			last := min(limit, all.Len()) - 1
			if !slices.Equal(v.words, all.words[:last+1]) || !slices.Equal(v.Vector(all.words[last]), all.values.row(last)) ||
				!slices.Equal(v.Vector("tórax"), all.Vector("tórax")) {
				t.Errorf("%s, up to %d: got %q, or other vectors", name, limit, v.words)
			}
		}
	}
	if _, err := Read(t.Context(), strings.NewReader("a 1\n"), &ReadConfig{Limit: -1}); err == nil {
		t.Error("a negative limit passed")
	}
}

// patched sets 32-bit fields of the fastText fixture, by their offsets.
func patched(tb testing.TB, fields map[int]uint32) string {
	file := []byte(content(tb, "fasttext.bin"))
	for offset, value := range fields {
		binary.LittleEndian.PutUint32(file[offset:], value)
	}
	return string(file)
}

func TestFaultsHaveAPositionAndCostLittle(t *testing.T) {
	const version, dimension, model, buckets, entries, words = 4, 8, 36, 40, 64, 68
	size := len(content(t, "fasttext.bin"))
	for _, c := range []struct {
		file, want string
		cause      error
	}{
		{"", "f: invalid word vectors: the file holds no words", ErrFormat},
		{"2 2\na 1 2\nb 1\n", "f:3: invalid word vectors: the word has 1 values, and the file's dimension is 2", ErrFormat},
		{"2 300\né 1 2\nb 1 2\n", "f:2: invalid word vectors: the word has 2 values", ErrFormat},
		{"a 1 2\r\nb 1 2 3\r\n", "f:2: invalid word vectors: the word has 3 values", ErrFormat},
		{"1 2\na 1 x\n", `f:2: invalid word vectors: value 2 is "x"`, ErrFormat},
		{"a 0,5 1\n", `f:1: invalid word vectors: value 1 is "0,5"`, ErrFormat},
		{"a 1 NaN\n", `value 2 is "NaN"`, ErrFormat},
		{"a 1e39 -\n", `value 1 is "1e39"`, ErrFormat},
		{"a\t1 2 3\n", "f:1: invalid word vectors: want a word and its values", ErrFormat},
		{"1 2\na 1 2\nb 1 2\n", "f:3: invalid word vectors: the file goes on after the 1 words", ErrFormat},
		{"2000000000 2\na 1 2\n", "f:3: unexpected EOF after 1 of the 2000000000 words", io.ErrUnexpectedEOF},
		{"1 99999999999999999999\n", "f:1: invalid word vectors: the dimension is", ErrFormat},
		{"1 0\na\n", "f:1: invalid word vectors: the dimension is 0", ErrFormat},
		{"2 3\na 1 2 3\nni\xf1o 1 2 3\n", "f:3: text is not valid UTF-8", medspan.ErrInvalidUTF8},
		{"a 1\n" + strings.Repeat("x", 5<<20), "f:2: invalid word vectors: the line is too long", ErrFormat},
		{"PK\x03\x04", "zip archive", ErrFormat},
		{"\x80\x04\x95", "pickle", ErrFormat},

		{"2000000000 60000\na " + floats(1, 2), "f: byte 19: unexpected EOF after 0 of the 2000000000 words", io.ErrUnexpectedEOF},
		{"1 2000000000\na " + floats(1, 2), "byte 0: invalid word vectors: the dimension is", ErrFormat},
		{"1 2\na " + floats(1, float32(math.NaN())), "byte 10: invalid word vectors: value 2 of a vector is NaN", ErrFormat},
		{"1 2\na " + floats(1, 2, 3), "byte 14: invalid word vectors: the file goes on", ErrFormat},
		{"1 2\n" + strings.Repeat("\x00", 1<<20), "a word is longer", ErrFormat},

		{patched(t, map[int]uint32{version: 13}), "byte 0: invalid word vectors: fastText's format has version 13", ErrFormat},
		{patched(t, map[int]uint32{model: modelClassifier}), "classifier", ErrFormat},
		{patched(t, map[int]uint32{dimension: 1 << 30}), "the dimension is", ErrFormat},
		{patched(t, map[int]uint32{dimension: 5}), "by 4, and the header calls for", ErrFormat},
		{patched(t, map[int]uint32{buckets: 1 << 30}), "by 4, and the header calls for", ErrFormat},
		{patched(t, map[int]uint32{buckets: 1 << 31}), "buckets", ErrFormat},
		{patched(t, map[int]uint32{words: 1 << 30}), "the header counts", ErrFormat},
		{patched(t, map[int]uint32{words: 1 << 30, entries: 1 << 30})[:200], "unexpected EOF", io.ErrUnexpectedEOF},
		{patched(t, map[int]uint32{size - 4: 0x7f800000}), "byte " + strconv.Itoa(size-4) + ": invalid word vectors: value 4 of a vector is +Inf", ErrFormat},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(t.Context(), textio.Named(strings.NewReader(c.file), "f"), nil)
		runtime.ReadMemStats(&after)
		if _, placed := errors.AsType[*medspan.ParseError](err); !placed || !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %s", c.file, err, c.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
			t.Errorf("%.30q: allocated %d bytes", c.file, used)
		}
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	vec := content(t, "fasttext.vec")
	for name, file := range map[string]string{
		"fastText": content(t, "fasttext.bin"), "binary": content(t, "word2vec.bin"), "gzip": zipped(content(t, "glove.txt")),
		"text": vec[:strings.LastIndex(vec, "0.")+1], // a cut inside the very last value leaves a valid file
	} {
		for size := range len(file) {
			if _, err := Read(t.Context(), strings.NewReader(file[:size]), nil); err == nil {
				t.Fatalf("%s: %d of %d bytes were read without an error", name, size, len(file))
			}
		}
	}
}

func TestFailureOfTheReaderIsTheCause(t *testing.T) {
	for _, name := range fixtures {
		// TimeoutReader fails once, and would then go on.
		r := iotest.TimeoutReader(io.MultiReader(strings.NewReader(content(t, name)[:150]), strings.NewReader(content(t, name)[150:])))
		if _, err := Read(t.Context(), r, nil); !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestReadingReportsAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fixture.InFolder(t, map[string]string{"large": strings.Repeat("a 1 2\n", 1e5)})
	var last medspan.Progress
	_, err := Load(ctx, "large", &ReadConfig{Progress: func(p medspan.Progress) {
		last = p
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || last.Done != bufferSize || last.Total != 6e5 {
		t.Errorf("got %v after %+v", err, last)
	}
}

func TestShortDecimalsEqualStrconv(t *testing.T) {
	numbers := rapid.StringMatching(`-?[0-9]{1,9}(\.[0-9]{0,14})?`)
	for seed := range 3000 {
		text := numbers.Example(seed)
		want, _ := strconv.ParseFloat(text, 64)
		var got [1]float32
		if err := parseValues(got[:], []byte(text)); err != nil || math.Float32bits(got[0]) != math.Float32bits(float32(want)) {
			t.Fatalf("%s: got %v, %v", text, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		f.Add(content(f, name))
	}
	f.Fuzz(func(t *testing.T, file string) {
		v, err := Read(t.Context(), strings.NewReader(file), nil)
		if err != nil {
			return
		}
		_, err = v.Neighbors(t.Context(), 2, v.words[0], "ñ")
		fixture.Check(t, err)
		var again strings.Builder
		if v.Write(t.Context(), &again, FastText) == nil {
			expectSame(t, read(t, again.String()), v)
		}
	})
}
