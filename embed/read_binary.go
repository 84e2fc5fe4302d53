package embed

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A decoder reads the parts of a binary file, and knows where they start.
type decoder struct {
	r             *bufio.Reader
	start, offset int64 // of the last part, and of the next
	buffer        []byte
}

// decode runs a format's reader, and puts the position into its error.
func decode(r *bufio.Reader, limit int, read func(*decoder, int) (*Vectors, error)) (*Vectors, error) {
	d := &decoder{r: r}
	v, err := read(d, limit)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("byte %d: %w", d.start, err)
	}
	return v, nil
}

func (d *decoder) advance(size int) { d.start, d.offset = d.offset, d.offset+int64(size) }

// fixed reads a value of a fixed size.
func (d *decoder) fixed(value any) error {
	d.advance(binary.Size(value))
	return binary.Read(d.r, binary.LittleEndian, value)
}

// until reads the text before a delimiter, and the delimiter.
func (d *decoder) until(delimiter byte) (string, error) {
	text, err := d.r.ReadSlice(delimiter)
	d.advance(len(text))
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return "", malformed("a word is longer than %d bytes", len(text))
	case err != nil:
		return "", err
	}
	return string(text[:len(text)-1]), nil
}

func (d *decoder) vector(vector []float32) error {
	if len(d.buffer) != 4*len(vector) {
		d.buffer = make([]byte, 4*len(vector))
	}
	d.advance(len(d.buffer))
	if _, err := io.ReadFull(d.r, d.buffer); err != nil {
		return err
	}
	for i := range vector {
		vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(d.buffer[4*i:]))
		if notFinite(vector[i]) {
			d.start += int64(4 * i)
			return malformed("value %d of a vector is %v, which is not a finite number", i+1, vector[i])
		}
	}
	return nil
}

// ended reports whether only white space is left. Reaching the end also makes gzip check its sum.
func (d *decoder) ended() (bool, error) {
	for {
		d.advance(1)
		switch b, err := d.r.ReadByte(); {
		case err == io.EOF:
			return true, nil
		case err != nil || b != '\n' && b != '\r' && b != ' ':
			return false, err
		}
	}
}

// isWord2VecBinary tells the two word2vec formats apart, which share their header.
func isWord2VecBinary(start []byte) bool {
	first, rest, _ := bytes.Cut(start, []byte("\n"))
	_, dimension, ok := parseHeader(first)
	if !ok {
		return false
	}
	// Either sign of text is enough, so that a faulty text file gets a text file's error.
	startsAsText := regexp.MustCompile(fmt.Sprintf(`^\s*[^ ]*( +[-+.,\deE]+){%d}\s`, min(dimension, 3))).Match(rest)
	if len(start) == bufferSize {
		rest = rest[:bytes.LastIndexAny(rest, " \x00")+1] // start may end inside a character
	}
	return !startsAsText && (!utf8.Valid(rest) || bytes.IndexByte(rest, 0) >= 0)
}

// readWord2VecBinary reads a header, then each word, a space and its float32s.
func readWord2VecBinary(d *decoder, limit int) (*Vectors, error) {
	first, err := d.until('\n')
	if err != nil {
		return nil, err
	}
	declared, dimension, _ := parseHeader([]byte(first))
	if err := checkDimension(dimension); err != nil {
		return nil, err
	}
	v := &Vectors{values: matrix{cols: dimension}}
	for v.Len() < min(declared, limit) {
		word, err := d.until(' ')
		if err == nil {
			err = d.vector(v.values.add())
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fewerWords(v.Len(), declared)
		} else if err != nil {
			return nil, err
		}
		v.words = append(v.words, strings.TrimLeft(word, "\n")) // the C program ends each vector with one
	}
	if v.Len() == declared {
		if ended, err := d.ended(); err != nil {
			return nil, err
		} else if !ended {
			return nil, moreWords(declared)
		}
	}
	v.indexWords()
	return v, nil
}
