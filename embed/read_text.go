package embed

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/medspan/medspan/internal/files/textio"
)

// header is word2vec's first line: the number of words, and their dimension.
var header = regexp.MustCompile(`^[ \t]*(\d+)[ \t]+(\d+)\s*$`)

func parseHeader(line []byte) (words, dimension int, ok bool) {
	match := header.FindSubmatch(line)
	if match == nil {
		return 0, 0, false
	}
	// A number out of range gives the largest int, which no file can honour.
	words, _ = strconv.Atoi(string(match[1]))
	dimension, _ = strconv.Atoi(string(match[2]))
	return words, dimension, true
}

func checkDimension(dimension int) error {
	if dimension < 1 || dimension > maxDimension {
		return malformed("the dimension is %d, and must be from 1 to %d", dimension, maxDimension)
	}
	return nil
}

func fewerWords(found, declared int) error {
	return fmt.Errorf("%w after %d of the %d words that the header promises", io.ErrUnexpectedEOF, found, declared)
}

func moreWords(declared int) error {
	return malformed("the file goes on after the %d words that the header promises", declared)
}

// readText reads a word and its values from each line, after a header or, as GloVe has it, without.
func readText(r io.Reader, limit int) (v *Vectors, line int, err error) {
	v = new(Vectors)
	declared := -1
	lines := scanLines(r)
	for v.Len() < limit && lines.Scan() {
		line++
		text := bytes.TrimRight(lines.Bytes(), " \t")
		if len(text) == 0 {
			continue
		}
		if v.Dimension() == 0 {
			if declared, v.values.cols, err = shapeOf(text); err != nil {
				return nil, line, err
			} else if declared >= 0 {
				continue
			}
		}
		if v.Len() == declared {
			return nil, line, moreWords(declared)
		}
		word, values, _ := bytes.Cut(text, []byte(" "))
		if err := parseValues(v.values.add(), values); err != nil {
			return nil, line, err
		}
		v.words = append(v.words, string(word))
	}
	switch err := lines.Err(); {
	case v.Len() == limit:
	case errors.Is(err, bufio.ErrTooLong):
		return nil, line + 1, malformed("the line is too long to be one vector")
	case err != nil:
		return nil, line + 1, err
	case v.Len() < declared:
		return nil, line + 1, fewerWords(v.Len(), declared)
	case v.Len() == 0:
		return nil, 0, malformed("the file holds no words")
	}
	v.indexWords()
	return v, 0, nil
}

// shapeOf reads a file's first line. The number of words is -1 unless that is a header.
func shapeOf(line []byte) (words, dimension int, err error) {
	words, dimension, ok := parseHeader(line)
	if !ok {
		word, values, _ := bytes.Cut(line, []byte(" "))
		// After a tab, the first value would pass for a part of the word.
		words, dimension = -1, len(bytes.Fields(values))
		if dimension == 0 || bytes.ContainsRune(word, '\t') {
			return 0, 0, malformed("want a word and its values, separated by spaces")
		}
	}
	return words, dimension, checkDimension(dimension)
}

// scanLines splits at LF, CRLF or CR. Unlike [textfile.Lines] it reuses its memory:
// a string for each line would let garbage grow as large as the vectors.
func scanLines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(textio.NewReader(r))
	lines.Buffer(make([]byte, 64<<10), 64*maxDimension)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		line, _, ended := bytes.Cut(data, []byte("\n"))
		if cr := bytes.IndexByte(line, '\r'); cr >= 0 && cr < len(line)-1 {
			return cr + 1, line[:cr], nil
		}
		if !ended && lines.Err() != nil {
			return 0, nil, nil // the failure to read is the cause, not the half line before it
		}
		return bufio.ScanLines(data, atEOF)
	})
	return lines
}

// parseValues fills a vector from numbers that spaces separate.
func parseValues(vector []float32, text []byte) error {
	found := 0
	for len(text) > 0 {
		if text[0] == ' ' {
			text = text[1:]
			continue
		}
		value, size := parseShortDecimal(text)
		if size == 0 {
			field, _, _ := bytes.Cut(text, []byte(" "))
			number, err := strconv.ParseFloat(string(field), 64)
			value, size = float32(number), len(field)
			if err != nil || notFinite(value) {
				return malformed("value %d is %.30q, which is not a finite number", found+1, field)
			}
		}
		if found < len(vector) {
			vector[found] = value
		}
		found, text = found+1, text[min(size+1, len(text)):]
	}
	if found != len(vector) {
		return malformed("the word has %d values, and the file's dimension is %d", found, len(vector))
	}
	return nil
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShortDecimal reads a first field such as -0.0123, or returns a size of 0.
// Up to 15 digits and their power of ten are exact in a float64, so one division
// gives what strconv does, several times faster.
func parseShortDecimal(text []byte) (value float32, size int) {
	start := 0
	if text[0] == '-' {
		start = 1
	}
	var digits int64
	for size = start; size < len(text) && text[size]-'0' <= 9; size++ {
		digits = digits*10 + int64(text[size]-'0')
	}
	whole, decimals := size-start, 0
	if size < len(text) && text[size] == '.' {
		for size++; size < len(text) && text[size]-'0' <= 9; size++ {
			digits, decimals = digits*10+int64(text[size]-'0'), decimals+1
		}
	}
	if whole == 0 || whole+decimals >= len(powersOfTen) || size < len(text) && text[size] != ' ' {
		return 0, 0
	}
	return float32(float64(digits)/powersOfTen[decimals]) * float32(1-2*start), size
}
