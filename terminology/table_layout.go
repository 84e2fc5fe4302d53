package terminology

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/table"
)

// A layout says which of a table's columns hold what. A missing column is -1.
type layout struct {
	*table.Table
	code, language, main, parent, tree, system, width int
	names                                             []int
	// ancestors are the columns code_0, code_1 and so on, which go from a row's chapter down to its parent.
	ancestors []int
	// mentions is true where the names are a corpus's.
	mentions bool
	// oneName is true where a cell holds a single name, so that a | in it is no separator.
	oneName bool
	// codeCandidates are the other columns that could hold the code, when it is taken from one named id.
	codeCandidates []int
	// unreadNames are the headings of other columns that may hold names.
	unreadNames []string
	// unheaded are the columns that must be empty.
	unheaded []int
	// first is the first row that has a code and a name.
	first table.Row
	// treeNumbers are those of the rows so far.
	treeNumbers []treeNumber
}

func layoutOf(t *table.Table) (*layout, error) {
	l := &layout{Table: t, code: t.Index(colCode), names: t.Indexes(colTerm), language: t.Index(colLanguage), main: t.Index(colMain)}
	l.parent, l.tree, l.system = t.Index(colParent), t.Index(colTree), t.Index(colSystem)
	findColumns := l.findByPosition
	if t.Header != nil {
		findColumns = l.findByHeader
	}
	err := findColumns()
	l.oneName = l.oneName || l.main >= 0 // a table that ranks its names has one in a row
	return l, err
}

var (
	// isPlainCode is true of headings that say "code" and no more.
	isPlainCode = table.Headings(table.Column{Names: []string{"code", "codigo", "codice"}})
	isMention   = table.Headings(table.Column{Names: []string{"text", "span", "mention"}})
)

func (l *layout) findByHeader() error {
	if err := l.Check(); err != nil {
		return err
	}
	l.width, l.oneName = l.Header.Width(), isMention(l.Header.Cell(l.names[0]))
	l.mentions = l.oneName
	if !l.Named(colSystem) && table.SameName(l.Header.Cell(l.system), "system") { // it may be the body's
		l.system = -1
	}
	for column(l.Table, "level") >= 0 && column(l.Table, fmt.Sprint("code_", len(l.ancestors))) >= 0 {
		l.ancestors = append(l.ancestors, column(l.Table, fmt.Sprint("code_", len(l.ancestors))))
	}
	l.first, _ = l.firstRows()
	if err := l.CheckTitle(func(row table.Row) bool { return l.looksLikeRow(row, l.first.Cell(l.code)) }); err != nil {
		return err
	}

	code, name := l.Header.Cell(l.code), l.Header.Cell(l.names[0])
	if !l.Named(colCode) && !isPlainCode(code) {
		if alternatives := l.alternatives(suggestsCode); len(alternatives) > 0 {
			return l.Reject(l.Header.Line, table.Unclear("each of the columns %.30q could hold the code: name the columns", append([]string{code}, alternatives...)), nil)
		}
		if table.SameName(code, "id") {
			l.codeCandidates = slices.DeleteFunc(l.Others(), func(i int) bool { return i == 0 && l.Header.Cell(0) == "" })
		}
	}
	if l.Named(colTerm) {
		return nil
	}
	l.unheaded = l.Unheaded()
	// Beside a term, or in MedCAT's tables with their name_status, a description is a definition.
	if table.SameName(name, "term") || column(l.Table, "name_status") >= 0 {
		l.unreadNames = l.alternatives(suggestsSynonyms)
	} else {
		l.unreadNames = l.alternatives(suggestsName)
	}
	return nil
}

// alternatives returns the headings of the unused columns that suggest a role.
func (l *layout) alternatives(suggests func(heading string) bool) (headings []string) {
	for _, i := range l.Others() {
		if suggests(l.Header.Cell(i)) {
			headings = append(headings, l.Header.Cell(i))
		}
	}
	return headings
}

