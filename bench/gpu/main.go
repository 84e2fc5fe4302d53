// Gpu is medspan's side of compare.py, which starts it. For each line of its
// input, a JSON [job], it prints the seconds that the job took.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/transformer"
)

// A job is to tag some sequences or, with a batch size, to train on them.
type job struct {
	Sequences [][]int32
	Batch     int
}

func main() {
	cfg := &transformer.Config{Device: "cuda"}
	tf32 := flag.Bool("tf32", false, "multiply in TF32")
	flag.Parse()
	if *tf32 {
		cfg.Precision = transformer.TF32
	}
	if err := serve(context.Background(), flag.Arg(0), cfg); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, dir string, cfg *transformer.Config) error {
	checkpoint, err := bridge.Open(ctx, dir, cfg)
	if err != nil {
		return err
	}
	classifier, err := checkpoint.Classifier()
	if err != nil {
		return err
	}
	m, err := checkpoint.Load(ctx, classifier)
	if err != nil {
		return err
	}
	defer m.Close()
	for jobs := json.NewDecoder(os.Stdin); jobs.More(); {
		var j job
		if err := jobs.Decode(&j); err != nil {
			return err
		}
		var took time.Duration
		if j.Batch > 0 {
			took, err = j.train(ctx, m, classifier.Tags)
		} else {
			took, err = j.tag(ctx, m)
		}
		if err != nil {
			return err
		}
		fmt.Println(took.Seconds())
	}
	return nil
}

func (j job) tag(ctx context.Context, m *model.Model) (time.Duration, error) {
	start := time.Now()
	err := m.Run(ctx, j.Sequences, func(_, _ int, _ []float32) {})
	return time.Since(start), err
}

// train times a second epoch, since the first also compiles the graph.
func (j job) train(ctx context.Context, m *model.Model, tags []string) (time.Duration, error) {
	examples := make([]model.Example, len(j.Sequences))
	for i, ids := range j.Sequences {
		var input head.Input
		for _, id := range ids {
			input.Targets = append(input.Targets, id%int32(len(tags)))
		}
		examples[i] = model.Example{Number: i, IDs: ids, Inputs: []head.Input{input}}
	}
	trainable, err := m.NewTrainable([]head.Head{head.NewClassifier(m.Config().Hidden, tags)}, examples, 0.1, 1)
	if err != nil {
		return 0, err
	}
	defer trainable.Close()
	settings := transformer.Training{Epochs: 2, BatchSize: j.Batch, LearningRate: 5e-5, WeightDecay: 0.01, MaxGradNorm: 1}
	trained, history, err := train.Run(ctx, trainable, train.Supervised(trainable, examples, nil), settings)
	if err != nil {
		return 0, err
	}
	return history.Epochs[1].Duration, trained.Close()
}
