package meaning

import (
	"slices"
	"strings"
)

// A Comparison says how a name differs from a mention.
type Comparison struct {
	Contradiction bool
	// Reassures is true if only the mention ends by saying that nothing was found, as in "glycosuria negative".
	Reassures bool
	// Mention is what the name leaves unsaid of the mention, and Name what it adds.
	Mention, Name Remainder
}

// A Remainder describes the words of one side that the other lacks.
type Remainder struct {
	// Covered is the share of the side's weight that the other has, from 0 to 1.
	Covered float64
	// Required, Minor and Optional count the words by their role. A like word takes off a part of one.
	Required, Minor, Optional float64
	// Alternatives are not among those: they are joined by "and" or "or" to a word that the other has.
	Alternatives float64
	// Marks counts the numbers and letters among them, and Sided the minor words that have an opposite, such as left.
	Marks, Sided float64
	// Sites counts the required words that name a part of the body.
	Sites float64
	// Unknown counts the required words that no name has.
	Unknown float64
	// First is how far the first required word is lacking, from 0 to 1.
	First float64
}

// Complete reports whether nothing but optional words is left.
func (r Remainder) Complete() bool { return r.Covered > 0 && r.Required+r.Minor+r.Alternatives == 0 }

// Same reports whether the two say the same, besides optional words.
func (c Comparison) Same() bool { return !c.Contradiction && c.Mention.Complete() && c.Name.Complete() }

// Narrower reports whether the name has all of the mention and more, as "Q fever" has of "fever".
func (c Comparison) Narrower() bool {
	const most = 0.75 // of a word, which a like one has not taken off
	return c.Mention.Required < 1-typoLikeness/2 && c.Mention.Covered > 0 && c.Name.Required+c.Name.Sided > most
}

// Compare matches the words of a mention with those of a name.
func (v *Vocabulary) Compare(mention, name Phrase) Comparison {
	a, b := mention.Words, name.Words
	matched := make([]float64, len(a)+len(b))
	inMention, inName := matched[:len(a)], matched[len(a):]
	for i := range a {
		for j := range b {
			s := v.likeness(&a[i], &b[j])
			inMention[i], inName[j] = max(inMention[i], s), max(inName[j], s)
		}
	}
	matchCompounds(a, b, inMention, inName)
	matchCompounds(b, a, inName, inMention)
	return Comparison{
		Contradiction: v.Contradicts(mention, name), Mention: remainder(a, inMention), Name: remainder(shortenAlternatives(b, inName)),
		Reassures: len(a) > 0 && a[len(a)-1].isNormal() && !slices.ContainsFunc(b, func(w Word) bool { return w.Negated || w.isNormal() }),
	}
}

// shortenAlternatives leaves one word of an alternative site that the mention lacks altogether.
// So "liver and intrahepatic bile duct" adds no more to "liver" than "liver and spleen" does.
func shortenAlternatives(words []Word, matched []float64) ([]Word, []float64) {
	for i := 1; i < len(words); i++ {
		end := i + 1
		for words[i].joined && end < len(words) && words[end].goesOn && !words[end].joined {
			end++
		}
		if end > i+1 && words[i-1].traits&site != 0 && matched[i-1] == 1 && slices.Max(matched[i:end]) < 1 {
			words, matched = slices.Concat(words[:i+1], words[end:]), slices.Concat(matched[:i+1], matched[end:])
		}
	}
	return words, matched
}

func (w Word) isNormal() bool { return w.Role != Optional && !w.Negated && w.traits&normal != 0 }

// matchCompounds matches two words of a with one of b: "insulino dependiente" with insulinodependiente.
func matchCompounds(a, b []Word, inA, inB []float64) {
	for i := 1; i < len(a); i++ {
		for j := range b {
			rest, found := strings.CutPrefix(b[j].Text, a[i-1].Text)
			if found && inB[j] < 1 && rest != "" && Stem(rest) == Stem(a[i].Text) {
				inA[i-1], inA[i], inB[j] = 1, 1, 1
			}
		}
	}
}

func remainder(words []Word, matched []float64) (r Remainder) {
	var total float64
	first := true
	for i, w := range words {
		lacking, share := 1-matched[i], w.Role.Share()
		isAlternative := w.joined && i > 0 && matched[i-1] == 1 || i+1 < len(words) && words[i+1].joined && matched[i+1] == 1
		switch {
		case w.Role == Optional:
			r.Optional += lacking
		case isAlternative:
			r.Alternatives, share = r.Alternatives+lacking, share*(1-lacking/2)
		case w.Role == Minor:
			r.Minor += lacking
		default:
			r.Required += lacking
			if w.traits&site != 0 {
				r.Sites += lacking
			}
		}
		if w.Role != Optional && w.isMark() {
			r.Marks += lacking
		}
		if w.Role == Minor && !w.Negated && len(w.sides) > 0 {
			r.Sided += lacking
		}
		if w.Role == Required && !w.known {
			r.Unknown += lacking
		}
		if w.Role == Required && first && !isAlternative {
			r.First, first = lacking, false
		}
		total, r.Covered = total+share*w.Weight, r.Covered+share*w.Weight*matched[i]
	}
	if total > 0 {
		r.Covered /= total
	}
	return r
}
