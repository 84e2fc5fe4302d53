// Package train is the one training loop, which serves every head.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/device"
	"github.com/medspan/medspan/internal/model"
	"github.com/medspan/medspan/internal/nn"
)

// Run trains and finishes the trainee. The model is that of the epoch with the
// best score, or of the last among equals. The settings must be valid.
func Run(ctx context.Context, trainee *model.Trainee, task Task, settings Settings) (*model.Model, medspan.History, error) {
	l := &loop{Task: task, Settings: settings, device: trainee.Device(), params: trainee.Params()}
	if err := l.run(ctx); err != nil {
		return nil, l.history, err
	}
	trained, err := trainee.Finish(l.bestDecayed)
	return trained, l.history, err
}

type loop struct {
	Task
	Settings
	device    device.Device
	params    []*nn.Param
	optimizer *nn.AdamW

	step, steps int
	history     medspan.History
	// best is a copy of the best epoch's parameters, while a later one may be worse.
	best        []nn.Param
	bestDecayed float64
}

func (l *loop) run(ctx context.Context) (err error) {
	if l.optimizer, err = nn.NewAdamW(l.device, l.params, l.WeightDecay, l.MaxGradNorm); err != nil {
		return err
	}
	defer l.close()
	l.steps = l.Epochs * ((l.Examples-1)/l.BatchSize + 1)
	for number := 1; number <= l.Epochs; number++ {
		epoch := medspan.Epoch{Number: number}
		if err := l.train(ctx, &epoch); err != nil {
			return err
		}
		if err := l.judge(ctx, &epoch); err != nil {
			return err
		}
		l.history.Epochs = append(l.history.Epochs, epoch)
		l.report(epoch.Loss, &epoch)
	}
	if l.history.Best < l.Epochs {
		for i, p := range l.params {
			l.device.Copy(p.Value, l.best[i].Value)
		}
	}
	return nil
}

func (l *loop) close() {
	l.optimizer.Close()
	for i := range l.best {
		l.best[i].Free(l.device)
	}
}

// train makes one pass over the examples, in an order drawn for that epoch.
func (l *loop) train(ctx context.Context, epoch *medspan.Epoch) error {
	start, done := time.Now(), 0.0
	order := rand.New(rand.NewPCG(l.Seed, uint64(epoch.Number))).Perm(l.Examples)
	for batch := range slices.Chunk(order, l.BatchSize) {
		loss, tokens, err := l.Backward(ctx, batch, device.Hash(uint32(l.Seed), uint32(l.Seed>>32), uint32(l.step)))
		if err != nil {
			return err
		}
		if err := l.update(loss); err != nil {
			return err
		}
		l.step, done = l.step+1, done+1
		epoch.Loss += (loss - epoch.Loss) / done
		epoch.Tokens += tokens
		l.report(epoch.Loss, nil)
	}
	epoch.Duration = time.Since(start)
	return nil
}

func (l *loop) update(loss float64) error {
	what, err := "loss", nn.ErrNotFinite
	if !math.IsNaN(loss) && !math.IsInf(loss, 0) {
		what, err = "gradient", l.optimizer.Step(l.rate(l.step, l.steps))
	}
	if errors.Is(err, nn.ErrNotFinite) {
		return fmt.Errorf("the %s is %w at step %d: lower the learning rate (%g), or check the model's weights", what, err, l.step+1, l.LearningRate)
	}
	return err
}

// judge scores an epoch, and remembers it if it is the best so far.
func (l *loop) judge(ctx context.Context, epoch *medspan.Epoch) (err error) {
	if epoch.Scored = l.Score != nil; epoch.Scored {
		if epoch.DevScore, err = l.Score(ctx); err != nil {
			return err
		}
		if best := l.history.Best; best > 0 && epoch.DevScore < l.history.Epochs[best-1].DevScore {
			return nil
		}
	}
	l.history.Best, l.bestDecayed = epoch.Number, l.optimizer.Decayed()
	if !epoch.Scored || epoch.Number == l.Epochs {
		return nil
	}
	for i, p := range l.params {
		if i == len(l.best) {
			l.best = append(l.best, nn.Param{Kind: p.Kind, Rows: p.Rows, Cols: p.Cols})
		}
		if err := l.best[i].CopyFrom(l.device, p); err != nil {
			return err
		}
	}
	return nil
}

func (l *loop) report(loss float64, closed *medspan.Epoch) {
	if l.Progress != nil {
		l.Progress(medspan.Progress{Task: "training", Done: int64(l.step), Total: int64(l.steps), Unit: "steps", Loss: loss, Epoch: closed})
	}
}
