package labelstudio

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/medspan/medspan"
)

// address matches what a task has in place of a text that is kept in a file.
var address = regexp.MustCompile(`^((https?|s3|gs|azure-blob)://|/data/)\S+$`)

// textColumn returns the data column that holds a task's text.
func (r *reader) textColumn(t *task) (string, error) {
	if t.fault != nil {
		return "", t.fault
	}
	var columns []string
	for _, key := range slices.Sorted(maps.Keys(t.data)) {
		if t.data[key][0] == '"' && (r.Text == "" || key == r.Text) {
			columns = append(columns, key)
		}
	}
	regions := t.results.regions
	if slices.ContainsFunc(regions, func(other *region) bool {
		return other.target != "" && regions[0].target != "" && other.target != regions[0].target
	}) {
		return "", errors.New("its regions lie in several texts, and a document has one")
	}
	preferred := []string{r.column, "text"}
	if len(regions) > 0 {
		preferred = slices.Insert(preferred, 0, regions[0].target)
	}
	fitting := quotedColumns(t.data, columns, regions)
	if len(fitting) > 0 {
		columns = fitting
	}
	column := slices.IndexFunc(preferred, func(key string) bool { return slices.Contains(columns, key) })
	switch {
	case column >= 0:
		columns = preferred[column : column+1]
	case len(columns) == 0 && r.Text != "":
		return "", fmt.Errorf("the data has no text under %.40q", r.Text)
	case len(columns) == 0:
		return "", errors.New("the data has no text")
	case len(fitting) == 0 && r.column != "" && len(t.data) > 1:
		return "", fmt.Errorf("the data has no text under %.40q", r.column)
	case len(columns) > 1 && len(regions) > 0 && regions[0].fault != nil:
		return "", regions[0].fault
	case len(columns) > 1 && len(regions) > 0 && regions[0].quote != "" && len(fitting) == 0:
		first := regions[0]
		return "", fmt.Errorf("%w: %.80q is not at %d-%d in any column", medspan.ErrTextMismatch, first.quote, first.span.Start, first.span.End)
	case len(columns) > 1:
		return "", fmt.Errorf(`%w: no quoted span shows which of %.40q is the text: name its column, as in text=body, or call it "text"`, medspan.ErrColumns, columns[:min(len(columns), 10)])
	}
	if len(fitting) > 0 {
		r.column = columns[0]
	}
	return columns[0], nil
}

// quotedColumns returns the columns that hold the most of the regions' quotes, if any does.
func quotedColumns(data object, columns []string, regions []*region) (best []string) {
	var sample []*region
	for _, r := range regions {
		if r.fault == nil && r.quote != "" && len(sample) < 20 {
			sample = append(sample, r)
		}
	}
	most := 1
	for _, column := range columns {
		text, hits := data.text(column), 0
		locator := newLocator(text, sample)
		for _, r := range sample {
			if _, err := locator.Locate(r.claim(text)); err == nil {
				hits++
			}
		}
		if hits > most {
			best, most = nil, hits
		}
		if hits == most {
			best = append(best, column)
		}
	}
	return best
}
