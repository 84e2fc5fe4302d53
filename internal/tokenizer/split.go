package tokenizer

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A splitter is a pre-tokenizer: it cuts text into the words that the model
// takes one by one. Neither text nor any word is empty. Yield may alter a word,
// and must not keep it.
type splitter func(text []char, yield func(word []char))

// A splitterSpec has the fields of every type of pre-tokenizer.
type splitterSpec struct {
	Type string `json:"type"`

	Steps []*splitterSpec `json:"pretokenizers"` // Sequence

	AddPrefixSpace *bool `json:"add_prefix_space"` // ByteLevel, and Metaspace in old files
	UseRegex       *bool `json:"use_regex"`        // ByteLevel

	Replacement   string `json:"replacement"` // Metaspace
	PrependScheme string `json:"prepend_scheme"`
	Split         *bool  `json:"split"`
}

func (s *splitterSpec) build() (splitter, error) {
	if s == nil {
		return keepWhole, nil
	}
	switch s.Type {
	case "Sequence":
		steps, err := buildAll(s.Steps, (*splitterSpec).build)
		return nest(steps), err
	case "WhitespaceSplit":
		return betweenSpaces(func(_, _ rune) bool { return true }), nil
	case "Whitespace":
		return betweenSpaces(func(a, b rune) bool { return isWordChar(a) == isWordChar(b) }), nil
	case "BertPreTokenizer":
		return betweenSpaces(func(a, b rune) bool { return !isPunctuation(a) && !isPunctuation(b) }), nil
	case "Metaspace":
		return s.metaspace()
	case "ByteLevel":
		return byteLevel(valueOr(s.AddPrefixSpace, true), valueOr(s.UseRegex, true)), nil
	}
	return nil, fmt.Errorf("pre_tokenizer %q is %w", s.Type, errUnsupported)
}

func keepWhole(text []char, yield func([]char)) { yield(text) }

// nest lets each splitter cut up the words of the one before it.
func nest(steps []splitter) splitter {
	switch len(steps) {
	case 0:
		return keepWhole
	case 1:
		return steps[0]
	}
	outer, inner := steps[0], nest(steps[1:])
	return func(text []char, yield func([]char)) {
		outer(text, func(word []char) { inner(word, yield) })
	}
}

// betweenSpaces drops white space, and also cuts between neighbours that do not
// belong together.
func betweenSpaces(together func(a, b rune) bool) splitter {
	return func(text []char, yield func([]char)) {
		for {
			if text = text[leading(text, unicode.IsSpace):]; len(text) == 0 {
				return
			}
			n := 1
			for n < len(text) && !unicode.IsSpace(text[n].r) && together(text[n-1].r, text[n].r) {
				n++
			}
			yield(text[:n])
			text = text[n:]
		}
	}
}

// isPunctuation is BERT's test, which also counts ASCII symbols such as + and $.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// isWordChar is \w as Unicode defines it.
func isWordChar(r rune) bool {
	return unicode.IsLetter(r) ||
		unicode.In(r, unicode.Nd, unicode.Nl, unicode.M, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// metaspace writes spaces as a visible mark, with which each word then begins.
func (s *splitterSpec) metaspace() (splitter, error) {
	if utf8.RuneCountInString(s.Replacement) != 1 {
		return nil, fmt.Errorf("the Metaspace replacement %q is not one character", s.Replacement)
	}
	mark, _ := utf8.DecodeRuneInString(s.Replacement)
	scheme, cut := s.PrependScheme, valueOr(s.Split, true)
	switch {
	case !valueOr(s.AddPrefixSpace, true):
		scheme = "never"
	case scheme == "":
		scheme = "always"
	case !slices.Contains([]string{"always", "first", "never"}, scheme):
		return nil, fmt.Errorf("the Metaspace prepend_scheme %q is %w", scheme, errUnsupported)
	}
	return func(text []char, yield func([]char)) {
		for i, c := range text {
			if c.r == ' ' {
				text[i].r = mark
			}
		}
		if text[0].r != mark && (scheme == "always" || scheme == "first" && text[0].at == 0) {
			text = slices.Concat([]char{text[0].as(mark)}, text)
		}
		start := 0
		for i := 1; cut && i < len(text); i++ {
			if text[i].r == mark {
				yield(text[start:i])
				start = i
			}
		}
		yield(text[start:])
	}, nil
}
