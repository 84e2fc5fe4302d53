//go:build unix

package medspan_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/hf/weights"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

// isolated runs a test in a process of its own, since a fault would end all the others.
func isolated(t *testing.T, test func()) {
	const inside = "MEDSPAN_TEST_ISOLATED"
	if os.Getenv(inside) != "" {
		test()
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inside+"=1")
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// A change alters the file at path, whose content is old.
type change func(path string, old []byte) error

// altered is a file of the same size and form, with other values in all but its header.
func altered(content []byte) []byte {
	content = slices.Clone(content)
	for i := len(content) / 4 &^ 3; i < len(content); i += 4 {
		content[i+1] ^= 0x40
	}
	return content
}

var overwrites = map[string]change{
	"empty":        func(path string, _ []byte) error { return os.Truncate(path, 0) },
	"cut":          func(path string, old []byte) error { return os.Truncate(path, int64(len(old)/5)) },
	"cp":           func(path string, old []byte) error { return os.WriteFile(path, altered(old), 0o666) },
	"cp of larger": func(path string, old []byte) error { return os.WriteFile(path, slices.Concat(old[:64], old), 0o666) },
	"cp -p": func(path string, old []byte) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		return errors.Join(os.WriteFile(path, altered(old), 0o666), os.Chtimes(path, info.ModTime(), info.ModTime()))
	},
}

var harmless = map[string]change{
	"chmod": func(path string, _ []byte) error { return os.Chmod(path, 0o400) },
	"ln":    func(path string, _ []byte) error { return os.Link(path, path+".link") },
	"touch": func(path string, _ []byte) error { return os.Chtimes(path, time.Now(), time.Now().Add(time.Hour)) },
	"rm":    func(path string, _ []byte) error { return os.Remove(path) },
	"mv": func(path string, old []byte) error {
		return errors.Join(os.WriteFile(path+".new", altered(old), 0o666), os.Rename(path+".new", path))
	},
}

// deployedFiles has the error that a change to each may cause.
var deployedFiles = map[string]error{
	"tagger/model.safetensors": weights.ErrChanged, "encoder/model.safetensors": weights.ErrChanged, "linker/index.bin": el.ErrDamaged,
}

func (c change) apply(t *testing.T, path string) {
	old, err := os.ReadFile(path)
	fixture.Check(t, err)
	time.Sleep(20 * time.Millisecond) // a file's times may be as coarse as the kernel's tick
	fixture.Check(t, c(path, old))
}

func savedContent(t *testing.T, save func(dir string) error, name string) ([]byte, error) {
	dir := filepath.Join(t.TempDir(), "saved")
	if err := save(dir); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, name))
}

var trainingCorpus = medspan.Corpus{{ID: "1", Text: "Refiere tos.", Entities: []medspan.Entity{{Span: medspan.Span{Start: 8, End: 11}, Label: "SINTOMA"}}}}

func trainedContent(t *testing.T, encoder *transformer.Encoder, progress func(medspan.Progress)) ([]byte, error) {
	recipe := ner.DefaultRecipe()
	recipe.Epochs, recipe.Progress = 1, progress
	tagger, err := ner.Train(t.Context(), encoder, trainingCorpus, nil, recipe)
	if err != nil {
		return nil, err
	}
	defer tagger.Close()
	return savedContent(t, tagger.Save, "model.safetensors")
}

// uses are the calls that read the files, each named after the folder that it depends on.
var uses = map[string]func(*testing.T, deployment) (any, error){
	"all/annotate":  func(t *testing.T, d deployment) (any, error) { return d.annotate(t.Context(), 3) },
	"encoder/embed": func(t *testing.T, d deployment) (any, error) { return d.encoder.Embed(t.Context(), "disnea") },
	"linker/terms":  func(_ *testing.T, d deployment) (any, error) { return d.linker.Terms() },
	"tagger/save": func(t *testing.T, d deployment) (any, error) {
		return savedContent(t, d.tagger.Save, "model.safetensors")
	},
	"encoder/save": func(t *testing.T, d deployment) (any, error) {
		return savedContent(t, d.encoder.Save, "model.safetensors")
	},
	"all/save the linker": func(t *testing.T, d deployment) (any, error) { return savedContent(t, d.linker.Save, "index.bin") }, // with the fingerprint
	"encoder/train":       func(t *testing.T, d deployment) (any, error) { return trainedContent(t, d.encoder, nil) },
	"all/extend": func(t *testing.T, d deployment) (any, error) {
		larger, err := d.linker.Extend(t.Context(), []medspan.Term{{Code: "R50", Name: "fiebre"}}, nil)
		if err != nil {
			return nil, err
		}
		defer larger.Close()
		return larger.Link(t.Context(), "fiebre alta")
	},
}

func (d deployment) check(t *testing.T) error {
	return medspan.Pipeline{ner.Fusion{Ranked: []medspan.Annotator{d.tagger}}, d.linker}.Annotate(t.Context())
}

