package tokenizer

import (
	"cmp"
	"slices"
	"unicode"
)

// An addedToken is a token outside the model's vocabulary. An ordinary one is
// matched whole, before the model sees the text. A special one is never matched.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`
	Normalized bool   `json:"normalized"`  // match in the normalized text
	SingleWord bool   `json:"single_word"` // never match inside a word
	LStrip     bool   `json:"lstrip"`      // include the spaces before
	RStrip     bool   `json:"rstrip"`      // include the spaces after

	pattern []char
}

// addedTokens holds tokens by their first character, longest first.
type addedTokens map[rune][]addedToken

func indexAdded(tokens []addedToken, normalize normalizer) (raw, normalized addedTokens) {
	raw, normalized = addedTokens{}, addedTokens{}
	for i, token := range tokens {
		tokens[i].pattern = charsOf(token.Content)
		if token.Normalized {
			tokens[i].pattern = normalize(tokens[i].pattern)
		}
	}
	slices.SortStableFunc(tokens, func(a, b addedToken) int { return cmp.Compare(len(b.pattern), len(a.pattern)) })
	for _, token := range tokens {
		if token.Special || len(token.pattern) == 0 {
			continue
		}
		index, first := raw, token.pattern[0].r
		if token.Normalized {
			index = normalized
		}
		index[first] = append(index[first], token)
	}
	return raw, normalized
}

// cut splits text at the added tokens. In order, it calls found with each token, and
// other with each stretch of text between them.
func (a addedTokens) cut(text []char, found func(id int32, chars []char), other func([]char)) {
	done := 0
	for next := 0; next < len(text) && len(a) > 0; {
		token := a.longestAt(text[next:])
		if token == nil {
			next++
			continue
		}
		start, end := next, next+len(token.pattern)
		next = end
		if token.SingleWord && (start > 0 && isWordChar(text[start-1].r) || end < len(text) && isWordChar(text[end].r)) {
			continue
		}
		if token.LStrip {
			start -= trailing(text[done:start], unicode.IsSpace)
		}
		if token.RStrip {
			end += leading(text[end:], unicode.IsSpace)
		}
		if done < start {
			other(text[done:start])
		}
		found(token.ID, text[start:end])
		done, next = end, end
	}
	if done < len(text) {
		other(text[done:])
	}
}

func (a addedTokens) longestAt(text []char) *addedToken {
	candidates := a[text[0].r]
	for i := range candidates {
		pattern := candidates[i].pattern
		if len(pattern) <= len(text) && slices.EqualFunc(pattern, text[:len(pattern)], func(a, b char) bool { return a.r == b.r }) {
			return &candidates[i]
		}
	}
	return nil
}
