package save

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

var errDiskFull = errors.New("disk full")

func writing(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func filling(text string, result error) func(string) error {
	return func(dir string) error {
		return errors.Join(File(filepath.Join(dir, "f"), writing(text, nil)), result)
	}
}

func TestPathHoldsOldOrNewContent(t *testing.T) {
	for file, save := range map[string]func(root, text string, result error) error{
		"f": func(root, text string, result error) error {
			return File(filepath.Join(root, "f"), writing(text, result))
		},
		"model/f": func(root, text string, result error) error {
			return Dir(filepath.Join(root, "model"), filling(text, result))
		},
	} {
		root := filepath.Join(t.TempDir(), "not yet made")
		for _, step := range []struct {
			text   string
			result error
			want   string
		}{{"first", nil, "first"}, {"second", errDiskFull, "first"}, {"third", nil, "third"}} {
			if err := save(root, step.text, step.result); !errors.Is(err, step.result) {
				t.Fatalf("saving %q: %v, want %v", step.text, err, step.result)
			}
			if got, _ := os.ReadFile(filepath.Join(root, file)); string(got) != step.want {
				t.Errorf("%s holds %q, want %q", file, got, step.want)
			}
			if entries, _ := os.ReadDir(root); len(entries) != 1 {
				t.Errorf("a draft is left: %v", entries)
			}
		}
	}
}

func TestReplaceInTwoSteps(t *testing.T) {
	root := t.TempDir()
	draft, path := filepath.Join(root, "draft"), filepath.Join(root, "model")
	if err := errors.Join(Dir(path, filling("old", nil)), Dir(draft, filling("new", nil)), replaceInTwoSteps(draft, path)); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(filepath.Join(path, "f"))
	if entries, _ := os.ReadDir(root); string(got) != "new" || len(entries) != 1 {
		t.Errorf("got %q among %v, want the new folder alone", got, entries)
	}
}

func TestChecksLeaveNothingBehind(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "model", "f")
	if err := errors.Join(File(file, writing("x", nil)), Replaceable(filepath.Dir(file)), Replaceable(filepath.Join(root, "a", "b"))); err != nil {
		t.Fatal(err)
	}
	if Replaceable(filepath.Join(file, "below a file")) == nil {
		t.Error("a folder below a file passes")
	}
	top, _ := os.ReadDir(root)
	inside, _ := os.ReadDir(filepath.Dir(file))
	if len(top) != 1 || len(inside) != 1 {
		t.Errorf("left behind: %v, %v", top, inside)
	}
}
