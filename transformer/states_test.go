package transformer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func vectorsOf(states []TokenState) (all []float32) {
	for _, state := range states {
		all = append(all, state.Vector...)
	}
	return all
}

func expectTokens(t *testing.T, e *Encoder, text string, states []TokenState) {
	t.Helper()
	if !slices.EqualFunc(states, e.Tokenize(text), func(s TokenState, token Token) bool { return s.Token == token }) {
		t.Errorf("the tokens of %.40q are not those of Tokenize", text)
	}
}

func TestHiddenStatesMatchPyTorch(t *testing.T) {
	for _, name := range fixture.Checkpoints {
		e, probes, texts := open(t, fixture.Dir(name), nil), fixture.Probes(t, name), []string{""}
		for _, p := range probes {
			texts = append(texts, p.Text)
		}
		states, err := e.HiddenStates(t.Context(), texts...)
		fixture.Check(t, err)
		if len(states[0]) > 0 {
			t.Errorf("%s: an empty text has the states %v", name, states[0])
		}
		for i, p := range probes {
			expectTokens(t, e, p.Text, states[i+1])
			want := p.Hidden[e.Dimension() : len(p.Hidden)-e.Dimension()] // without the two special tokens
			if off := fixture.RelativeError(vectorsOf(states[i+1]), want); len(want) > 0 && off > 1e-5 {
				t.Errorf("%s: the states of %q are off by %g", name, p.Text, off)
			}
		}
	}
}

// Each word is one token, so a window can be run as a text of its own.
func TestALongTextIsReadInWindowsThatOverlap(t *testing.T) {
	const room, step = 64, 48
	e := open(t, fixture.Dir("bert"), nil)
	words := make([]string, 700)
	for i := range words {
		words[i] = string("aeosy"[i*i%11%5])
	}
	text := strings.Join(words, " ")
	texts := []string{text}
	for start := 0; start+room-step < len(words); start += step {
		texts = append(texts, strings.Join(words[start:min(start+room, len(words))], " "))
	}
	states, err := e.HiddenStates(t.Context(), texts...)
	fixture.Check(t, err)
	if len(states[0]) != len(words) {
		t.Fatalf("%d words have %d tokens", len(words), len(states[0]))
	}
	expectTokens(t, e, text, states[0])
	for i, got := range states[0] {
		var want []float32
		farthest := -1
		for w, window := range states[1:] {
			at := i - w*step
			if distance := min(at, room-1-at); distance > farthest {
				farthest, want = distance, window[at].Vector
			}
		}
		if off := fixture.RelativeError(got.Vector, want); off > 1e-5 {
			t.Errorf("token %d is off by %g", i, off)
		}
	}
}

func TestWindowsKeepEveryTokenOnce(t *testing.T) {
	for room := 1; room < 14; room++ {
		for tokens := range 50 {
			next := 0
			for _, w := range windowsOver(tokens, room) {
				if w.keepFrom != next || w.start > w.keepFrom || w.keepFrom >= w.keepTo || w.keepTo > w.end || w.end-w.start > room {
					t.Fatalf("%d tokens with room for %d: %+v follows token %d", tokens, room, w, next)
				}
				next = w.keepTo
			}
			if next != tokens {
				t.Errorf("%d of %d tokens are kept with room for %d", next, tokens, room)
			}
		}
	}
}

func TestErrorsOfHiddenStates(t *testing.T) {
	e := open(t, fixture.Dir("bert"), nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, cancelled := e.HiddenStates(ctx, "tos")
	_, latin1 := e.HiddenStates(t.Context(), "tos", "n\xe1usea")
	fixture.Check(t, e.Close())
	_, closed := e.HiddenStates(t.Context(), "tos")
	for want, err := range map[error]error{context.Canceled: cancelled, medspan.ErrInvalidUTF8: latin1, medspan.ErrClosed: closed} {
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
