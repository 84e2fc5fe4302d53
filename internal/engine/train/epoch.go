package train

import (
	"context"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/nn"
)

// endEpoch scores the epoch, and keeps its weights if it is the best so far.
func (l *loop) endEpoch(ctx context.Context) error {
	epoch := l.Current
	epoch.Scored = l.Score != nil
	// The check takes an instant, so cancelling it would lose an epoch for nothing.
	err := l.trainable.CheckFinite(context.WithoutCancel(ctx))
	if epoch.Scored && err == nil {
		epoch.DevScore, err = l.Score(ctx)
	}
	if err != nil {
		return l.diverged(err, "model's output", l.Step)
	}
	l.History.Epochs, l.Current = append(l.History.Epochs, epoch), medspan.Epoch{}
	if best := l.History.Best; best > 0 && epoch.DevScore < l.History.Epochs[best-1].DevScore {
		return nil
	}
	l.History.Best, l.BestDecayed = epoch.Number, l.optimizer.Decayed
	if l.finished() {
		l.dropBest()
		return nil
	}
	return l.keepBest()
}

// finished reports whether the epochs or the patience have run out. A score
// that only equals the best is no gain.
func (l *loop) finished() bool {
	epochs := l.History.Epochs
	if len(epochs) == 0 || l.Patience == 0 || l.Score == nil {
		return len(epochs) == l.Epochs
	}
	best := epochs[l.History.Best-1].DevScore
	lastGain := 1 + slices.IndexFunc(epochs, func(e medspan.Epoch) bool { return e.DevScore == best })
	return len(epochs) == l.Epochs || len(epochs)-lastGain >= l.Patience
}

func (l *loop) keepBest() error {
	for i, p := range l.params {
		if i == len(l.best) {
			l.best = append(l.best, &nn.Param{Kind: p.Kind, Rows: p.Rows, Cols: p.Cols})
		}
		if err := l.best[i].CopyFrom(l.device, p); err != nil {
			return err
		}
	}
	return nil
}

func (l *loop) dropBest() {
	for _, p := range l.best {
		p.Free(l.device)
	}
	l.best = nil
}
