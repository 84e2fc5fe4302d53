package brat

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/medspan/medspan"
)

func parseLink(r medspan.Record) medspan.Link {
	system, code, ok := strings.Cut(valueOf(r), ":")
	switch {
	case !ok || code == "":
		system, code = "", valueOf(r)
	case system == unnamedSystem:
		system = ""
	}
	return medspan.Link{System: system, Code: code, Name: r.Text, Part: partOf(r.Type)}
}

// partOf returns the part that an N line's type names, or 0.
func partOf(lineType string) int {
	number, isPart := strings.CutPrefix(lineType, partPrefix)
	part, err := strconv.Atoi(number)
	if !isPart || err != nil {
		return 0
	}
	return max(part, 0)
}

func typeOf(link medspan.Link) string {
	if link.Part > 0 {
		return partPrefix + strconv.Itoa(link.Part)
	}
	return reference
}

func (w *writer) writeLinks(id string, e medspan.Entity) {
	if w.cfg.CodesInNotes {
		if e.Code() != "" {
			w.add("#", Note+" "+id, strings.Join(e.Codes(), "+"))
		}
		return
	}
	for _, link := range e.Links {
		system := strings.Map(func(r rune) rune {
			if r == ':' || unicode.IsSpace(r) {
				return '_'
			}
			return r
		}, link.System)
		if link.Code != "" {
			w.add("N", typeOf(link)+" "+id+" "+cmp.Or(system, unnamedSystem)+":"+link.Code, link.Name)
		}
	}
}
