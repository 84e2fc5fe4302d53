package tokenizer

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A normalizer rewrites text. It may reuse the memory of its input.
type normalizer func(text []char) []char

// A normalizerSpec has the fields of every type of normalizer.
type normalizerSpec struct {
	Type string `json:"type"`

	Steps []*normalizerSpec `json:"normalizers"` // Sequence

	Clean        bool  `json:"clean_text"` // BertNormalizer
	SpaceChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // null follows Lowercase
	Lowercase    bool  `json:"lowercase"`

	Pattern patternSpec `json:"pattern"` // Replace
	Content string      `json:"content"`

	Left  bool `json:"strip_left"` // Strip
	Right bool `json:"strip_right"`

	Charsmap []byte `json:"precompiled_charsmap"` // Precompiled
}

func (s *normalizerSpec) build() (normalizer, error) {
	if s == nil {
		return inTurn(), nil
	}
	switch s.Type {
	case "Sequence":
		steps, err := buildAll(s.Steps, (*normalizerSpec).build)
		return inTurn(steps...), err
	case "BertNormalizer":
		return s.bert(), nil
	case "Lowercase":
		return lowercase, nil
	case "StripAccents":
		return without(unicode.M), nil
	case "NFC":
		return inForm(norm.NFC), nil
	case "NFD":
		return inForm(norm.NFD), nil
	case "NFKC":
		return inForm(norm.NFKC), nil
	case "NFKD":
		return inForm(norm.NFKD), nil
	case "Strip":
		return strip(s.Left, s.Right), nil
	case "Replace":
		return newReplace(s.Pattern, s.Content)
	case "Precompiled":
		return newPrecompiled(s.Charsmap)
	}
	return nil, fmt.Errorf("normalizer %q is %w", s.Type, errUnsupported)
}

func (s *normalizerSpec) bert() normalizer {
	var steps []normalizer
	if s.Clean {
		steps = append(steps, clean)
	}
	if s.SpaceChinese {
		steps = append(steps, spaceChinese)
	}
	if valueOr(s.StripAccents, s.Lowercase) {
		steps = append(steps, inForm(norm.NFD), without(unicode.Mn))
	}
	if s.Lowercase {
		steps = append(steps, lowercase)
	}
	return inTurn(steps...)
}

func inTurn(steps ...normalizer) normalizer {
	return func(text []char) []char {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}
}

// clean drops control characters and makes all white space plain.
func clean(text []char) []char {
	out := text[:0]
	for _, c := range text {
		switch {
		case ' ' <= c.r && c.r <= '~':
			out = append(out, c)
		case c.r == '\t', c.r == '\n', c.r == '\r', unicode.Is(unicode.Z, c.r):
			out = append(out, c.as(' '))
		case c.r != utf8.RuneError && !unicode.In(c.r, unicode.Cc, unicode.Cf, unicode.Co):
			out = append(out, c)
		}
	}
	return out
}

// chinese is what the reference takes for Chinese characters. It is not quite
// Unicode's Han script.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1},
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1},
		{Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1},
		{Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

// spaceChinese makes each Chinese character a word.
func spaceChinese(text []char) []char {
	out := make([]char, 0, len(text))
	for _, c := range text {
		if c.r >= utf8.RuneSelf && unicode.Is(chinese, c.r) {
			out = append(out, c.as(' '), c, c.as(' '))
		} else {
			out = append(out, c)
		}
	}
	return out
}

func lowercase(text []char) []char {
	out := make([]char, 0, len(text))
	for _, c := range text {
		out = append(out, c.as(unicode.ToLower(c.r)))
		if c.r == 'İ' { // the one letter whose lower case is two characters
			out = append(out, c.as('\u0307'))
		}
	}
	return out
}

func without(marks *unicode.RangeTable) normalizer {
	return func(text []char) []char {
		return slices.DeleteFunc(text, func(c char) bool { return c.r >= utf8.RuneSelf && unicode.Is(marks, c.r) })
	}
}

func strip(left, right bool) normalizer {
	return func(text []char) []char {
		if left {
			text = text[leading(text, unicode.IsSpace):]
		}
		if right {
			text = text[:len(text)-trailing(text, unicode.IsSpace)]
		}
		return text
	}
}

// inForm applies a Unicode normal form to one letter and its marks at a time.
func inForm(form norm.Form) normalizer {
	return func(text []char) []char {
		out := make([]char, 0, len(text)+len(text)/8)
		for rest := spell(text); rest != ""; {
			if len(rest) > 1 && rest[0]|rest[1] < utf8.RuneSelf {
				out, text, rest = append(out, text[0]), text[1:], rest[1:]
				continue
			}
			segment := rest[:form.NextBoundaryInString(rest, true)]
			old, spelling := text[:utf8.RuneCountInString(segment)], form.String(segment)
			text, rest = text[len(old):], rest[len(segment):]
			if surplus := utf8.RuneCountInString(spelling) - len(old); surplus > 0 && len(old) > 1 {
				old = append(slices.Repeat(old[:1], surplus), old...) // the letter came apart, not its marks
			}
			out = appendRewritten(out, old, spelling)
		}
		return out
	}
}

// appendRewritten appends the new spelling of some chars, and pairs old and new
// in order. Of a shorter spelling, the first takes in the old ones left over. Of
// a longer one, those left over stand for the last old one.
func appendRewritten(out, old []char, spelling string) []char {
	absorbed := max(0, len(old)-utf8.RuneCountInString(spelling))
	for _, r := range spelling {
		out = append(out, old[0].as(r))
		old, absorbed = old[min(1+absorbed, len(old)-1):], 0
	}
	return out
}
