package medspan

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan/internal/files/jsonkeys"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/versions"
	"github.com/medspan/medspan/internal/text/offsets"
)

// UnmarshalJSON reads what [Document.MarshalJSON] writes, or what doccano,
// Prodigy or spaCy does, and checks each span against its quoted text, if it has
// one. Unknown keys go to Custom. After an error the document is unchanged.
func (d *Document) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil // by the convention of encoding/json
	}
	doc, err := decodeDocument(data)
	if err == nil {
		*d = *doc
	}
	return err
}

func decodeDocument(data []byte) (*Document, error) {
	keys, err := documentObject(data)
	if err != nil {
		return nil, err
	}
	// The version comes first: a later one may well have keys of other types.
	version, _ := strconv.Atoi(string(keys["version"]))
	if err := versions.Check(max(version, 1), jsonVersion); err != nil { // any other value is the user's own
		return nil, fmt.Errorf(`%w (rename a "version" key of your own)`, err)
	}
	doc := new(Document)
	if doc.Text, err = takeText(keys); err != nil {
		return nil, err
	}
	count, mention, err := takeMentions(keys)
	if err != nil {
		return nil, err
	}
	if doc.Entities, err = decodeEntities(doc.Text, count, mention); err != nil {
		return nil, err
	}
	doc.ID = take(keys, "id", readScalar)
	doc.Language = take(keys, "language", readAs[string])
	doc.Meta = take(keys, "meta", readStrings)
	doc.Origin = Origin(take(keys, "origin", readOrigin))
	doc.Extra = mapSlice(take(keys, "extra", readRecords), jsonRecord.record)
	doc.Custom = leftOver(keys)
	if err := doc.Validate(); err != nil {
		return nil, err
	}
	doc.Add() // sorts
	return doc, nil
}

func documentObject(data []byte) (jsonObject, error) {
	var keys jsonObject
	err := json.Unmarshal(data, &keys)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if keys = spacyExample(data); keys == nil {
			return nil, fmt.Errorf("a document is one whole JSON object, not a JSON %s", wrong.Value)
		}
	} else if err != nil {
		return nil, err
	}
	if keys["text"] == nil {
		lowerKeys(keys, jsonkeys.Document)
	}
	return keys, nil
}

// lowerKeys lowercases the known keys of an object whose writer capitalises all keys, as in "Text".
// In any other, a key such as "ID" is the user's own.
func lowerKeys(keys jsonObject, known []string) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if lower := strings.ToLower(key); keys[lower] == nil && slices.Contains(known, lower) {
			keys[lower] = keys[key]
			delete(keys, key)
		}
	}
}

// takeText distinguishes an empty document from one that keeps its text under another key.
func takeText(keys jsonObject) (text string, err error) {
	key := textKey(keys)
	if keys[key] == nil || string(keys[key]) == "null" {
		for _, other := range slices.Sorted(maps.Keys(keys)) {
			if !slices.Contains(jsonkeys.Document, other) && other != jsonkeys.Language {
				return "", fmt.Errorf(`the document has no "text" key, but it has the key %.40q`, other)
			}
		}
	}
	if err := takeStrictly(keys, key, &text); err != nil {
		return "", err
	}
	return text, limit.Document.Check("the text", len(text))
}

// takeStrictly decodes and removes a key that can only be medspan's.
func takeStrictly(keys jsonObject, key string, target any) error {
	if keys[key] == nil {
		return nil
	}
	err := json.Unmarshal(keys[key], target)
	delete(keys, key)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the key %q cannot hold a JSON %s", key, wrong.Value)
	}
	return err
}

func decodeEntities(text string, count int, mention func(i int) jsonObject) ([]Entity, error) {
	if count == 0 {
		return nil, nil
	}
	// A list of "0," must not cost an Entity for each item before it fails.
	const reserved = 1 << 20
	entities, claims := make([]Entity, 0, min(count, reserved)), make([]offsets.Claim, 0, min(count, reserved))
	for i := range count {
		keys := mention(i)
		claim, err := takeClaim(keys)
		if err != nil {
			return nil, fmt.Errorf("entity %d: %w", i+1, err)
		}
		entities, claims = append(entities, takeEntity(keys)), append(claims, claim)
	}
	locator := offsets.NewLocator(text, claims)
	for i, claim := range claims {
		spans, err := locator.Locate(claim)
		if err == nil {
			err = locateCues(entities[i].Assertion, locator)
		}
		if err != nil {
			return nil, fmt.Errorf("entity %d: %w", i+1, err)
		}
		entities[i].Span = offsets.Cover(spans)
		if len(spans) > 1 {
			entities[i].Fragments = mapSlice(spans, func(s offsets.Span) Span { return s })
		}
	}
	return entities, nil
}

// takeEntity reads all of a mention but its place.
func takeEntity(keys jsonObject) Entity {
	e := Entity{
		ID:         take(keys, "id", readScalar),
		Label:      take(keys, "label", readScalar),
		Score:      take(keys, "score", readScore),
		Links:      take(keys, "links", readLinks),
		Candidates: take(keys, "candidates", readCandidates),
		Assertion:  take(keys, "assertion", readAssertion).assertion(),
		Attrs:      take(keys, "attrs", readStrings),
		Section:    take(keys, "section", readAs[SectionKind]),
	}
	e.Custom = leftOver(keys)
	return e
}

// takeClaim removes the keys that say where a mention is.
func takeClaim(keys jsonObject) (offsets.Claim, error) {
	var (
		start, end *jsonOffset
		fragments  []jsonSpan
		claim      offsets.Claim
	)
	if keys == nil {
		return claim, errors.New("it is neither an object nor [start, end, label]")
	}
	for _, err := range []error{
		takeStrictly(keys, "start", &start), takeStrictly(keys, "end", &end),
		takeStrictly(keys, "fragments", &fragments), takeStrictly(keys, "text", &claim.Quote),
	} {
		if err != nil {
			return claim, err
		}
	}
	if start == nil || end == nil {
		return claim, fmt.Errorf(`%w: it needs the keys "start" and "end"`, ErrInvalidSpan)
	}
	whole := jsonSpan{*start, *end}.span()
	if len(fragments) == 0 {
		claim.Spans = []offsets.Span{whole}
		return claim, nil
	}
	claim.Spans = mapSlice(fragments, jsonSpan.span)
	if offsets.Cover(claim.Spans) != whole {
		return claim, fmt.Errorf("%w: its fragments do not run from %d to %d", ErrInvalidSpan, whole.Start, whole.End)
	}
	return claim, nil
}

// A jsonOffset also reads from 12.0, as data frames write whole numbers.
type jsonOffset int

func (o *jsonOffset) UnmarshalJSON(data []byte) error {
	n, err := strconv.Atoi(strings.TrimSuffix(string(data), ".0"))
	if err != nil {
		return fmt.Errorf("%w: the offset %.20s is not a whole number", ErrInvalidSpan, data)
	}
	*o = jsonOffset(n)
	return nil
}

func (s jsonSpan) span() offsets.Span { return offsets.Span{Start: int(s.Start), End: int(s.End)} }

// mapSlice converts each element. It returns nil for an empty slice.
func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := slices.Grow([]To(nil), len(from))
	for _, element := range from {
		to = append(to, convert(element))
	}
	return to
}
