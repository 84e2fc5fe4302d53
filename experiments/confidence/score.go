package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
)

// A tally counts what happened to a task's mentions.
type tally struct {
	mentions, linked, right, rightAlways float64
	// overconfidence sums confidence less correctness, for best guesses in ten equal ranges of confidence.
	overconfidence [10]float64
}

func count(condition bool, weight float64) float64 {
	if condition {
		return weight
	}
	return 0
}

// guess counts a mention's best guess, and link counts one that the linker stands behind.
func (t *tally) guess(confidence float64, right bool, weight float64) {
	t.mentions, t.rightAlways = t.mentions+weight, t.rightAlways+count(right, weight)
	t.overconfidence[min(9, int(10*confidence))] += weight*confidence - count(right, weight)
}

func (t *tally) link(right bool, weight float64) {
	t.linked, t.right = t.linked+weight, t.right+count(right, weight)
}

const header = "| Task | Mentions | Accuracy with `-always` | Linked | Precision | Recall | Right links kept | Calibration error |\n|---|---|---|---|---|---|---|---|\n"

func (t *tally) print(out io.Writer, name string) {
	var miscalibration float64
	for _, sum := range t.overconfidence {
		miscalibration += math.Abs(sum)
	}
	fmt.Fprintf(out, "| %s | %.0f | %.4f | %.3f | %.3f | %.3f | %.3f | %.3f |\n", name, t.mentions, t.rightAlways/t.mentions, t.linked/t.mentions,
		t.right/max(1, t.linked), t.right/t.mentions, t.right/max(1, t.rightAlways), miscalibration/t.mentions)
}

// score links each task's mentions as a user would, by default and with Always.
func (s setup) score(ctx context.Context, d *data, tasks []task, out io.Writer) error {
	fmt.Fprint(out, header)
	for _, t := range tasks {
		p := t.load()
		if d.err != nil {
			return d.err
		}
		careful, always, err := s.linkBothWays(ctx, p)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		var counts tally
		isRight := p.judge()
		for i, gold := range p.mentions {
			best := append(always[i].Links, medspan.Link{})[0]
			counts.guess(best.Confidence, isRight(best.Code, gold.Code()), 1)
			if careful[i].Code() != "" {
				counts.link(isRight(careful[i].Code(), gold.Code()), 1)
			}
		}
		counts.print(out, t.name)
	}
	return nil
}

func (s setup) linkBothWays(ctx context.Context, p problem) (careful, always []medspan.Mention, err error) {
	linker, err := el.ForTerminology(ctx, s.encoder, p.terms, &s.config)
	if err != nil {
		return nil, nil, err
	}
	defer linker.Close()
	guesser, err := linker.Extend(ctx, nil, &el.Config{Always: true})
	if err != nil {
		return nil, nil, err
	}
	defer guesser.Close()
	careful, always = slices.Clone(p.mentions), slices.Clone(p.mentions)
	if err := linker.LinkMentions(ctx, careful, p.texts); err != nil {
		return nil, nil, err
	}
	return careful, always, guesser.LinkMentions(ctx, always, p.texts)
}
