package conll

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textfile"
)

// A row is one token of a file.
type row struct {
	textfile.Line
	token, tag                string
	document, sentence, index string // from their columns, if the file has them
	start, end                int
}

// cut returns a line's cells, with the words of a label joined again.
func (sc *schema) cut(text string) cells {
	c := split(text, sc.comma)
	if !sc.keepEmpty {
		c = c.compact()
	}
	tag := sc.column[tagRole]
	if c.spaced && tag == sc.width-1 && len(c.values) > sc.width && sc.isLabel(c.values[tag], c.values[tag+1:]) {
		c.values = append(c.values[:tag], strings.Join(c.values[tag:], " "))
	}
	return c
}

// isLabel reports whether the words after a tag can only be the rest of its
// label, and not a code, score or second tag.
func (sc *schema) isLabel(tag string, words []string) bool {
	return isLabelled(tag) && !sc.oneWordLabels[tag[2:]] && strings.ContainsFunc(words[0], unicode.IsLetter) && !strings.ContainsAny(words[0], digits) &&
		!slices.ContainsFunc(words, func(word string) bool { return word == "O" || isLabelled(word) })
}

func (sc *schema) parseRow(source textfile.Line, c cells) (row, error) {
	r := row{
		Line: source, token: c.at(sc.column[tokenRole]), tag: c.at(sc.column[tagRole]),
		document: c.at(sc.column[documentRole]), sentence: c.at(sc.column[sentenceRole]), index: c.at(sc.index),
	}
	_, isIndex := lastNumber(r.index)
	switch {
	case len(c.values) < 2:
		return row{}, errors.New("want a token and a tag")
	case len(c.values) != sc.width && !sc.ragged && c.endsInTag(), len(c.values) <= sc.column[tagRole]:
		return row{}, fmt.Errorf("%d columns, where the first row has %d", len(c.values), sc.width)
	case len(c.values) > sc.width && !sc.ragged && isTag(r.tag):
		return row{}, unclear("the tag is followed by more, which may be a column or part of its label")
	case !isTag(r.tag):
		return row{}, fmt.Errorf("column %d holds %.30q, not a tag such as O or B-SINTOMA", sc.column[tagRole]+1, r.tag)
	case r.token == "":
		return row{}, errors.New("the token is empty")
	case sc.index != none && !isIndex:
		return row{}, fmt.Errorf("column %d numbers the earlier tokens, but holds no number here", sc.index+1)
	case !sc.hasOffsets():
		return r, nil
	}
	var ok bool
	r.start, r.end, ok = sc.offsets(c)
	switch {
	case !ok && sc.column[offsetsRole] >= 0:
		return row{}, fmt.Errorf("%w: want offsets such as 8_13 in column %d", medspan.ErrInvalidSpan, sc.column[offsetsRole]+1)
	case !ok:
		return row{}, fmt.Errorf("%w: want offsets in columns %d and %d", medspan.ErrInvalidSpan, sc.column[startRole]+1, sc.column[endRole]+1)
	case r.end-r.start != utf8.RuneCountInString(r.token):
		return row{}, fmt.Errorf("%w: %.80q is not as long as %d-%d in code points", medspan.ErrTextMismatch, r.token, r.start, r.end)
	}
	return r, nil
}

// dropsCell reports whether a row has a value that no document keeps. Plain
// numbers of tokens and sentences say nothing that their order does not.
func (sc *schema) dropsCell(c cells) bool {
	for column, value := range c.values {
		isSentenceName := column == sc.column[sentenceRole] && !isNumber(value)
		if value != "" && value != "_" && (!sc.uses(column) || isSentenceName) {
			return true
		}
	}
	return false
}

// extraNodePattern matches CoNLL-U's IDs of a multiword token, which repeats the
// words that follow it, and of an empty node, which is not in the text.
var extraNodePattern = regexp.MustCompile(`^\d+[-.]\d+$`)

// continues reports whether a row is in the sentence of the one before it.
func (r row) continues(previous row) bool {
	if r.document != previous.document || r.sentence != previous.sentence {
		return false
	}
	number, numbered := lastNumber(r.index)
	before, _ := lastNumber(previous.index)
	return !numbered || number > 1 || number > before
}
