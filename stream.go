package medspan

import (
	"context"
	"iter"
	"time"
)

// A stream annotates its documents in groups. A CPU needs a few kilobytes of
// text to be busy and a GPU a few hundred, so the groups double for as long as
// they are quick.
const (
	firstGroupSize, largestGroupSize = 8 << 10, 1 << 20
	quickGroup                       = time.Second
	// itemSize is the bytes counted for each document and entity, on top of the text.
	itemSize = 128
)

// Stream annotates a sequence of any length, such as that of [ScanJSONL], and
// yields the documents in their order. It reads ahead by at most 1 MiB of text
// and one document, on the calling goroutine.
//
// A document that fails is yielded unchanged with its [*DocumentError], and the
// stream goes on. An error from docs is passed on in its place. Any other error,
// such as that of a cancelled context, is the last thing yielded.
func (p Pipeline) Stream(ctx context.Context, docs iter.Seq2[*Document, error]) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		var group Corpus
		size, targetSize := 0, firstGroupSize
		flush := func() bool {
			start := time.Now()
			failed, err := p.annotateGroup(ctx, group)
			if err != nil {
				yield(nil, err)
				return false
			}
			if size >= targetSize && time.Since(start) < quickGroup {
				targetSize = min(2*targetSize, largestGroupSize)
			}
			for _, doc := range group {
				if !yield(doc, failed[doc]) {
					return false
				}
			}
			group, size = nil, 0
			return true
		}
		for doc, err := range docs {
			if err != nil {
				if !flush() || !yield(doc, err) {
					return
				}
				continue
			}
			group, size = append(group, doc), size+itemSize
			if doc != nil {
				size += len(doc.Text) + itemSize*len(doc.Entities)
			}
			if (size >= targetSize || ctx.Err() != nil) && !flush() {
				return
			}
		}
		flush()
	}
}

// annotateGroup returns the errors of single documents, or else one that ends the stream.
func (p Pipeline) annotateGroup(ctx context.Context, group Corpus) (failed map[*Document]error, err error) {
	if err := ctx.Err(); err != nil || len(group) == 0 {
		return nil, err
	}
	err = p.Annotate(ctx, group...)
	failures, only := DocumentErrors(err)
	if !only {
		return nil, err
	}
	failed = make(map[*Document]error, len(failures))
	for _, failure := range failures {
		failed[failure.Document] = failure
	}
	return failed, nil
}
