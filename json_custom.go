package medspan

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
)

// Custom holds the keys that medspan does not know. It also holds a known key
// whose value says more than its field can, such as the number in "id":17. That
// value is written back as long as the field has not changed.

// A fit says how well a field holds a JSON value.
type fit int

const (
	exact   fit = iota // the field gives the value back
	loose              // the field has its meaning, but not its types or all its keys
	foreign            // the user has given the key another meaning
)

// A valueReader gives the field for a value. For a foreign one, that is zero.
type valueReader[T any] func(json.RawMessage) (T, fit)

// take reads a key, and removes it unless it is needed to write the value again.
func take[T any](keys jsonObject, key string, read valueReader[T]) (value T) {
	if keys[key] == nil {
		return value
	}
	value, fits := read(keys[key])
	if fits == exact && !isZero(value) {
		delete(keys, key)
	}
	return value
}

// put is the inverse of take.
func put[T any](o *objectWriter, key string, value T, read valueReader[T]) {
	if given := o.custom[key]; given != nil {
		before, fits := read(given)
		if fits != foreign || isZero(value) {
			delete(o.custom, key)
		}
		if reflect.DeepEqual(before, value) {
			o.add(key, given)
			return
		}
	}
	if !isZero(value) {
		o.add(key, value)
	}
}

// putStrings is put for Meta and Attrs. Where some values have changed, the others keep their types.
func putStrings(o *objectWriter, key string, values map[string]string) {
	var given jsonObject
	if len(values) == 0 {
		put(o, key, nil, readStrings)
		return
	}
	if o.custom[key] != nil && json.Unmarshal(o.custom[key], &given) == nil {
		delete(o.custom, key)
	}
	typed := make(map[string]any, len(values))
	for name, value := range values {
		typed[name] = value
		if given[name] != nil && textOf(given[name]) == value {
			typed[name] = given[name]
		}
	}
	o.add(key, typed)
}

func isZero[T any](value T) bool { return reflect.ValueOf(value).IsZero() }

// textOf returns a string's content, "" for null, and the JSON of anything else.
func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(compact(value))
	}
	return text
}

func isNumber(value json.RawMessage) bool {
	return len(value) > 0 && (value[0] == '-' || value[0] >= '0' && value[0] <= '9')
}

// readScalar also takes a number, as exports from databases have for IDs.
func readScalar(value json.RawMessage) (string, fit) {
	if isNumber(value) {
		return string(value), loose
	}
	return readAs[string](value)
}

func readScore(value json.RawMessage) (float64, fit) { return readAs[float64](value) }

func readStrings(value json.RawMessage) (map[string]string, fit) {
	given, fits := readAs[jsonObject](value)
	if len(given) == 0 {
		return nil, fits
	}
	values := make(map[string]string, len(given))
	for name, value := range given {
		values[name] = textOf(value)
		if value[0] != '"' {
			fits = loose
		}
	}
	return values, fits
}

func readOrigin(value json.RawMessage) (jsonOrigin, fit) {
	origin, fits := readAs[jsonOrigin](value)
	if fits == loose && isZero(origin) {
		return origin, foreign
	}
	return origin, fits
}

func readRecords(value json.RawMessage) ([]jsonRecord, fit) {
	records, fits := readAs[[]jsonRecord](value)
	if fits == loose && slices.ContainsFunc(records, func(r jsonRecord) bool { return r.Format == "" }) {
		return nil, foreign
	}
	return append([]jsonRecord(nil), records...), fits
}

func readLinks(value json.RawMessage) ([]Link, fit) {
	if links, fits := readAs[[]Link](value); fits == exact {
		return append([]Link(nil), links...), fits
	}
	objects, _ := readAs[[]jsonObject](value)
	links := mapSlice(objects, func(keys jsonObject) Link {
		return Link{
			System: take(keys, "system", readScalar), Code: take(keys, "code", readScalar),
			Name: take(keys, "name", readScalar), Score: take(keys, "score", readScore),
			Confidence: take(keys, "confidence", readScore), Part: take(keys, "part", readAs[int]),
		}
	})
	if links == nil || slices.ContainsFunc(links, func(link Link) bool { return link.Code == "" }) {
		return nil, foreign
	}
	return links, loose
}

func readAs[T any](value json.RawMessage) (T, fit) {
	var field, zero T
	if json.Unmarshal(value, &field) != nil {
		return zero, foreign
	}
	if bytes.IndexAny(value, "{[") == 0 {
		strict := json.NewDecoder(bytes.NewReader(value))
		strict.DisallowUnknownFields()
		if strict.Decode(new(T)) != nil {
			return field, loose
		}
	}
	return field, exact
}

// leftOver returns the keys that were not taken, as a Custom field holds them.
func leftOver(keys jsonObject) jsonObject {
	if len(keys) == 0 {
		return nil
	}
	custom := make(jsonObject, len(keys))
	for key, value := range keys {
		custom[key] = compact(value)
	}
	return custom
}

func compact(value json.RawMessage) json.RawMessage {
	var out bytes.Buffer
	_ = json.Compact(&out, value) // the value is part of a text that was decoded
	return out.Bytes()
}

func cloneCustom(custom jsonObject) jsonObject {
	clone := maps.Clone(custom)
	for key, value := range clone {
		clone[key] = slices.Clone(value)
	}
	return clone
}
