package el

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/table"
)

// The types of RF2 description that are names. Text definitions are not read.
const (
	fullySpecifiedName = "900000000000003001"
	synonym            = "900000000000013009"
)

var semanticTag = regexp.MustCompile(`\s+\([^()]+\)$`)

// column returns the position of a heading, or -1.
func column(t *table.Table, name string) int {
	if t.Header == nil {
		return -1
	}
	return slices.IndexFunc(t.Header.Cells(), func(heading string) bool { return table.SameName(heading, name) })
}

func isRF2(t *table.Table) bool { return column(t, "active") >= 0 && column(t, "typeId") >= 0 }

// readRF2 reads a snapshot, or a full release, where a description's latest row
// counts. A concept's preferred name is its fully specified one, without its semantic tag.
func (c *collector) readRF2(t *table.Table) error {
	if !isRF2(t) {
		return t.Reject(1, errors.New("the file has no header of RF2 descriptions, with active, conceptId, typeId and term"), nil)
	}
	if err := t.Check(); err != nil {
		return err
	}
	if err := t.CheckTitle(func(row table.Row) bool { return row.Width() >= t.Header.Len() && row.Len() > 2 }); err != nil {
		return err
	}
	c.system = "SNOMED CT"
	var (
		id, date, active, kind = column(t, "id"), column(t, "effectiveTime"), column(t, "active"), column(t, "typeId")
		code, name, lang       = t.Index(colCode), t.Index(colTerm), t.Index(colLanguage)

		latest []table.Row
		places = map[string]int{}
	)
	err := eachRow(t, c.Skip, func(row table.Row) error {
		if state := row.Cell(active); row.Width() < t.Header.Len() || row.Len() > t.Header.Len() || state != "0" && state != "1" {
			return fmt.Errorf("the row is not an RF2 description of %d cells, with active 0 or 1", t.Header.Len())
		}
		for _, at := range []int{code, kind} {
			if err := checkCode(row.Cell(at)); err != nil {
				return err
			}
		}
		if place, seen := places[row.Cell(id)]; !seen || id < 0 {
			places[row.Cell(id)], latest = len(latest), append(latest, row)
		} else if row.Cell(date) >= latest[place].Cell(date) {
			latest[place] = row
		}
		return nil
	})
	for i := 0; i < len(latest) && err == nil; i++ {
		row := latest[i]
		specified, text := row.Cell(kind) == fullySpecifiedName, row.Cell(name)
		if row.Cell(active) == "0" || !specified && row.Cell(kind) != synonym {
			continue
		}
		if specified {
			text = semanticTag.ReplaceAllString(strings.TrimSpace(text), "")
		}
		if rank, wanted := c.rank(row.Cell(lang), specified); wanted {
			if err = c.add(row.Cell(code), rank, text); err != nil {
				err = t.Reject(row.Line, err, c.Skip)
			}
		}
	}
	return err
}

func eachRow(t *table.Table, skip func(error), parse func(table.Row) error) error {
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		if err := parse(row); err != nil {
			if err := t.Reject(row.Line, err, skip); err != nil {
				return err
			}
		}
	}
	return nil
}
