package layout

import (
	"sort"
	"strings"
)

// A List follows the blocks under a line such as "Denies:", to see which are its items.
type List struct {
	text       string
	head, item shapeOfItem
	// last is the head, or the last item so far.
	last  Span
	items int
}

type shapeOfItem struct {
	sign   rune
	indent int
}

// ListUnder returns the list that a block may open.
func (l Layout) ListUnder(head Span) List {
	return List{text: l.text, head: itemShape(l.text, head), last: head}
}

func itemShape(text string, block Span) shapeOfItem {
	before := tail(text[:block.Start], widestMargin)
	m := markerOf(text[block.Start:block.End])
	if m.number > 0 && startsDigit(text[block.Start:]) {
		m.sign = '.' // people mix "1)" and "2." in one list
	}
	return shapeOfItem{m.sign, gapOf(before[len(trimRight(before)):]).indent}
}

// Takes reports whether the next block is an item, and whether a marker or an indent sets it off.
func (l *List) Takes(block Span) (taken, setOff bool) {
	const longestPlainItem = 80 // bytes
	own, shape := l.text[block.Start:block.End], itemShape(l.text, block)
	apart := gapOf(l.text[l.last.End:block.Start]).breaks > 1
	setOff = shape.indent > l.head.indent || shape.sign != 0 && shape.sign != l.head.sign && shape.indent == l.head.indent
	switch {
	case l.items == 0 && setOff:
		taken = true
	case setOff:
		taken = shape == l.item && (!apart || shape.sign != 0) || !apart && shape.indent >= l.item.indent
	case l.head.sign == 0 && (l.items == 0 || shape == l.item && !apart):
		taken = len(own) <= longestPlainItem && !strings.Contains(own, ":")
	}
	if taken && l.items == 0 {
		l.item = shape
	}
	if taken {
		l.last = block
		l.items++
	}
	return taken, setOff
}

// NumberingSize returns the length of the "1." or "(a)" with which an item starts, or 0.
func NumberingSize(item string) int {
	if m := markerOf(item); m.number > 0 {
		return m.size
	}
	return 0
}

// AfterBullet moves an offset past the bullet of a list item that starts there. It leaves
// numbers and letters, since "E. coli" may start a line too.
func (l Layout) AfterBullet(offset int) int {
	i, starts := sort.Find(len(l.Blocks), func(i int) int { return offset - l.Blocks[i].Start })
	if !starts {
		return offset
	}
	if m := markerOf(l.text[offset:l.Blocks[i].End]); m.number == 0 {
		return offset + m.size
	}
	return offset
}