// eachFile gives test a deployment, not yet used, for each change to each of its files.
func eachFile(t *testing.T, changes map[string]change, test func(t *testing.T, d deployment, apply func(), cause error)) {
	for file, cause := range deployedFiles {
		for name, c := range changes {
			t.Run(file+"/"+name, func(t *testing.T) {
				d := deploy(t, transformer.Float32)
				test(t, d, func() { c.apply(t, filepath.Join(d.dir, file)) }, cause)
			})
		}
	}
}

func TestAChangedFileGivesTheOldResultOrAnError(t *testing.T) {
	isolated(t, func() {
		wanted, intact := map[string]any{}, deploy(t, transformer.Float32)
		for name, use := range uses {
			var err error
			wanted[name], err = use(t, intact)
			fixture.Check(t, err)
		}
		useAll := func(t *testing.T, d deployment, allowed error) {
			for name, use := range uses {
				if part, _, _ := strings.Cut(name, "/"); part != "all" && !strings.Contains(t.Name(), "/"+part+"/") {
					continue
				}
				got, err := use(t, d)
				if err == nil && !cmp.Equal(got, wanted[name]) || err != nil && !errors.Is(err, allowed) {
					t.Errorf("%s gives another result, or the error %v", name, err)
				}
			}
		}
		eachFile(t, overwrites, func(t *testing.T, d deployment, apply func(), cause error) {
			apply()
			if err := d.check(t); !errors.Is(err, cause) || !strings.Contains(err.Error(), d.dir) {
				t.Errorf("the check gives %v", err)
			}
			useAll(t, d, cause)
		})
		eachFile(t, harmless, func(t *testing.T, d deployment, apply func(), _ error) {
			apply()
			fixture.Check(t, d.check(t))
			useAll(t, d, nil)
		})
	})
}

func TestChangingAFileUnderLoad(t *testing.T) {
	isolated(t, func() {
		eachFile(t, map[string]change{"cut": overwrites["cut"], "cp -p": overwrites["cp -p"]}, func(t *testing.T, d deployment, apply func(), cause error) {
			if errors.Is(cause, el.ErrDamaged) {
				cause = nil // an index that was used is in memory
			}
			d.annotateDuring(t, cause, func(func()) { apply() })
		})
		eachFile(t, map[string]change{"chmod": harmless["chmod"]}, func(t *testing.T, d deployment, apply func(), _ error) {
			d.annotateDuring(t, nil, func(func()) { apply() })
		})
	})
}

func TestTrainingOutlivesItsEncodersFile(t *testing.T) {
	isolated(t, func() {
		want, err := trainedContent(t, deploy(t, transformer.Float32).encoder, nil)
		fixture.Check(t, err)
		d, cut := deploy(t, transformer.Float32), false
		got, err := trainedContent(t, d.encoder, func(medspan.Progress) { cut = os.Truncate(d.dir+"/encoder/model.safetensors", 0) == nil })
		if err != nil || !cut || !slices.Equal(got, want) {
			t.Errorf("cut: %t, error: %v, or other weights", cut, err)
		}
	})
}

// keepRewriting copies a file's own content over it, again and again, until the test ends.
func keepRewriting(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	fixture.Check(t, err)
	var writer sync.WaitGroup
	t.Cleanup(writer.Wait)
	writer.Go(func() {
		for i := 0; t.Context().Err() == nil; i++ {
			if err := os.WriteFile(path, content, 0o666); err != nil {
				t.Error(err)
			}
			time.Sleep(time.Duration(i%20) * 100 * time.Microsecond)
		}
	})
}

func TestOverwritingWhileLoading(t *testing.T) {
	embed := func(dir string) (any, error) {
		encoder, err := transformer.Load(t.Context(), dir, nil)
		if err != nil {
			return nil, err
		}
		defer encoder.Close()
		return encoder.Embed(t.Context(), "tos seca")
	}
	link := func(dir string) (any, error) {
		linker, err := el.Load(t.Context(), dir, nil, nil)
		if err != nil {
			return nil, err
		}
		defer linker.Close()
		return linker.Link(t.Context(), "tos")
	}
	isolated(t, func() {
		linker, err := el.New(t.Context(), nil, []medspan.Term{{Code: "R05", Name: "tos seca"}}, nil)
		fixture.Check(t, err)
		linkerDir := t.TempDir()
		fixture.Check(t, linker.Save(linkerDir))
		for path, use := range map[string]func(string) (any, error){
			fixture.Copy(t, "bert") + "/model.safetensors":           embed,
			fixture.Copy(t, "layouts/zip") + "/pytorch_model.bin":    embed,
			fixture.Copy(t, "layouts/legacy") + "/pytorch_model.bin": embed,
			linkerDir + "/index.bin":                                 link,
		} {
			t.Run(filepath.Base(path), func(t *testing.T) {
				want, err := use(filepath.Dir(path))
				fixture.Check(t, err)
				keepRewriting(t, path)
				for range 100 {
					if got, err := use(filepath.Dir(path)); err == nil && !cmp.Equal(got, want) {
						t.Fatal(cmp.Diff(want, got))
					}
				}
			})
		}
	})
}
