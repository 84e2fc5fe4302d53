package offsets

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func FuzzIndex(f *testing.F) {
	for _, text := range []string{"", "tos", "náusea y tos", "😷\r\n癌e\u0301", "a\xffñ\xc3"} {
		f.Add(text)
		f.Add(strings.Repeat(text, stride))
	}
	f.Fuzz(func(t *testing.T, text string) {
		index, points := New(text), 0
		for offset := range text + "." {
			if back, ok := index.Bytes(points); index.Points(offset) != points || back != offset || !ok {
				t.Fatalf("byte %d is point %d: got point %d and byte %d, %v", offset, points, index.Points(offset), back, ok)
			}
			points++
		}
		for _, outside := range []int{-1, points} {
			if _, ok := index.Bytes(outside); ok {
				t.Errorf("point %d was found", outside)
			}
		}
	})
}

func claim(start, end int, quote string) Claim { return Claim{[]Span{{start, end}}, quote} }

func TestLocate(t *testing.T) {
	for _, test := range []struct {
		name, text string
		claim      Claim
		want       Span
	}{
		{"code points", "náusea y tos", claim(9, 12, "tos"), Span{10, 13}},
		{"no quote", "náusea y tos", claim(9, 12, ""), Span{10, 13}},
		{"CRLF as two", "Tos.\r\nFiebre", claim(6, 12, "Fiebre"), Span{6, 12}},
		{"CRLF as one", "Tos.\r\nFiebre", claim(5, 11, "Fiebre"), Span{6, 12}},
		{"UTF-16", "😷 tos", claim(3, 6, "tos"), Span{5, 8}},
		{"UTF-16 and CRLF as one", "😷😷\r\ntos", claim(5, 8, "tos"), Span{10, 13}},
		{"line break quoted as a space", "dolor\r\nleve", claim(0, 11, "dolor leve"), Span{0, 11}},
		{"quote in NFC", "na\u0301usea", claim(0, 7, "náusea"), Span{0, 8}},
	} {
		got, err := NewLocator(test.text, []Claim{test.claim}).Locate(test.claim)
		if err != nil || !slices.Equal(got, []Span{test.want}) {
			t.Errorf("%s: got %v, %v; want %v", test.name, got, err, test.want)
		}
	}
}

func TestLocateRefuses(t *testing.T) {
	for _, test := range []struct {
		text  string
		claim Claim
		want  error
		says  string
	}{
		{"tos seca", claim(1, 4, "tos"), ErrTextMismatch, `"tos" is not at 1-4`},
		{"náusea y tos", claim(10, 13, "tos"), ErrTextMismatch, "count bytes"},
		{"Tos.\nFiebre", claim(6, 12, "Fiebre"), ErrTextMismatch, "count CRLF"},
		{"tos", claim(0, 9, "tos"), ErrInvalidSpan, "outside a text of 3"},
		{"tos", claim(1, 1, ""), ErrInvalidSpan, "empty"},
		{"tos", claim(2, 1, ""), ErrInvalidSpan, "2-1"},
		{"tos", claim(-1, 2, ""), ErrInvalidSpan, "-1-2"},
		{"tos", Claim{}, ErrInvalidSpan, "empty"},
	} {
		_, err := NewLocator(test.text, []Claim{test.claim}).Locate(test.claim)
		if !errors.Is(err, test.want) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%v in %q: got %v, want %v with %q", test.claim, test.text, err, test.want, test.says)
		}
	}
}

func TestAmbiguousClaimFollowsTheOthers(t *testing.T) {
	const text = "x\r\n\r\nT T fiebre"
	second := claim(5, 6, "T") // in code points, the first T
	got, err := NewLocator(text, []Claim{second, claim(7, 13, "fiebre")}).Locate(second)
	if err != nil || !slices.Equal(got, []Span{{7, 8}}) {
		t.Errorf("got %v, %v; want the second T", got, err)
	}
}

func TestOffsetsMayCountABOM(t *testing.T) {
	shifted := claim(1, 4, "tos")
	got, err := NewLocatorAfterBOM("tos seca", []Claim{shifted}).Locate(shifted)
	if err != nil || !slices.Equal(got, []Span{{0, 3}}) {
		t.Errorf("got %v, %v", got, err)
	}
}
