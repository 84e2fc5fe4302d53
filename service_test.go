package medspan_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

// A deployment is a pipeline that was loaded from the folders in dir.
type deployment struct {
	dir     string
	tagger  *ner.Tagger
	encoder *transformer.Encoder
	linker  *el.Linker
}

// saveModels saves copies of two tiny checkpoints in dir, and a linker of one term.
func saveModels(t *testing.T, dir, taggerName, encoderName, code string) {
	t.Helper()
	tagger, err := ner.Load(t.Context(), fixture.Dir(taggerName), nil)
	fixture.Check(t, err)
	encoder, err := transformer.Load(t.Context(), fixture.Dir(encoderName), nil)
	fixture.Check(t, err)
	linker, err := el.New(t.Context(), encoder, []medspan.Term{{Code: code, Name: "tos seca"}}, nil)
	fixture.Check(t, err)
	fixture.Check(t, errors.Join(tagger.Save(dir+"/tagger"), encoder.Save(dir+"/encoder"), linker.Save(dir+"/linker")))
	fixture.Check(t, deployment{dir, tagger, encoder, linker}.close())
}

func deploy(t *testing.T, precision transformer.Precision) (d deployment) {
	t.Helper()
	d.dir = t.TempDir()
	saveModels(t, d.dir, "tagger-version1", "roberta", "R05")
	var err error
	d.tagger, err = ner.Load(t.Context(), d.dir+"/tagger", &ner.Config{Threads: 4, Precision: precision})
	fixture.Check(t, err)
	d.encoder, err = transformer.Load(t.Context(), d.dir+"/encoder", &transformer.Config{Threads: 4})
	fixture.Check(t, err)
	d.linker, err = el.Load(t.Context(), d.dir+"/linker", d.encoder, nil)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, d.close()) })
	return d
}

func (d deployment) close() error {
	return errors.Join(d.linker.Close(), d.encoder.Close(), d.tagger.Close())
}

func (d deployment) annotate(ctx context.Context, note int) (*medspan.Document, error) {
	doc := &medspan.Document{Text: fmt.Sprintf("Refiere tos%c. %sTiene fiebre.", 'a'+note, strings.Repeat("Sin cambios. ", note*note/8))}
	return doc, medspan.Pipeline{d.tagger, d.linker}.Annotate(ctx, doc)
}

// annotateDuring runs event while 24 goroutines annotate. Each must get the result
// that it would get alone, or else the allowed error with its document unchanged.
func (d deployment) annotateDuring(t *testing.T, allowed error, event func(cancel func())) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var wanted medspan.Corpus
	for note := range 24 {
		doc, err := d.annotate(ctx, note)
		fixture.Check(t, err)
		wanted = append(wanted, doc)
	}
	var started, callers sync.WaitGroup
	var over atomic.Bool
	for note, want := range wanted {
		started.Add(1)
		callers.Go(func() {
			once := sync.OnceFunc(started.Done)
			for last := false; !last; once() {
				last = over.Load()
				switch doc, err := d.annotate(ctx, note); {
				case err != nil && errors.Is(err, allowed) && doc.Entities == nil:
				case err != nil || last && allowed != nil || !cmp.Equal(doc, want):
					t.Errorf("note %d: %v\n%s", note, err, cmp.Diff(want, doc))
					last = true
				}
			}
		})
	}
	started.Wait()
	event(cancel)
	over.Store(true)
	callers.Wait()
}

func TestAResultDoesNotDependOnItsBatch(t *testing.T) {
	for _, precision := range []transformer.Precision{transformer.Float32, transformer.Int8} {
		deploy(t, precision).annotateDuring(t, nil, func(func()) {})
	}
}

func TestSavingOverModelsInUse(t *testing.T) {
	d := deploy(t, transformer.Float32)
	d.annotateDuring(t, nil, func(func()) { saveModels(t, d.dir, "bert", "distilbert", "OTHER") })
}

func TestCancellingAndClosingUnderLoadLeaveNothing(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	d := deploy(t, transformer.Float32)
	d.annotateDuring(t, context.Canceled, func(cancel func()) { cancel() })
	if runtime.GOOS == "linux" && filesInUse(t, d.dir) == 0 {
		t.Error("the open files are not seen")
	}
	d.annotateDuring(t, medspan.ErrClosed, func(func()) { fixture.Check(t, d.close()) })
	if runtime.GOOS == "linux" && filesInUse(t, d.dir) > 0 {
		t.Error("files are still open or mapped")
	}
	for wait := time.Millisecond; runtime.NumGoroutine() > goroutines; wait *= 2 {
		time.Sleep(wait)
		if wait > 5*time.Second {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-goroutines)
		}
	}
}

// filesInUse counts the process's mappings and descriptors of the files in dir.
func filesInUse(t *testing.T, dir string) int {
	mappings, err := os.ReadFile("/proc/self/maps")
	fixture.Check(t, err)
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		mappings = append(mappings, target...)
	}
	return strings.Count(string(mappings), dir)
}
