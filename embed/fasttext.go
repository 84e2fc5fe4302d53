package embed

import "math"

// A fastText .bin holds a fastTextHeader, each word with a NUL and a
// fastTextEntry, and two matrices, each after a fastTextShape. The first has
// the words' own rows and then the buckets. The second has the output weights.
const (
	fastTextMagic   = "\xba\x16\x4f\x2f"
	fastTextVersion = 12

	lossNegativeSampling = 2

	modelCBOW, modelSkipGram, modelClassifier = 1, 2, 3
)

type fastTextHeader struct {
	Magic    [4]byte
	Version  int32
	Settings fastTextSettings

	Entries, Words, Labels int32
	Tokens                 int64
	Pruned                 int64 // -1 unless the model is quantised
}

type fastTextSettings struct {
	Dimension, Window, Epochs, MinCount, Negatives, WordGrams int32
	Loss, Model, Buckets, Shortest, Longest, UpdateRate       int32
	Subsampling                                               float64
}

type fastTextEntry struct {
	Count   int64
	IsLabel bool
}

type fastTextShape struct {
	Quantized  bool
	Rows, Cols int64
}

func (h fastTextHeader) check() error {
	s := h.Settings
	switch {
	case h.Version != fastTextVersion && h.Version != fastTextVersion-1:
		return malformed("fastText's format has version %d here, and only 11 and 12 are known", h.Version)
	case s.Model == modelClassifier || h.Pruned >= 0:
		return malformed("this is a fastText classifier: use the .vec file that was saved with it")
	case h.Words < 1 || h.Labels < 0 || h.Entries-h.Labels != h.Words:
		return malformed("the header counts %d words and %d labels in %d entries", h.Words, h.Labels, h.Entries)
	case s.Buckets < 0 || s.Buckets > math.MaxInt32-h.Words || s.Longest > maxGram:
		return malformed("the header has %d buckets, for n-grams of up to %d characters", s.Buckets, s.Longest)
	}
	return checkDimension(int(h.Settings.Dimension))
}

func readFastText(d *decoder, limit int) (*Vectors, error) {
	var h fastTextHeader
	if err := d.fixed(&h); err != nil {
		return nil, err
	}
	if err := h.check(); err != nil {
		return nil, err
	}
	words, cols := int(h.Words), int(h.Settings.Dimension)
	v := &Vectors{settings: h.Settings, tokens: h.Tokens, outputs: matrix{cols: cols}}
	if err := v.readEntries(d, int(h.Entries), min(words, limit)); err != nil {
		return nil, err
	}

	s := &subwords{shortest: int(h.Settings.Shortest), longest: int(h.Settings.Longest), own: matrix{cols: cols}, grams: matrix{cols: cols}}
	err := d.matrix(words+int(h.Settings.Buckets), cols, func(i int, row []float32) {
		if i < v.Len() {
			copy(s.own.add(), row)
		} else if i >= words {
			s.slots = append(s.slots, -1)
			if !isZero(row) {
				copy(s.bucketRow(int32(i-words)), row)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	err = d.matrix(words, cols, func(i int, row []float32) {
		if i < v.Len() && h.Settings.Loss == lossNegativeSampling { // the other losses' weights mean something else
			copy(v.outputs.add(), row)
		}
	})
	if err != nil {
		return nil, err
	}
	if ended, err := d.ended(); err != nil {
		return nil, err
	} else if !ended {
		return nil, moreWords(words)
	}
	v.values = s.own
	if len(s.slots) > 0 && s.longest > 0 {
		v.subwords, v.values = s, s.composeAll(v.words)
	}
	return v, nil
}

// readEntries reads the dictionary, and keeps its first words. Labels come last.
func (v *Vectors) readEntries(d *decoder, entries, keep int) error {
	v.index = map[string]int32{}
	for i := range entries {
		word, err := d.until(0)
		if err != nil {
			return err
		}
		if _, repeated := v.index[word]; repeated {
			return malformed("word %d repeats an earlier one", i+1)
		}
		var entry fastTextEntry
		if err := d.fixed(&entry); err != nil {
			return err
		}
		if i < keep {
			v.index[word], v.words, v.counts = int32(i), append(v.words, word), append(v.counts, entry.Count)
		}
	}
	return nil
}

// matrix reads a matrix that must have the given shape. It calls use on each row, in a buffer that it reuses.
func (d *decoder) matrix(rows, cols int, use func(i int, row []float32)) error {
	var shape fastTextShape
	if err := d.fixed(&shape); err != nil {
		return err
	}
	if shape.Quantized {
		return malformed("the model is quantised")
	}
	if shape.Rows != int64(rows) || shape.Cols != int64(cols) {
		return malformed("a matrix is %d by %d, and the header calls for %d by %d", shape.Rows, shape.Cols, rows, cols)
	}
	row := make([]float32, cols)
	for i := range rows {
		if err := d.vector(row); err != nil {
			return err
		}
		use(i, row)
	}
	return nil
}
