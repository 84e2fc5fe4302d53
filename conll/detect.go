package conll

import "bytes"

// Detect reports whether the start of a file, which may be cut anywhere, is
// CoNLL in a layout that [Read] takes.
func Detect(sample []byte) bool {
	corpus, err := Read(bytes.NewReader(sample[:bytes.LastIndexAny(sample, "\r\n")+1]), nil)
	return err == nil && len(corpus.Mentions()) > 0
}
