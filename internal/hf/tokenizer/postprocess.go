package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode"
)

// A postProcessor puts special ids around a sequence, and trims the tokens' offsets.
type postProcessor struct {
	prefix, suffix []int32
	trimSpaces     bool // leave a token's spaces out of its offsets
	keepFirstSpace bool // except a single space at the start of the text
}

// A postSpec has the fields of every type of post-processor.
type postSpec struct {
	Type string `json:"type"`

	Steps []*postSpec `json:"processors"` // Sequence

	Cls *namedID `json:"cls"` // BertProcessing, RobertaProcessing
	Sep *namedID `json:"sep"`

	TrimOffsets    bool `json:"trim_offsets"` // RobertaProcessing, ByteLevel
	AddPrefixSpace bool `json:"add_prefix_space"`

	Template      []struct{ SpecialToken, Sequence *struct{ ID string } } `json:"single"` // TemplateProcessing
	SpecialTokens map[string]struct{ IDs []int32 }                        `json:"special_tokens"`
}

// A namedID is written ["[CLS]", 101].
type namedID struct{ id int32 }

func (n *namedID) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{new(string), &n.id})
}

// applyTo adds what s describes to p.
func (s *postSpec) applyTo(p *postProcessor) error {
	if s == nil {
		return nil
	}
	if s.TrimOffsets {
		p.trimSpaces, p.keepFirstSpace = true, s.AddPrefixSpace
	}
	switch s.Type {
	case "Sequence":
		for _, step := range s.Steps {
			if err := step.applyTo(p); err != nil {
				return err
			}
		}
	case "ByteLevel":
	case "BertProcessing", "RobertaProcessing":
		if s.Cls == nil || s.Sep == nil {
			return fmt.Errorf("post_processor %s lacks cls or sep", s.Type)
		}
		p.enclose([]int32{s.Cls.id}, []int32{s.Sep.id})
	case "TemplateProcessing":
		return s.applyTemplate(p)
	default:
		return fmt.Errorf("post_processor %q is %w", s.Type, errUnsupported)
	}
	return nil
}

func (s *postSpec) applyTemplate(p *postProcessor) error {
	sides := [][]int32{nil}
	for _, item := range s.Template {
		if item.SpecialToken == nil {
			sides = append(sides, nil)
			continue
		}
		token, ok := s.SpecialTokens[item.SpecialToken.ID]
		if !ok {
			return fmt.Errorf("the post_processor gives no id for %q", item.SpecialToken.ID)
		}
		sides[len(sides)-1] = append(sides[len(sides)-1], token.IDs...)
	}
	if len(sides) != 2 {
		return errors.New("the post_processor's template must hold the sequence once")
	}
	p.enclose(sides[0], sides[1])
	return nil
}

func (p *postProcessor) enclose(prefix, suffix []int32) {
	p.prefix, p.suffix = slices.Concat(prefix, p.prefix), slices.Concat(p.suffix, suffix)
}

// offsets returns the range of text that a token of the given chars covers.
func (p *postProcessor) offsets(text string, chars []char) (start, end int) {
	first, last := chars[0], chars[len(chars)-1]
	if !p.trimSpaces {
		return first.at, last.end(text)
	}
	spaces := leading(chars, isTrimmed)
	keepStart := p.keepFirstSpace && first.at == 0 && spaces == 1
	switch {
	case spaces == len(chars) && (keepStart || last.inserted):
		return first.at, first.at
	case spaces == len(chars):
		return last.end(text), last.end(text)
	case !keepStart:
		first = chars[spaces]
	}
	return first.at, chars[len(chars)-1-trailing(chars, isTrimmed)].end(text)
}

func isTrimmed(r rune) bool { return r == byteAlphabet[' '] || unicode.IsSpace(r) }