// findByPosition finds the columns of a table with no header. Unless the caller named
// them, the code and then the name take the first free columns.
func (l *layout) findByPosition() error {
	if l.NeedsHeader() || l.Named(colCode) && l.Named(colTerm) {
		if err := l.Check(); err != nil {
			return err
		}
	}
	taken := slices.DeleteFunc(append([]int{l.code, l.language, l.main, l.parent, l.tree, l.system}, l.names...), func(i int) bool { return i < 0 })
	anyNamed := len(taken) > 0
	takeFree := func() int {
		i := 0
		for slices.Contains(taken, i) {
			i++
		}
		taken = append(taken, i)
		return i
	}
	if l.code < 0 {
		l.code = takeFree()
	}
	if len(l.names) == 0 {
		l.names = []int{takeFree()}
	}
	l.width = slices.Max(taken) + 1
	if l.width != len(taken) && (!l.Named(colCode) || !l.Named(colTerm)) {
		return l.Reject(0, table.Unclear("the table has no header: name the columns of both the code and the term"), nil)
	}

	var second table.Row
	l.first, second = l.firstRows()
	first := l.first
	switch {
	case anyNamed:
	case isGazetteerRow(first):
		l.language, l.names, l.main, l.width = 1, []int{2}, 4, 5
	case first.Len() == 3 && morphologyCode.MatchString(first.Cell(0)) && first.Cell(1) == first.Cell(2):
		l.names, l.width = []int{1, 2}, 3 // CANTEMIST's valid-codes.tsv: a full name and a short one
	}
	return l.checkFirstRow(second)
}

// firstRows returns the first two rows that have a name, and distinct codes.
func (l *layout) firstRows() (first, second table.Row) {
	for row := range l.Peek() {
		code := row.Cell(l.code)
		hasName := slices.ContainsFunc(l.names, func(i int) bool { return row.Cell(i) != "" })
		switch {
		case code == "" || hasSpace(code) || !hasName:
		case first.Line == 0:
			first = row
		case code != first.Cell(l.code):
			return first, row
		}
	}
	return first, second
}

// checkFirstRow refuses a first row that may be an unrecognised header, which would become a term.
func (l *layout) checkFirstRow(second table.Row) error {
	code, name := l.first.Cell(l.code), l.first.Cell(l.names[0])
	if l.HeaderStated() || l.first.Line == 0 {
		return nil
	}
	if isWord(code) && slices.ContainsFunc(l.first.Cells(), isHeading) {
		if err := l.Check(); err != nil { // says which column it lacks
			return err
		}
	} else if !mayBeHeadings(code, name, second.Cell(l.code)) {
		return nil
	}
	return l.Reject(l.first.Line, table.Unclear("the first row could be a header, of columns that are not known: "+
		"name the columns, as in code=1,term=2, with header=yes if it is one and header=no if it is a term"), nil)
}

// checkColumns returns an error if a row shows that the columns are not what
// they seemed. Skipping that row would leave the others misread.
func (l *layout) checkColumns(row table.Row) error {
	for _, i := range l.codeCandidates {
		if mayBeCode(row.Cell(i)) {
			return l.Reject(row.Line, table.Unclear("the code could be in the column id, or in column %d, %.30q: name the columns", i+1, l.Header.Cell(i)), nil)
		}
	}
	code := row.Cell(l.code)
	if !isWord(code) || l.Header == nil && l.HeaderStated() {
		return nil
	}
	if err := l.CheckNotHeader(row); err != nil {
		return err
	}
	if areHeadings(code, row.Cell(l.names[0])) {
		return l.Reject(row.Line, table.Unclear("this line looks like a header, but is not at the top: "+
			"move it there; or name the columns, with header=%d if only a title is above it", row.Line), nil)
	}
	return nil
}

// looksLikeRow tells a row from a title or from a line of a long name, given a
// code of the table. Rows that lost their header may have the code first.
func (l *layout) looksLikeRow(row table.Row, known string) bool {
	for _, at := range [][2]int{{l.code, l.names[0]}, {0, 1}, {1, 0}} {
		if looksLikeTerm(row.Untrimmed(at[0]), row.Untrimmed(at[1]), known, at[0] == l.code) {
			return true
		}
	}
	return false
}

// isGazetteerRow recognises the shared tasks' code, language, term, semantic_tag and mainterm.
func isGazetteerRow(row table.Row) bool {
	isFlag := isTrue(row.Cell(4)) || slices.Contains([]string{"0", "0.0", "0,0", "false", "no", "n"}, strings.ToLower(row.Cell(4)))
	return row.Len() == 5 && isFlag && isWord(row.Cell(1)) && len(baseLanguage(row.Cell(1))) == 2
}

var morphologyCode = regexp.MustCompile(`^\d{4}/\d+(/H)?$`)

// isUnnamedMorphology recognises the rows with which CANTEMIST's list ends: the ICD-O
// codes that are valid, but have no name.
func (l *layout) isUnnamedMorphology(row table.Row) bool {
	return l.Header == nil && len(l.names) > 1 && row.Len() == 1 && morphologyCode.MatchString(row.Cell(0))
}
