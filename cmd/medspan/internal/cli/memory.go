package cli

import (
	"context"
	"os"
	"runtime/debug"
	"slices"

	"github.com/medspan/medspan"
)

// earlyCollection is an annotator that changes no document. By default Go lets garbage
// grow as large as the live data, which for a long document are its many entities. From
// the first such document on, it is collected at a sixth of that, unless GOGC is set.
type earlyCollection struct{}

func (earlyCollection) Annotate(_ context.Context, docs ...*medspan.Document) error {
	isLong := func(doc *medspan.Document) bool { return len(doc.Text) > 2<<20 }
	if slices.ContainsFunc(docs, isLong) && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(16)
	}
	return nil
}
