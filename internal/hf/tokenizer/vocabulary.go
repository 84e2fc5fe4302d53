package tokenizer

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A vocabulary is written as an object of pieces and ids, or for Unigram, as a
// list of pieces and scores.
type vocabulary struct {
	entries []entry   // of two with the same text, the later counts
	scores  []float64 // by id
}

type entry struct {
	text string
	id   int32
}

func (v *vocabulary) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return v.readScored(string(data))
	}
	var ids map[string]int32
	err := json.Unmarshal(data, &ids)
	v.entries = make([]entry, 0, len(ids))
	for text, id := range ids {
		v.entries = append(v.entries, entry{text, id})
	}
	return err
}

func (v *vocabulary) idOf(role, piece string) (int32, error) {
	for _, e := range slices.Backward(v.entries) {
		if e.text == piece {
			return e.id, nil
		}
	}
	return 0, fmt.Errorf("the vocabulary lacks the %s %q", role, piece)
}

func (v *vocabulary) byText() map[string]int32 {
	ids := make(map[string]int32, len(v.entries))
	for _, e := range v.entries {
		ids[e.text] = e.id
	}
	return ids
}

// removeSpecial removes the special pieces and the unknown one, so that no text matches them.
func (v *vocabulary) removeSpecial(special map[int32]bool, unknown int32) {
	v.entries = slices.DeleteFunc(v.entries, func(e entry) bool { return special[e.id] || e.id == unknown })
}

// idRange returns the lowest and the highest id.
func (v *vocabulary) idRange() (lowest, highest int32) {
	lowest, highest = math.MaxInt32, noID
	for _, e := range v.entries {
		lowest, highest = min(lowest, e.id), max(highest, e.id)
	}
	return lowest, highest
}

// readScored reads valid JSON of the form [["piece", score], ...]. For XLM-R's
// 250,000 entries, encoding/json would take most of a program's start-up time.
func (v *vocabulary) readScored(list string) error {
	const space = " \t\r\n"
	count := strings.Count(list, "[")
	v.entries, v.scores = make([]entry, 0, count), make([]float64, 0, count)
	for rest := strings.TrimLeft(list[1:], space); rest != "]"; rest = strings.TrimLeft(rest, ","+space) {
		item, isList := strings.CutPrefix(rest, "[")
		piece, item, hasPiece := cutString(strings.TrimLeft(item, space))
		number, item, _ := strings.Cut(item, "]")
		score, err := parseScore(strings.Trim(number, ","+space))
		if !isList || !hasPiece || err != nil {
			return fmt.Errorf("entry %d of the vocabulary is not a piece with a score", len(v.scores))
		}
		v.entries = append(v.entries, entry{piece, int32(len(v.scores))})
		v.scores = append(v.scores, score)
		rest = item
	}
	return nil
}

// cutString reads the JSON string with which s begins.
func cutString(s string) (value, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", "", false
	}
	end, escaped := 1, false
	for ; s[end] != '"'; end++ {
		if s[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	if !escaped {
		return s[1:end], s[end+1:], true
	}
	var unescaped string
	err := json.Unmarshal([]byte(s[:end+1]), &unescaped)
	return unescaped, s[end+1:], err == nil
}

// parseScore rounds twice, as the reference does: it converts the digits, and then
// divides by a power of ten. The last bit can be off, and that bit decides ties
// between segmentations such as c|cc and cc|c.
func parseScore(number string) (float64, error) {
	whole, fraction, _ := strings.Cut(number, ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return strconv.ParseFloat(number, 64)
	}
	return float64(digits) / math.Pow10(len(fraction)), nil
}
