package medspan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
)

// A jsonWriter writes objects key by key, which a struct cannot do for keys that
// only the user knows. It keeps its first error.
type jsonWriter struct {
	bytes.Buffer
	encoder *json.Encoder
	err     error
	// sink, if it is set, takes a long output in parts, and sinkErr is its first error.
	sink    io.Writer
	sinkErr error
}

func newJSONWriter() *jsonWriter {
	w := new(jsonWriter)
	w.encoder = json.NewEncoder(&w.Buffer)
	w.encoder.SetEscapeHTML(false) // the caller's encoder does it if asked
	return w
}

// spill empties a full buffer into the sink. It reports false once that has failed.
func (w *jsonWriter) spill() bool {
	const full = 1 << 20
	if w.sink != nil && w.sinkErr == nil && w.Len() >= full {
		_, w.sinkErr = w.WriteTo(w.sink)
	}
	return w.sinkErr == nil
}

func (w *jsonWriter) encode(value any) error {
	err := w.encoder.Encode(value)
	if err == nil {
		w.Truncate(w.Len() - len("\n"))
	}
	return err
}

// An objectWriter writes medspan's keys of an object, and then the user's.
type objectWriter struct {
	out    *jsonWriter
	custom jsonObject // the user's keys that are yet to be written
	empty  bool
}

func (w *jsonWriter) beginObject(custom jsonObject) *objectWriter {
	w.WriteByte('{')
	return &objectWriter{w, maps.Clone(custom), true}
}

// beginKey starts a key of medspan's. A user's key of that name gets a prefix.
func (o *objectWriter) beginKey(key string) {
	moveAside(o.custom, key)
	if !o.empty {
		o.out.WriteByte(',')
	}
	o.empty = false
	_ = o.out.encode(key) // a string always encodes
	o.out.WriteByte(':')
}

func (o *objectWriter) add(key string, value any) {
	o.beginKey(key)
	if err := o.out.encode(value); err != nil && o.out.err == nil {
		o.out.err = fmt.Errorf("the key %q: %w", key, err)
	}
}

func (o *objectWriter) end() {
	custom := o.custom
	o.custom = nil
	for _, key := range slices.Sorted(maps.Keys(custom)) {
		o.add(key, custom[key])
	}
	o.out.WriteByte('}')
}
