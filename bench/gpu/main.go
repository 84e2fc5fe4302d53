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

	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
)

// A job is to tag some sequences or, with a batch size, to train on them.
type job struct {
	Sequences [][]int32
	Batch     int
}

func main() {
	options := model.Options{Device: "cuda"}
	tf32 := flag.Bool("tf32", false, "multiply in TF32")
	flag.Parse()
	if *tf32 {
		options.Precision = model.TF32
	}
	if err := serve(context.Background(), flag.Arg(0), options); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, dir string, options model.Options) error {
	checkpoint, err := model.Open(ctx, dir, options)
	if err != nil {
		return err
	}
	head, err := checkpoint.Config.Classifier()
	if err != nil {
		return err
	}
	m, err := checkpoint.Load(ctx, head)
	if err != nil {
		return err
	}
	defer m.Close()
	for jobs := json.NewDecoder(os.Stdin); jobs.More(); {
		var j job
		if err := jobs.Decode(&j); err != nil {
			return err
		}
		do := j.tag
		if j.Batch > 0 {
			do = j.train
		}
		took, err := do(ctx, m)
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
func (j job) train(ctx context.Context, m *model.Model) (time.Duration, error) {
	tags, examples := m.Head().(*model.Classifier).Tags, make([]model.Example, len(j.Sequences))
	for i, ids := range j.Sequences {
		examples[i] = model.Example{Number: i, IDs: ids}
		for _, id := range ids {
			examples[i].Targets = append(examples[i].Targets, id%int32(len(tags)))
		}
	}
	trainee, err := m.NewTrainee(model.NewClassifier(m.Config(), tags), examples, 0.1, 1)
	if err != nil {
		return 0, err
	}
	defer trainee.Close()
	settings := train.Settings{Epochs: 2, BatchSize: j.Batch, LearningRate: 5e-5, WeightDecay: 0.01, MaxGradNorm: 1}
	trained, history, err := train.Run(ctx, trainee, train.Classification(trainee, examples, nil), settings)
	if err != nil {
		return 0, err
	}
	return history.Epochs[1].Duration, trained.Close()
}
