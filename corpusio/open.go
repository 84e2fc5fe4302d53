package corpusio

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/medspan/medspan/internal/files/save"
)

const stdinName = "standard input"

// Open opens an input that is not a corpus, such as a terminology. It undoes gzip if
// the name ends in .gz. encoding is as in [ReadConfig], and "" leaves the bytes
// as they are. The errors of this module's readers will name the file.
func (f *Files) Open(path, encoding string) (fs.File, error) {
	if err := f.AddInputs(path); err != nil {
		return nil, err
	}
	return f.open(path, encoding)
}

func (f *Files) open(path, encoding string) (fs.File, error) {
	decoder, err := decoderFor(encoding)
	if err != nil {
		return nil, err
	}
	if path == Standard {
		if f.usedStdin {
			return nil, errors.New("standard input is named twice, and can be read only once")
		}
		f.usedStdin = true
		content, err := maybeUnzipped(os.Stdin)
		if err != nil {
			return nil, fmt.Errorf("%s is no whole gzip stream: %w", stdinName, err)
		}
		return stream{os.Stdin, stdinName, decode(content, decoder)}, nil
	}
	file, err := os.Open(path)
	switch {
	case err != nil:
		return nil, err
	case save.IsGzip(path):
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s is no whole gzip file: %w", path, err), file.Close())
		}
		return stream{file, path, decode(unzipped, decoder)}, nil
	case decoder != nil:
		return stream{file, path, decode(file, decoder)}, nil
	}
	return file, nil // a reader may seek in it
}

// maybeUnzipped serves standard input, which has no name to say that it is gzip.
func maybeUnzipped(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

// decoderFor returns nil for UTF-8, whose decoder would replace bad bytes and report no error.
func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return nil, nil
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("the encoding %q is not known: name one such as latin1 or windows-1252", name)
	}
	if encoding == unicode.UTF8 {
		return nil, nil
	}
	return unicode.BOMOverride(encoding.NewDecoder()), nil
}

func decode(r io.Reader, decoder transform.Transformer) io.Reader {
	if decoder == nil {
		return r
	}
	return transform.NewReader(r, decoder)
}

// A stream is a file that is read through a filter.
type stream struct {
	file    *os.File
	name    string
	content io.Reader
}

func (s stream) Read(p []byte) (int, error) { return s.content.Read(p) }
func (s stream) Name() string               { return s.name }
func (s stream) Stat() (fs.FileInfo, error) { return s.file.Stat() }

func (s stream) Close() error {
	if s.file == os.Stdin {
		return nil
	}
	return s.file.Close()
}
