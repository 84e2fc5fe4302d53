package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/table"
)

// The three columns that describe a code count only together, since one alone is
// more likely the user's. The longer headings serve a table that has such a one.
var (
	shortDetails = []string{"name", "system", "confidence"}
	longDetails  = []string{"code_name", "code_system", "code_confidence"}
)

// betweenParts separates the details of a composite's concepts. Its codes have a + between them.
const betweenParts = " | "

func bestLinks(m *medspan.Mention) []medspan.Link { return medspan.Entity{Links: m.Links}.BestLinks() }

// wholeCode returns a mention's best code, or those of its parts as 11+22.
func wholeCode(m *medspan.Mention) string {
	if !isComposite(m) {
		return m.Code()
	}
	return strings.Join(m.Codes(), "+")
}

func isComposite(m *medspan.Mention) bool { return len(m.Links) > 0 && m.Links[0].Part > 0 }

func hasCandidates(m medspan.Mention) bool { return len(m.Candidates) > 0 }

func hasDetails(m medspan.Mention) bool {
	return hasCandidates(m) || slices.ContainsFunc(m.Links, func(link medspan.Link) bool {
		return link.Name != "" || link.System != "" || link.Confidence != 0
	})
}

// detailFields returns the name, the system and the confidence, under headings that others do not have.
func detailFields(others []string) []field {
	headings := shortDetails
	if slices.ContainsFunc(others, func(other string) bool { return hasHeading(shortDetails, other) }) {
		headings = longDetails
	}
	return []field{
		{headings[0], eachPart(func(link medspan.Link) string { return link.Name })},
		{headings[1], eachPart(func(link medspan.Link) string { return link.System })},
		{headings[2], eachPart(formatConfidence)},
	}
}

func hasHeading(headings []string, name string) bool {
	return slices.ContainsFunc(headings, func(heading string) bool { return table.SameName(heading, name) })
}

func eachPart(detail func(medspan.Link) string) func(*medspan.Mention) string {
	return func(m *medspan.Mention) string {
		var values []string
		for _, link := range bestLinks(m) {
			values = append(values, detail(link))
		}
		if strings.Join(values, "") == "" {
			return ""
		}
		return strings.Join(values, betweenParts)
	}
}

func formatConfidence(link medspan.Link) string {
	if link.Confidence == 0 {
		return ""
	}
	return strconv.FormatFloat(link.Confidence, 'f', -1, 64)
}

// links returns a row's links, and the columns of details that they hold. Details
// that describe no code, as with a confidence of "high", stay attributes.
func (t *tsv) links(row table.Row) (links []medspan.Link, used []int) {
	code := row.Cell(t.at[colCode])
	if code == "" {
		return nil, nil
	}
	if t.detailsAt != nil {
		cells := [3]string{row.Cell(t.detailsAt[0]), row.Cell(t.detailsAt[1]), row.Cell(t.detailsAt[2])}
		if parts := parseParts(code, cells); parts != nil {
			return parts, t.detailsAt
		}
		if link, ok := parseLink(code, cells); ok {
			return []medspan.Link{link}, t.detailsAt
		}
	}
	return []medspan.Link{{Code: code}}, nil
}

// parseParts returns nil unless the details show that a code such as 11+22 is a composite.
func parseParts(code string, cells [3]string) (links []medspan.Link) {
	codes := strings.Split(code, "+")
	if len(codes) < 2 || cells == [3]string{} {
		return nil
	}
	details := make([][3]string, len(codes))
	for column, cell := range cells {
		values := strings.Split(" "+cell+" ", betweenParts) // an empty first or last value has lost its space
		if cell != "" && len(values) != len(codes) {
			return nil
		}
		for i, value := range values {
			details[i][column] = strings.TrimSpace(value)
		}
	}
	for i, code := range codes {
		link, ok := parseLink(code, details[i])
		if !ok {
			return nil
		}
		link.Part = i + 1
		links = append(links, link)
	}
	return links
}

func parseLink(code string, details [3]string) (link medspan.Link, ok bool) {
	if isMissing(details[2]) {
		details[2] = "0"
	}
	confidence, err := strconv.ParseFloat(strings.Replace(details[2], ",", ".", 1), 64)
	link = medspan.Link{Code: code, Name: details[0], System: details[1], Confidence: confidence}
	return link, err == nil && confidence >= 0 && confidence <= 1
}
