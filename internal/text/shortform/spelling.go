package shortform

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/segment"
)

// The letters of a short form occur in its long form, the first at its start, as
// in the rule of Schwartz and Hearst. That rule takes the shortest such run of words,
// which for AA is "anemia". Here the run that spells it most plainly is taken, by these costs.
const (
	connectiveCost = 3  // a letter from "of"
	headFirstCost  = 8  // the last letter from the first word
	innerCost      = 10 // a letter that starts no word
	reorderedCost  = 12 // the initials in another order, as in "myotonic dystrophy (DM)"
	skipCost       = 16 // a word that gives no letter
	badStartCost   = 20 // a long form that starts with a connective
	impossible     = 1 << 20
)

// A piece is a word of a long form, or a part of a hyphenated one.
type piece struct {
	letters  []rune // folded
	value    rune   // the digit of a Roman numeral, or 0
	optional bool   // a connective, or a classifier such as "type"
	connects bool
}

var romanDigits = map[string]rune{"i": '1', "ii": '2', "iii": '3', "iv": '4', "v": '5', "vi": '6', "vii": '7', "viii": '8', "ix": '9'}

// longForm returns the run of words, at the end of words, that short stands for, or "".
func longForm(short string, words []string, lang *language.Language) (long string) {
	letters := lettersOf(short)
	if letters == nil {
		return ""
	}
	best := mostCost(short, len(letters), words, lang) + 1
	hasParts := strings.Contains(strings.TrimRight(short, "-0123456789"), "-") // which keep their order, as in X-ALD
	var pieces []piece
	for n := 1; n <= min(len(words), len(letters)+6); n++ {
		first := words[len(words)-n]
		if strings.Trim(first, `,"`) == short {
			break
		}
		first = withoutElision(first, lang)
		pieces = append(piecesOf(first, lang), pieces...)
		text := strings.Trim(strings.Join(append([]string{first}, words[len(words)-n+1:]...), " "), `,"«» `)
		if len(pieces) == 0 || len(text) <= len(short)+1 {
			continue
		}
		cost := inOrder(letters, pieces)
		if !strings.Contains(text, ",") && !hasParts {
			cost = min(cost, reordered(letters, pieces), headFirst(letters, pieces, lang))
		}
		if pieces[0].connects {
			cost += badStartCost
		}
		if cost < best {
			best, long = cost, text
		}
	}
	return long
}

// lettersOf returns the folded letters and digits of a short form, or nil if it cannot be one.
func lettersOf(short string) []rune {
	const mostLetters = 10
	if form.FindString(short) != short || !strings.ContainsFunc(short, unicode.IsUpper) || strings.Trim(short, "I") == "" {
		return nil
	}
	letters := []rune(fold.Text(strings.ReplaceAll(singular(language.ShortFormKey(short)), "/", ""), fold.Case|fold.Accents))
	if len(letters) < 2 || len(letters) > mostLetters {
		return nil
	}
	return letters
}

// mostCost is lower where a word in brackets is less likely to be a short form.
func mostCost(short string, letters int, words []string, lang *language.Language) int {
	capitals := len(words) > 0 && !strings.ContainsFunc(strings.Join(words, ""), unicode.IsLower)
	switch {
	case capitals && lang.IsOrdinary(short):
		return 0
	case capitals, strings.LastIndexFunc(short, unicode.IsUpper) == 0:
		return max(skipCost, innerCost*min(letters-1, 3))
	}
	return innerCost*(letters-1) + skipCost*max(1, min(letters-2, 2))
}

// withoutElision returns "insuffisance" for "l'insuffisance".
func withoutElision(word string, lang *language.Language) string {
	article, rest, elided := strings.Cut(word, "'")
	if elided && rest != "" && lang.IsConnective(article) && article != "O" {
		return rest
	}
	return word
}

func piecesOf(word string, lang *language.Language) (pieces []piece) {
	folded := strings.TrimSuffix(fold.Text(word, fold.Case|fold.Accents), "'s")
	for s := range segment.EachWord(folded) {
		text := folded[s.Start:s.End]
		first, _ := utf8.DecodeRuneInString(text)
		if unicode.IsLetter(first) || unicode.IsDigit(first) {
			connects := lang.IsConnective(text)
			pieces = append(pieces, piece{[]rune(text), romanDigits[text], connects || lang.Is(language.Classifier, text), connects})
		}
	}
	return pieces
}

// inOrder returns the least cost at which the pieces spell the letters.
func inOrder(letters []rune, pieces []piece) int {
	// costs[i] is that of spelling the first i letters with the pieces so far.
	costs := slices.Repeat([]int{impossible}, len(letters)+1)
	costs[0] = 0
	for i, p := range pieces {
		next := slices.Repeat([]int{impossible}, len(costs))
		for done, cost := range costs {
			if cost >= impossible {
				continue
			}
			if i > 0 {
				next[done] = min(next[done], cost+p.skipCost(i == len(pieces)-1))
			}
			p.spell(letters[done:], i == 0, func(count, more int) { next[done+count] = min(next[done+count], cost+more) })
		}
		costs = next
	}
	return costs[len(letters)]
}

func (p piece) skipCost(isLast bool) int {
	switch {
	case (p.optional || unicode.IsDigit(p.letters[0])) && !isLast:
		return 0
	case isLast && p.connects:
		return impossible
	}
	return skipCost
}

// spell reports each number of the letters that the piece can give, with its cost.
func (p piece) spell(letters []rune, isFirst bool, report func(count, cost int)) {
	if len(letters) == 0 {
		return
	}
	if p.value == letters[0] {
		report(1, 0)
	}
	count, cost := 0, 0
	for i, r := range p.letters {
		if count == len(letters) || i > 0 && (p.connects || isFirst && count == 0) {
			return
		}
		if r != letters[count] {
			continue
		}
		switch {
		case p.connects:
			cost += connectiveCost
		case i > 0 && count == 0:
			cost += innerCost + skipCost/2
		case i > 0 && p.value == 0 && !unicode.IsDigit(r):
			cost += innerCost
		}
		count++
		cutsNumber := unicode.IsDigit(r) && i+1 < len(p.letters) && unicode.IsDigit(p.letters[i+1])
		if !cutsNumber {
			report(count, cost)
		}
	}
}

// headFirst returns the cost of an English short form for a translated term, whose
// noun has moved to the front: "antígeno carcinoembrionario (CEA)".
func headFirst(letters []rune, pieces []piece, lang *language.Language) int {
	last := len(letters) - 1
	if lang.Code == "en" || last < 2 || len(pieces) < 2 || pieces[0].connects || pieces[0].letters[0] != letters[last] {
		return impossible
	}
	return headFirstCost + inOrder(letters[:last], pieces[1:])
}

// reordered returns the cost of letters that are the pieces' initials in any order.
func reordered(letters []rune, pieces []piece) int {
	left := slices.Clone(letters)
	take := func(p piece) bool {
		i := slices.IndexFunc(left, func(r rune) bool { return r == p.letters[0] || r == p.value })
		if i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
		return i >= 0
	}
	for _, p := range pieces {
		if !p.optional && !take(p) {
			return impossible
		}
	}
	for _, p := range pieces {
		if p.optional && !p.connects {
			take(p)
		}
	}
	if len(left) > 0 || pieces[0].connects || pieces[len(pieces)-1].connects {
		return impossible
	}
	// In "type 2 diabetes mellitus (DM2)", the classifier belongs to its number.
	if pieces[0].optional {
		return reorderedCost - 1
	}
	return reorderedCost
}
