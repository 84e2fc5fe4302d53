package terminology

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/table"
	"github.com/medspan/medspan/internal/text/codes"
)

const (
	colCode = iota
	colTerm
	colLanguage
	colMain
	colParent
	colTree
	colSystem
)

var termColumns = []table.Column{
	colCode: {Names: []string{"code", "codigo", "codice", "concept_id", "cui", "sctid", "id"}},
	colTerm: {Several: true, Names: []string{
		"term", "name", "description", "descripcion", "termino", "nombre", "text", "span", "mention",
		"terme", "nom", "libelle", "termine", "nome", "descrizione", "termo", "descricao",
		"display", "long_description", "long_common_name", "long_name", "libelle_long", "long",
	}},
	colLanguage: {Names: []string{"language", "language_code", "lang", "idioma", "langue", "lingua"}, Optional: true},
	colMain:     {Names: []string{"mainterm", "preferred"}, Optional: true},
	colParent:   {Names: []string{"parent", "parents", "parent_code", "parent_id", "is_a", "padre", "codigo_padre"}, Optional: true},
	colTree:     {Names: []string{"tree", "tree_number", "tree_numbers"}, Optional: true},
	colSystem:   {Names: []string{"system", "code_system", "coding_system", "vocabulary_id"}, Optional: true},
}

func (c *collector) readTable(r io.Reader) error {
	t, err := c.schema.Read(r)
	if err != nil {
		return err
	}
	if c.Format == "rf2" || c.Format == "" && isRF2(t) {
		return c.readRF2File(t)
	}
	l, err := layoutOf(t)
	if err != nil {
		return err
	}
	if len(l.unreadNames) > 0 && c.Warn != nil {
		cause := table.Unclear("the names are taken from the column %.30q, and not from %.30q: to read several, join them as in term=name+synonyms",
			l.Header.Cell(l.names[0]), l.unreadNames)
		c.Warn(t.Reject(l.Header.Line, cause, nil))
	}
	for row, err := range t.Rows() {
		if err == nil {
			err = l.checkColumns(row)
		}
		if err != nil {
			return err
		}
		if err := c.addRow(row, l); err != nil {
			if err := t.Reject(row.Line, err, c.Skip); err != nil {
				return err
			}
		}
	}
	c.addTreeParents(l.treeNumbers)
	return nil
}

func (c *collector) addRow(row table.Row, l *layout) error {
	code := row.Cell(l.code)
	if err := l.CheckQuotes(row, func(line table.Row) bool { return l.looksLikeRow(line, code) }); err != nil {
		return err
	}
	if l.isUnnamedMorphology(row) {
		c.Report.leaveOut("codes with no name", 1)
		return nil
	}
	if err := l.checkWidth(row); err != nil {
		return err
	}
	if l.mentions && code != "" && codes.OfMention(code) == "" {
		c.Report.leaveOut("mentions with no code", 1)
		return nil
	}
	c.system = row.Cell(l.system)
	rank, wanted := c.rank(row.Cell(l.language), gradeOf(isTrue(row.Cell(l.main))))
	if !wanted {
		return nil
	}
	var names []string
	for _, column := range l.names {
		if l.oneName {
			names = append(names, row.Cell(column))
		} else {
			names = append(names, splitNames(row.Cell(column))...)
		}
	}
	err := c.add(code, rank, slices.Compact(names)...)
	if err != nil && l.Header == nil && hasSpace(code) {
		return table.Unclear("%v; or name the columns", err)
	} else if err != nil {
		return err
	}
	for _, parent := range l.parentsOf(row) {
		c.addParent(code, parent)
	}
	for _, number := range splitCodes(row.Cell(l.tree)) {
		l.treeNumbers = append(l.treeNumbers, treeNumber{strings.Clone(number), c.place(code)})
	}
	return nil
}

// parentsOf returns the codes in a row's parent column, or the last in its columns of ancestors.
func (l *layout) parentsOf(row table.Row) []string {
	for _, column := range slices.Backward(l.ancestors) {
		if row.Cell(column) != "" {
			return []string{row.Cell(column)}
		}
	}
	return splitCodes(row.Cell(l.parent))
}

// splitCodes cuts a list of codes. It drops words, which a column that is called parent may hold.
func splitCodes(cell string) (found []string) {
	for code := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == '|' || r == ',' || r == ';' }) {
		code = strings.TrimSpace(code)
		if code != "" && !hasSpace(code) {
			found = append(found, code)
		}
	}
	return found
}

// A treeNumber is one place of a concept in MeSH's tree: C08.618 is under C08.
type treeNumber struct {
	number  string
	concept int
}

func (c *collector) addTreeParents(numbers []treeNumber) {
	owners := map[string]string{}
	for _, n := range numbers {
		owners[n.number] = c.Concepts[n.concept].Code
	}
	for _, n := range numbers {
		above := n.number[:max(0, strings.LastIndex(n.number, "."))]
		if concept := &c.Concepts[n.concept]; owners[above] != "" && owners[above] != concept.Code {
			concept.Parents = union(concept.Parents, owners[above])
		}
	}
}

func (l *layout) checkWidth(row table.Row) error {
	const remedy = "quote a name that holds the delimiter"
	switch {
	case l.Header == nil && l.Named(colCode) && l.Named(colTerm):
		// The other columns are not wanted, but one of them may be the rest of a name.
		hasOthers := max(row.Len(), l.first.Len()) > l.width
		if hasOthers && !l.TabSeparated() && row.Width() != l.first.Width() {
			return fmt.Errorf("the row has %d cells, and the one on line %d has %d: %s", row.Width(), l.first.Line, l.first.Width(), remedy)
		}
	case row.Len() > l.width && l.Header == nil: // one more name, a column of another kind, or a comma in a name?
		return table.Unclear("the row has %d cells, not %d: %s, or name the columns, as in code=1,term=2+3", row.Len(), l.width, remedy)
	case row.Len() > l.width:
		return fmt.Errorf("the row has %d cells, not %d: %s, or give each column a heading", row.Len(), l.width, remedy)
	}
	return table.CheckEmpty(row, l.unheaded)
}

// splitNames cuts a list of names at each | that is not in brackets.
func splitNames(cell string) (names []string) {
	start, depth, lastClose := 0, 0, strings.LastIndexAny(cell, ")]")
	for i, r := range cell {
		switch {
		case (r == '(' || r == '[') && i < lastClose:
			depth++
		case r == ')' || r == ']':
			depth = max(depth-1, 0)
		case r == '|' && depth == 0:
			names, start = append(names, cell[start:i]), i+1
		}
	}
	return append(names, cell[start:])
}

func isTrue(cell string) bool {
	return slices.Contains([]string{"1", "1.0", "1,0", "true", "yes", "y"}, strings.ToLower(cell))
}
