package ner

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/tags"
)

// decoderOf returns the decoder of a plain head whose tags are separated by spaces.
func decoderOf(t *testing.T, names string, scheme Scheme) decoder {
	t.Helper()
	set, err := newTagset(strings.Fields(names), settings{Scheme: scheme})
	fixture.Check(t, err)
	return newDecoder(set, nil)
}

// logitsOf reads rows such as "O | B-X:60 I-X:40", in percent. A tag with no number
// has 100, and one that is not named has next to nothing.
func logitsOf(t *testing.T, d decoder, rows string) (logits []float32) {
	t.Helper()
	for text := range strings.SplitSeq(rows, "|") {
		row := slices.Repeat([]float32{-10}, len(d.names))
		for field := range strings.FieldsSeq(text) {
			name, number, _ := strings.Cut(field+":100", ":")
			percent, err := strconv.ParseFloat(strings.TrimSuffix(number, ":100"), 64)
			fixture.Check(t, err)
			row[slices.Index(d.names, name)] = float32(math.Log(percent))
		}
		logits = append(logits, row...)
	}
	return logits
}

func describe(chunks []scoredChunk) string {
	var parts []string
	for _, c := range chunks {
		parts = append(parts, fmt.Sprintf("%d-%d %s %.2f", c.Start, c.End, c.Label, c.score))
	}
	return strings.Join(parts, ", ")
}

func TestViterbiFindsTheBestValidSequence(t *testing.T) {
	for scheme, names := range map[tags.Scheme]string{
		tags.IOB2:  "O B-X I-X B-Y I-Y",
		tags.IOBES: "O B-X I-X E-X S-X B-Y I-Y E-Y S-Y",
		tags.BILOU: "B-X I-X L-X U-X O",
	} {
		d, random := decoderOf(t, names, schemeShown), rand.New(rand.NewPCG(1, 2))
		classes := len(d.names)
		for range 50 {
			rows := make([][]float32, 1+random.IntN(4))
			for i := range rows {
				for range classes {
					rows[i] = append(rows[i], float32(random.NormFloat64()))
				}
			}
			var want []int
			best := math.Inf(-1)
			for code := range int(math.Pow(float64(classes), float64(len(rows)))) {
				var path []int
				var tagged []string
				sum := 0.0
				for _, row := range rows {
					class := code % classes
					path, tagged, sum = append(path, class), append(tagged, d.names[class]), sum+float64(row[class])
					code /= classes
				}
				chunks, _ := tags.Decode(tagged)
				if sum > best && slices.Equal(tags.Encode(chunks, len(tagged), scheme), tagged) {
					best, want = sum, path
				}
			}
			if got := d.scorers[0].Best(rows); !slices.Equal(got, want) {
				t.Fatalf("%v: %v gives %v, want %v", scheme, rows, got, want)
			}
		}
	}
}

