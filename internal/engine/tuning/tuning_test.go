package tuning

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

// search is best at batch 8 and rate 0.2, and diverges at rate 9. It notes what it tries.
func search(grid transformer.Grid, tried *[]string) Search {
	return Search{Grid: grid, Identity: "data", Base: transformer.Training{Epochs: 1, BatchSize: 4, LearningRate: 0.1},
		Try: func(ctx context.Context, t transformer.Training) (medspan.History, error) {
			if ctx.Err() != nil {
				return medspan.History{}, ctx.Err()
			}
			*tried = append(*tried, fmt.Sprint(t.BatchSize, "/", t.LearningRate))
			if t.LearningRate == 9 {
				return medspan.History{Best: 1, Epochs: []medspan.Epoch{{DevScore: 2}}}, transformer.ErrNotFinite
			}
			score := 1 - math.Abs(float64(t.BatchSize-8))/100 - math.Abs(t.LearningRate-0.2)
			return medspan.History{Best: 1, Epochs: []medspan.Epoch{{Number: 1, Scored: true, DevScore: score}}}, nil
		}}
}

func TestGridAndOneAtATime(t *testing.T) {
	for oneAtATime, want := range map[bool]string{false: "4/9 4/0.1 4/0.2 8/9 8/0.1 8/0.2", true: "4/0.1 8/0.1 8/9 8/0.2"} {
		var tried []string
		trials, err := search(transformer.Grid{BatchSizes: []int{4, 8}, LearningRates: []float64{9, 0.1, 0.2}, OneAtATime: oneAtATime}, &tried).Run(t.Context())
		fixture.Check(t, err)
		if got := strings.Join(tried, " "); got != want || len(trials) != len(tried) || trials[0].Score() != 1 || trials[len(trials)-1].Training.LearningRate != 9 {
			t.Errorf("tried %s, want %s; the trials are %v", got, want, trials)
		}
	}
}

func TestAStoppedSearchGoesOn(t *testing.T) {
	var tried []string
	ctx, stop := context.WithCancel(t.Context())
	s := search(transformer.Grid{BatchSizes: []int{8, 4, 2}, Log: filepath.Join(t.TempDir(), "log.json")}, &tried)
	stopping := s
	stopping.Try = func(ctx context.Context, t transformer.Training) (medspan.History, error) {
		defer stop()
		return s.Try(ctx, t)
	}
	if _, err := stopping.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	trials, err := s.Run(t.Context())
	if got := strings.Join(tried, " "); err != nil || got != "8/0.1 4/0.1 2/0.1" || trials[0].Training.BatchSize != 8 {
		t.Errorf("tried %s: %v, %v", got, trials, err)
	}
	s.Identity = "other"
	if _, err := s.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "another encoder, recipe or data") {
		t.Errorf("other data: %v", err)
	}
}

func TestALogOfVersion1IsRead(t *testing.T) {
	var tried []string
	trials, err := search(transformer.Grid{BatchSizes: []int{4, 8}, Log: "testdata/version1.json"}, &tried).Run(t.Context())
	if err != nil || len(tried) > 0 || len(trials) != 2 || trials[0].Score() != 0.9 {
		t.Errorf("tried %v: %v, %v", tried, trials, err)
	}
}

func TestErrors(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.json")
	fixture.Check(t, os.WriteFile(notes, []byte(`{"mine": 1}`), 0o666))
	for want, grid := range map[string]transformer.Grid{
		"batch size is 0":         {BatchSizes: []int{4, 0}},
		"not the log of a search": {Log: notes},
		"lower the learning":      {LearningRates: []float64{9}},
	} {
		var tried []string
		if _, err := search(grid, &tried).Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) || len(tried) != len(grid.LearningRates) {
			t.Errorf("%+v: tried %v, and got %v", grid, tried, err)
		}
	}
}
