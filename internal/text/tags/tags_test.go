package tags

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/offsets"
)

func TestEncode(t *testing.T) {
	chunks := []Chunk{{0, 3, "X"}, {3, 4, "X"}, {4, 5, "Y-Z"}}
	for scheme, want := range map[Scheme]string{
		IOB1:  "I-X I-X I-X B-X I-Y-Z O",
		IOB2:  "B-X I-X I-X B-X B-Y-Z O",
		IOBES: "B-X I-X E-X S-X S-Y-Z O",
		BILOU: "B-X I-X L-X U-X U-Y-Z O",
	} {
		if got := strings.Join(Encode(chunks, 6, scheme), " "); got != want {
			t.Errorf("%v: got %s, want %s", scheme, got, want)
		}
	}
}

func TestDecodeMalformed(t *testing.T) {
	for _, test := range []struct {
		tags            string
		scheme          Scheme
		lenient, strict []Chunk
	}{
		{"I I", IOB2, []Chunk{{0, 2, ""}}, nil},
		{"B-X I-Y I-Y", IOB2, []Chunk{{0, 1, "X"}, {1, 3, "Y"}}, []Chunk{{0, 1, "X"}}},
		{"B-X I-X O", IOBES, []Chunk{{0, 2, "X"}}, nil},
		{"S-X E-X", IOBES, []Chunk{{0, 1, "X"}, {1, 2, "X"}}, []Chunk{{0, 1, "X"}}},
		{"B-X B-X L-X", BILOU, []Chunk{{0, 1, "X"}, {1, 3, "X"}}, []Chunk{{1, 3, "X"}}},
		{"O B-X I-X", IOB1, []Chunk{{1, 3, "X"}}, []Chunk{{2, 3, "X"}}},
		{"I-X B-X B-Y", IOB1, []Chunk{{0, 1, "X"}, {1, 2, "X"}, {2, 3, "Y"}}, []Chunk{{0, 1, "X"}}},
	} {
		lenient, strict := decodeBoth(t, strings.Fields(test.tags), test.scheme)
		if !slices.Equal(lenient, test.lenient) || !slices.Equal(strict, test.strict) {
			t.Errorf("%s in %v: got %v and %v, want %v and %v", test.tags, test.scheme, lenient, strict, test.lenient, test.strict)
		}
	}
}

func decodeBoth(t *testing.T, tags []string, scheme Scheme) (lenient, strict []Chunk) {
	t.Helper()
	lenient, lenientErr := Decode(tags)
	strict, strictErr := DecodeStrict(tags, scheme)
	if err := errors.Join(lenientErr, strictErr); err != nil {
		t.Fatal(err)
	}
	return lenient, strict
}

func TestInvalidTags(t *testing.T) {
	for _, tag := range []string{"", "PER", "B-", "O-X", "b-X", "X-B"} {
		if _, err := Decode([]string{tag}); !errors.Is(err, ErrInvalidTag) {
			t.Errorf("%q: got %v", tag, err)
		}
	}
	if _, err := DecodeStrict([]string{"U-X"}, IOBES); !errors.Is(err, ErrInvalidTag) {
		t.Errorf("a BILOU tag in IOBES: got %v", err)
	}
}

// The words of "aaa bbb ccc ddd eee".
var words = []offsets.Span{{0, 3}, {4, 7}, {8, 11}, {12, 15}, {16, 19}}

func TestFlatten(t *testing.T) {
	at := func(start, end int, label string) Mention { return Mention{Start: start, End: end, Label: label} }
	gapped := Mention{0, 19, "X", true}
	for _, test := range []struct {
		name     string
		mentions []Mention
		want     []Chunk
		misfits  Misfits
	}{
		{"the longer wins", []Mention{at(4, 7, "Y"), at(0, 11, "X")}, []Chunk{{0, 3, "X"}}, Misfits{Nested: 1}},
		{"the earlier wins", []Mention{at(4, 11, "Y"), at(0, 7, "X")}, []Chunk{{0, 2, "X"}}, Misfits{Crossing: 1}},
		{"the first given wins", []Mention{at(0, 3, "Y"), at(0, 3, "X")}, []Chunk{{0, 1, "Y"}}, Misfits{Nested: 1}},
		{"the exact one wins", []Mention{gapped, at(0, 11, "X")}, []Chunk{{0, 3, "X"}}, Misfits{Nested: 1}},
		{"duplicate", []Mention{at(0, 3, "X"), at(0, 3, "X")}, []Chunk{{0, 1, "X"}}, Misfits{Duplicate: 1}},
		{"discontinuous", []Mention{gapped}, []Chunk{{0, 5, "X"}}, Misfits{Discontinuous: 1}},
		{"inside a word", []Mention{at(1, 5, "X")}, []Chunk{{0, 2, "X"}}, Misfits{Misaligned: 1}},
		{"with its spaces", []Mention{at(3, 8, "X")}, []Chunk{{1, 2, "X"}}, Misfits{Misaligned: 1}},
		{"blank", []Mention{at(3, 4, "X")}, nil, Misfits{Blank: 1}},
	} {
		test.misfits.Mentions = len(test.mentions)
		if got, misfits := Flatten(words, test.mentions); !slices.Equal(got, test.want) || misfits != test.misfits {
			t.Errorf("%s: got %v, %+v; want %v, %+v", test.name, got, misfits, test.want, test.misfits)
		}
	}
}

func TestEveryMentionIsCountedOrSurvivesEveryScheme(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		mentions := make([]Mention, random.IntN(7))
		for i := range mentions {
			start := random.IntN(19)
			mentions[i] = Mention{start, min(19, start+1+random.IntN(8)), []string{"X", "Y"}[random.IntN(2)], random.IntN(9) == 0}
		}
		chunks, l := Flatten(words, mentions)
		if len(chunks)+l.Duplicate+l.Nested+l.Crossing+l.Blank != len(mentions) {
			t.Fatalf("%v: %v and %+v do not add up", mentions, chunks, l)
		}
		for _, scheme := range []Scheme{IOB1, IOB2, IOBES, BILOU} {
			lenient, strict := decodeBoth(t, Encode(chunks, len(words), scheme), scheme)
			if !slices.Equal(lenient, chunks) || !slices.Equal(strict, chunks) {
				t.Fatalf("%v in %v came back as %v and %v", chunks, scheme, lenient, strict)
			}
		}
	}
}