func TestEachSchemeIsDecodedAsItsOwn(t *testing.T) {
	const iob, iobes = "O B-X I-X", "O B-X I-X E-X S-X"
	for _, c := range []struct {
		name, tags string
		scheme     Scheme
		rows, want string
	}{
		{"IOB2 mends a missed start", iob, IOB2, "O:50 B-X:40 I-X:10 | O:10 B-X:10 I-X:80", "0-2 X 0.60"},
		{"IOB1 does not", iob, IOB1, "O:50 B-X:40 I-X:10 | O:10 B-X:10 I-X:80", "1-2 X 0.80"},
		{"an unsure tagger shows IOB2", iob, schemeShown, "O:50 B-X:40 I-X:10 | O:10 B-X:10 I-X:80", "0-2 X 0.60"},
		{"a sure start with I shows IOB1", iob, schemeShown, "O | I-X:90 O:10 | I-X | O", "1-3 X 0.95"},
		{"so does an unsure one", iob, schemeShown, "O | I-X:55 O:44.9 B-X:0.1 | O", "1-2 X 0.55"},
		{"a B between mentions is IOB1's too", iob, schemeShown, "I-X | B-X | I-X", "0-1 X 1.00, 1-3 X 1.00"},
		{"one B outweighs a stray I", iob, schemeShown, "B-X | O | I-X:60 O:40", "0-1 X 1.00"},
		{"another label's B shows IOB2", iob + " B-Y I-Y", schemeShown, "O | I-X:50 B-Y:40 O:10", "1-2 Y 0.40"},
		{"a label with no B", iob + " I-Y", schemeShown, "B-X | O | I-Y | I-Y", "0-1 X 1.00, 2-4 Y 1.00"},
		{"a label with no I", iob + " B-Y", schemeShown, "B-Y | B-Y", "0-1 Y 1.00, 1-2 Y 1.00"},
		{"no I at all", "O B-X B-Y", schemeShown, "B-X | B-X | B-Y", "0-2 X 1.00, 2-3 Y 1.00"},
		{"a B on every word", iob, IO, "B-X | B-X | O | B-X", "0-2 X 1.00, 3-4 X 1.00"},
		{"bare labels", "O X Y", schemeShown, "X | X | Y | O", "0-2 X 1.00, 2-3 Y 1.00"},
		{"IOBES ends its mentions", iobes, schemeShown, "B-X | I-X | O:60 E-X:40", "0-3 X 0.80"},
		{"and drops one that it cannot", iobes, schemeShown, "O | B-X:60 O:40 | O", ""},
		{"no S", "O B-X I-X E-X", schemeShown, "B-X | O | E-X | O | B-X | E-X", "0-1 X 1.00, 2-3 X 1.00, 4-6 X 1.00"},
		{"no E", "O B-X I-X S-X", schemeShown, "B-X | I-X | S-X", "0-2 X 1.00, 2-3 X 1.00"},
		{"no I", "O B-X E-X S-X", schemeShown, "B-X | E-X | S-X", "0-2 X 1.00, 2-3 X 1.00"},
		{"no B", "O I-X E-X", schemeShown, "I-X | E-X | I-X | O", "0-2 X 1.00, 2-3 X 1.00"},
	} {
		d := decoderOf(t, c.tags, c.scheme)
		logits := logitsOf(t, d, c.rows)
		if got := describe(d.forText([][]float32{logits}).decode(logits, nil)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAMentionAcrossABreakBecomesTwo(t *testing.T) {
	const iob, iobes = "O B-X I-X", "O B-X I-X E-X S-X"
	for _, c := range []struct {
		tags       string
		scheme     Scheme
		rows, want string
		breaks     []int
	}{
		{iob, IOB2, "B-X | I-X:90 O:10 | I-X", "0-1 X 1.00, 1-3 X 0.95", []int{1}},
		{iob, IOB2, "B-X | I-X:30 B-X:30 O:40", "0-1 X 1.00, 1-2 X 0.60", []int{1}},
		{iob, IOB2, "B-X | I-X:30 O:70", "0-1 X 1.00", []int{1}},
		{iob, IOB2, "B-X | I-X", "0-2 X 1.00", []int{0, 2}},
		{iob, IOB1, "I-X | I-X | I-X", "0-1 X 1.00, 1-3 X 1.00", []int{1, 1}},
		{"O X", schemeShown, "X | X | X", "0-2 X 1.00, 2-3 X 1.00", []int{2}},
		{iobes, schemeShown, "B-X | I-X | E-X", "0-1 X 1.00, 1-2 X 1.00, 2-3 X 1.00", []int{1, 2}},
		{iobes, schemeShown, "B-X | I-X | I-X | E-X", "0-2 X 1.00, 2-4 X 1.00", []int{2}},
	} {
		d := decoderOf(t, c.tags, c.scheme)
		logits := logitsOf(t, d, c.rows)
		before := slices.Clone(logits)
		if got := describe(d.decode(logits, c.breaks)); got != c.want || !slices.Equal(logits, before) {
			t.Errorf("%s at %v: got %q, want %q and the logits unchanged", c.rows, c.breaks, got, c.want)
		}
	}
}

func TestEachChainOfACRFStopsAtABreak(t *testing.T) {
	set, err := newTagset(iob2([]string{"X", "Y"}, CRFPerLabel), settings{Scheme: IOB2, Head: CRFPerLabel})
	fixture.Check(t, err)
	d := newDecoder(set, make([]float32, 2*len(set.barriers)))
	logits := []float32{0, 20, 0, 0, 20, 0, 0, 0, 20, 0, 0, 20}
	if got := describe(d.decode(logits, []int{1})); got != "0-1 X 1.00, 1-2 X 1.00, 0-1 Y 1.00, 1-2 Y 1.00" {
		t.Errorf("got %s", got)
	}
}
