package brat

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/offsets"
)

// referenceFields converts an N line of the BioNLP Shared Tasks to brat's form. If
// the code has no prefix, the line's type is the system, as in
// NCBI_Taxonomy Annotation:T1 Referent:562.
func referenceFields(fields []string) []string {
	if len(fields) != 3 {
		return fields
	}
	kind, first, second := fields[0], fields[1], fields[2]
	if strings.HasPrefix(first, "Referent:") {
		first, second = second, first
	}
	target, hasTarget := strings.CutPrefix(first, "Annotation:")
	code, hasCode := strings.CutPrefix(second, "Referent:")
	if !hasTarget || !hasCode || code == "" {
		return fields
	}
	if kind != reference && !strings.Contains(code, ":") {
		kind, code = reference, kind+":"+code
	}
	return []string{kind, target, code}
}

var minimalSpanPattern = regexp.MustCompile(`^([^\t]+)\t\d+ \d+\t[^\t]+$`)

// dropMinimalSpan removes the offsets and text of a mention's head word, which the
// BioNLP coreference task writes after the mention's text.
func (l *line) dropMinimalSpan() {
	match, whole := minimalSpanPattern.FindStringSubmatch(l.text), offsets.Cover(l.claim.Spans)
	if match != nil && utf8.RuneCountInString(match[1]) == whole.End-whole.Start {
		l.claim.Quote, l.loss = match[1], errMinimalSpan
	}
}
