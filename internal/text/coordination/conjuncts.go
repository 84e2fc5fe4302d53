package coordination

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/offsets"
)

type kind uint8

const (
	content     kind = iota
	connective       // an article or a preposition
	label            // the B of hepatitis B, the II of type II
	stem             // the end of a word that is shared: hypo- and hyper|thyroidism
	comma            // or a semicolon
	conjunction      // a word, or a sign such as /
)

type word struct {
	offsets.Span
	folded  string
	kind    kind
	place   int // among the mention's words; a stem has that of its prefix
	article bool
	elided  bool // ends in an apostrophe, as d' does
}

// conjuncts are the runs of words between a mention's commas and conjunctions.
type conjuncts [][]word

var (
	// token matches a bracket, an elided word, a word with any fraction or decimal, or a sign.
	token   = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]|(?:\d[,/]\d|[^\s\pZ,;/&'’])+(?:['’](?:[sS]\b)?)?|[,;/&]`)
	isLabel = regexp.MustCompile(`^(?:\pL|[IVX]{1,4}[a-cA-C]?|i{1,3}|iv|\pL?\d+\pL?)$`).MatchString
)

func conjunctsOf(mention string, lang *language.Language) (c conjuncts) {
	words := wordsOf(mention, lang)
	commas, conjunctions, start := 0, 0, 0
	for i, w := range words {
		switch w.kind {
		case comma:
			commas++
		case conjunction:
			conjunctions++
		default:
			continue
		}
		if i > start {
			c = append(c, words[start:i])
		}
		start = i + 1
	}
	// One comma alone is how names are inverted: "nails, hypoplastic".
	if len(words) > mostWords || conjunctions == 0 && commas < 2 {
		return nil
	}
	if start < len(words) {
		c = append(c, words[start:])
	}
	if len(c) > 1 {
		c.cutStem(mention, lang)
	}
	return c
}

func wordsOf(mention string, lang *language.Language) (words []word) {
	hasLower := strings.ContainsFunc(mention, unicode.IsLower)
	matches := token.FindAllStringIndex(mention, -1)
	for i, match := range matches {
		text := mention[match[0]:match[1]]
		w := word{Span: offsets.Span{Start: match[0], End: match[1]}, folded: fold.Text(text, fold.Case), place: i}
		isLast := i == len(matches)-1
		w.elided = strings.HasSuffix(w.folded, "'") && !isLast && matches[i+1][0] == w.End
		// The A and E of "hepatitis A y E" are no article and no conjunction.
		mustBeLabel := isLast || hasLower && i > 0 && text != w.folded ||
			i > 0 && lang.Is(language.Classifier, words[i-1].folded) && (text != w.folded || !lang.IsConjunction(text)) ||
			i > 1 && !hasLower && words[i-1].kind >= comma && words[i-2].kind == label && !lang.IsConjunction(text)
		switch {
		case text == "," || text == ";":
			w.kind = comma
		case isLabel(text) && mustBeLabel:
			w.kind = label
		case text == "/" || text == "&" || text == "+" && !isLast || i > 0 && lang.IsConjunction(strings.TrimSuffix(text, ".")):
			w.kind = conjunction
		case lang.IsConnective(w.folded) && !isLast:
			w.kind, w.article = connective, w.folded == "l'" || lang.Is(language.Article, w.folded)
		case isLabel(text):
			w.kind = label
		}
		words = append(words, w)
	}
	return words
}

// cutStem cuts a word of the last conjunct in two, if the first ends in a bare prefix.
func (c conjuncts) cutStem(mention string, lang *language.Language) {
	first, last := c[0][len(c[0])-1], c[len(c)-1]
	hyphenated := len(first.folded) > 1 && strings.HasSuffix(first.folded, "-")
	if !hyphenated && !lang.IsPrefix(first.folded) {
		return
	}
	for i, w := range last {
		at := stemStart(mention[w.Start:w.End], lang)
		if at == 0 {
			continue
		}
		prefix, rest := w, w
		prefix.End, rest.Start, rest.kind = w.Start+at, w.Start+at, stem
		c[len(c)-1] = slices.Concat(last[:i], []word{prefix, rest}, last[i+1:])
		for _, words := range c[:len(c)-1] {
			end := &words[len(words)-1]
			bare := strings.TrimRight(mention[end.Start:end.End], "-‐‑")
			if bare != "" {
				end.End = end.Start + len(bare)
			}
		}
		return
	}
}

// stemStart returns the offset of a word's last hyphen, or else the end of its longest prefix, or 0.
func stemStart(text string, lang *language.Language) (start int) {
	const shortestStem = 4
	hyphen := strings.LastIndexAny(text, "-‐‑")
	if hyphen > 0 && hyphen+shortestStem <= len(text) {
		return hyphen
	}
	for at := range text {
		if at+shortestStem <= len(text) && lang.IsPrefix(text[:at]) {
			start = at
		}
	}
	return start
}
