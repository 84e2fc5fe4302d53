package tokenizer

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

// The reference classes characters by old versions of Unicode: 8 in BERT's
// stages, and 9 in the normal forms. The models were trained on its ids, so a
// character that was added or moved since must be classed as it was then.
var (
	unicode8 = rangetable.Assigned("8.0.0")
	unicode9 = rangetable.Assigned("9.0.0")
)

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && unicode.Is(unicode8, r)
}

// isPunctuation is BERT's test, which also counts ASCII symbols such as + and $.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r) && unicode.Is(unicode8, r) || r == 0x166d || r == 0x111c9
}

func isNonspacingMark(r rune) bool {
	switch r {
	case 0x1734, 0x1171e:
		return true
	case 0x1885, 0x1886, 0xa9bd, 0x111c9:
		return false
	}
	return r >= firstMark && unicode.Is(unicode.Mn, r) && unicode.Is(unicode8, r)
}

func isMark(r rune) bool {
	return r >= firstMark && unicode.IsMark(r) && unicode.Is(unicode9, r) && r != 0x111c9 || r == 0x1cf2 || r == 0x1cf3
}

const firstMark = '\u0300'

// isWordChar is \w as Unicode defines it.
func isWordChar(r rune) bool {
	return unicode.IsLetter(r) ||
		unicode.In(r, unicode.Nd, unicode.Nl, unicode.M, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// isChinese is the reference's test, which is not quite Unicode's Han script.
func isChinese(r rune) bool { return r >= 0x3400 && unicode.Is(chinese, r) }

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
