package embed

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textio"
)

// bufferSize is how much of a file decides its format, and bounds a word in a binary one.
const bufferSize = 32 << 10

// ErrFormat is the cause of errors about a file that is not valid word vectors.
// One that ends too soon has the cause [io.ErrUnexpectedEOF] instead.
var ErrFormat = errors.New("invalid word vectors")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrFormat, fmt.Sprintf(format, args...))
}

// ReadConfig says how to read vectors.
type ReadConfig struct {
	// Limit keeps only so many words from the file's start, where the
	// frequent ones are. 0 keeps all.
	Limit int
	// Progress is told of the bytes read.
	Progress func(medspan.Progress)
}

// Load is [Read] for the file at a path.
func Load(ctx context.Context, path string, cfg *ReadConfig) (*Vectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(ctx, file, cfg)
}

// Read reads word2vec's text or binary format, GloVe's text, or fastText's .vec
// or .bin, compressed with gzip or not. The content says which it is. An error
// in the file is a [*medspan.ParseError], and gives the line or the byte.
func Read(ctx context.Context, r io.Reader, cfg *ReadConfig) (*Vectors, error) {
	cfg = cmp.Or(cfg, &ReadConfig{})
	if cfg.Limit < 0 {
		return nil, fmt.Errorf("the limit on words is %d, and must not be negative", cfg.Limit)
	}
	v, line, err := readAny(withProgress(ctx, r, cfg.Progress), cmp.Or(cfg.Limit, math.MaxInt32))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, &medspan.ParseError{File: textio.Name(r), Line: line, Err: err}
	}
	v.computeScales()
	return v, nil
}

// readAny also returns the line of an error in a text file.
func readAny(r io.Reader, limit int) (v *Vectors, line int, err error) {
	buffered, err := decompress(r, bufferSize)
	if err != nil {
		return nil, 0, err
	}
	start, _ := buffered.Peek(bufferSize) // an error comes again when the reader gets there
	switch {
	case bytes.HasPrefix(start, []byte(fastTextMagic)):
		v, err = decode(buffered, limit, readFastText)
	case isWord2VecBinary(start):
		v, err = decode(buffered, limit, readWord2VecBinary)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		err = malformed("this is a zip archive: unpack it first")
	case len(start) > 1 && start[0] == 0x80 && start[1] <= 5:
		err = malformed("this is a Python pickle: export it with gensim's save_word2vec_format")
	default:
		return readText(buffered, limit)
	}
	return v, 0, err
}

// decompress undoes gzip, if r starts as gzip does.
func decompress(r io.Reader, size int) (*bufio.Reader, error) {
	buffered := bufio.NewReaderSize(&stickyReader{Reader: r}, size)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return bufio.NewReaderSize(unzipped, size), nil
}

// A stickyReader repeats its first error, which Peek would otherwise use up.
type stickyReader struct {
	io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

// A progressReader reports its progress, and fails once its context ends.
type progressReader struct {
	io.Reader
	ctx      context.Context
	report   func(medspan.Progress)
	progress medspan.Progress
}

func withProgress(ctx context.Context, r io.Reader, report func(medspan.Progress)) io.Reader {
	w := &progressReader{r, ctx, report, medspan.Progress{Task: "reading vectors", Unit: "bytes"}}
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			w.progress.Total = info.Size()
		}
	}
	return w
}

func (w *progressReader) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.Reader.Read(p)
	w.progress.Done += int64(n)
	if w.report != nil && n > 0 {
		w.report(w.progress)
	}
	return n, err
}
