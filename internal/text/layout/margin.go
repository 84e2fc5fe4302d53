package layout

import "strings"

// Text is wrapped at a width between these, in columns. A narrower column, as
// in a form, takes more lines to tell from a list.
const narrowestMargin, widestMargin = 28, 200

const narrowestColumn = 14

// A margin is the width at which a text is wrapped. It is zero if the text is not.
type margin struct {
	width int
	// exact is set if the wrapping counted characters. With a proportional font,
	// or by hand, lines end only near the margin.
	exact bool
}

// fills reports whether the next line's first word would not have fitted on l.
func (m margin) fills(l *line) bool {
	switch {
	case m.width == 0 || l.width > m.width*4/3:
		return false
	case m.exact:
		return l.reach > m.width-2 // some programs count bytes, or the space at the end
	}
	return l.reach > m.width*4/5
}

// findMargin lets each line that is cut in mid-sentence vote for the widths at
// which it would have been cut there.
func (r *reader) findMargin(lines []line) margin {
	isCut := func(l *line) bool { return l.after != split && (l.ending == open || l.ending == goesOn) }
	var change [widestMargin + 2]int32 // from the votes for one width to those for the next
	for i := range lines {
		if l := &lines[i]; isCut(l) && l.width <= widestMargin {
			change[l.width]++
			change[min(l.reach, widestMargin+1)]--
		}
	}
	width, most, votes := 0, 0, 0
	for w := range widestMargin + 1 {
		votes += int(change[w])
		if votes > most && (w >= narrowestMargin || w >= narrowestColumn && votes >= 12) {
			width, most = w, votes
		}
	}
	loose := margin{width: width}
	exact := margin{width: width, exact: true}
	near, prose, beyond, misfits := 0, 0, 0, 0
	for i := range lines {
		l := &lines[i]
		if loose.fills(l) && (l.width > width+2 || l.ending == goesOn && !exact.fills(l)) {
			misfits++
		}
		switch {
		case l.width > width*4/3:
			beyond++
		case isCut(l) && loose.fills(l):
			near++
			if l.ending == goesOn || strings.Contains(r.text[l.Start:l.End], ". ") {
				prose++
			}
		}
	}
	// The items of a list may be alike in length too, but they end where a phrase does.
	if near < 3 || prose < 2 || prose*5 < near || beyond*4 > near {
		return margin{}
	}
	return margin{width: width, exact: most >= 8 && most*8 >= near*7 && misfits*50 <= most}
}
