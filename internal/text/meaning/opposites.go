package meaning

import (
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

// A side is one of the alternatives of an axis, such as left among left, right and bilateral.
type side struct{ axis, place int }

func (s side) opposes(other side) bool { return s.axis == other.axis && s.place != other.place }

// A prefix puts words on a side.
type prefix struct {
	text, respelled string
	side
	// anyRoot is true if it opposes the other sides whatever follows it, as hyper does.
	anyRoot bool
}

// opposition knows which words exclude each other.
type opposition struct {
	axes     int
	sides    map[string][]side // by stem
	prefixes []prefix
	negating []string
}

func (o *opposition) addOpposites(e language.Meaning, stemsOf func(string) []string) {
	if e.Group == "negating-prefixes" {
		o.negating = append(o.negating, wordsOf(e.Text)...)
		return
	}
	o.axes++
	for place, forms := range strings.Split(e.Text, "/") {
		for form := range strings.SplitSeq(forms, ",") {
			s, anyRoot := side{o.axes, place}, strings.HasSuffix(strings.TrimSpace(form), "-")
			if anyRoot || e.Group == "prefixes" {
				text := strings.Join(wordsOf(form), "")
				o.prefixes = append(o.prefixes, prefix{text, respell(text), s, anyRoot})
				continue
			}
			for _, stem := range stemsOf(form) {
				o.sides[stem] = append(o.sides[stem], s)
			}
		}
	}
}

func (o *opposition) isPrefix(word string) bool {
	word = respell(word)
	return slices.ContainsFunc(o.prefixes, func(p prefix) bool { return p.respelled == word })
}

func (o *opposition) sidesOf(stem string) []side {
	sides := slices.Clip(o.sides[stem])
	for _, p := range o.prefixes {
		if p.anyRoot && strings.HasPrefix(stem, p.respelled) {
			sides = append(sides, p.side)
		}
	}
	return sides
}

// opposed reports whether two words exclude each other, by their sides or by their prefixes.
func (o *opposition) opposed(a, b *Word) bool {
	return onOppositeSides(a, b) || a.Kind == Plain && b.Kind == Plain && (o.prefixesDiffer(a, b) || o.denies(a, b) || o.denies(b, a))
}

func onOppositeSides(a, b *Word) bool {
	return slices.ContainsFunc(a.sides, func(s side) bool { return slices.ContainsFunc(b.sides, s.opposes) })
}

// prefixesDiffer is true of prenatal and postnatal.
func (o *opposition) prefixesDiffer(a, b *Word) bool {
	const shortestRoot = 3
	if len(a.Stem) <= shortestRoot || !strings.HasSuffix(b.Stem, a.Stem[len(a.Stem)-shortestRoot:]) {
		return false
	}
	for _, p := range o.prefixes {
		root, found := strings.CutPrefix(a.Text, p.text)
		isOpposite := func(q prefix) bool {
			other, found := strings.CutPrefix(b.Text, q.text)
			return found && q.opposes(p.side) && Stem(other) == Stem(root)
		}
		if found && slices.ContainsFunc(o.prefixes, isOpposite) {
			return true
		}
	}
	return false
}

// denies is true of afebrile and febrile.
func (o *opposition) denies(a, b *Word) bool {
	for _, p := range o.negating {
		root, found := strings.CutPrefix(a.Text, p)
		if found && len(root) > shortestStem && len(b.Text) > shortestStem && root[:2] == b.Text[:2] && Stem(root) == Stem(b.Text) {
			return true
		}
	}
	return false
}
