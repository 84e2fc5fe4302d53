package embed

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestEveryFormatKeepsEveryBit(t *testing.T) {
	generator := rapid.Custom(func(r *rapid.T) *Vectors {
		v := &Vectors{
			words:  rapid.SliceOfN(rapid.StringMatching(`[^ \n\r\x00]{1,5}`), 1, 20).Draw(r, "words"),
			values: matrix{cols: rapid.IntRange(3, 9).Draw(r, "dimension")},
		}
		for range v.words {
			copy(v.values.add(), rapid.SliceOfN(rapid.Float32(), 9, 9).Draw(r, "vector"))
		}
		v.indexWords()
		return v
	})
	for seed := range 100 {
		v := generator.Example(seed)
		for _, format := range []Format{Text, Binary, FastText} {
			expectSame(t, read(t, written(t, v, format)), v)
		}
	}
}

func TestAFastTextModelIsWrittenAsItWasRead(t *testing.T) {
	if file := content(t, "fasttext.bin"); written(t, read(t, file), FastText) != file {
		t.Error("the bytes differ from the fasttext program's")
	}
}

func TestSavePicksTheFormat(t *testing.T) {
	plain, grams := read(t, content(t, "glove.txt")), read(t, content(t, "fasttext.bin"))
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		v          *Vectors
		name, want string
	}{
		{plain, "words", written(t, plain, Text)},
		{plain, "new/words.BIN", written(t, plain, Binary)},
		{grams, "words.vec", written(t, grams, Text)},
		{grams, "words.bin.gz", zipped(written(t, grams, FastText))},
	} {
		fixture.Check(t, c.v.Save(t.Context(), c.name))
		if got, _ := os.ReadFile(c.name); string(got) != c.want {
			t.Errorf("%s holds %.40q", c.name, got)
		}
	}
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	spaced := read(t, strings.Replace(content(t, "fasttext.bin"), "tos\x00", "t s\x00", 1))
	fixture.InFolder(t, map[string]string{"old.vec": "old", "old.bin": "old"})
	if err := spaced.Save(t.Context(), "old.vec"); err == nil || !strings.Contains(err.Error(), "cannot store") {
		t.Errorf("a word with a space: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := spaced.Save(ctx, "old.bin"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled save: got %v", err)
	}
	for _, name := range []string{"old.vec", "old.bin"} {
		if got, _ := os.ReadFile(name); string(got) != "old" {
			t.Errorf("%s holds %.40q", name, got)
		}
	}
}

func TestAWordCutInsideACharacter(t *testing.T) {
	v := read(t, "1 2\nni\xc3 "+floats(1, 2))
	if got := written(t, v, Text); v.Vector("ni\xc3") == nil || got != "1 2\nni\ufffd 1 2\n" {
		t.Errorf("read %q, and wrote %q", v.words, got)
	}
}
