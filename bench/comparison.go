//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/medspan/medspan/bench/internal/protocol"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/hf/hub"
	"github.com/medspan/medspan/internal/hf/tokenizer"
)

// A contest is a row with its documents.
type contest struct {
	row
	// tokens and operations are those of one pass, without padding.
	tokens     int
	operations float64
}

func newContest(ctx context.Context, r row, dir string) (*contest, error) {
	checkpoint, err := model.Open(ctx, r.job.Model, model.Options{})
	if err != nil {
		return nil, err
	}
	repo, err := hub.Open(ctx, r.job.Model, nil)
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.Load(repo.FS(ctx))
	if err != nil {
		return nil, err
	}
	c := &contest{row: r}
	c.job.Threads, c.job.Setting.Batch = *threads, r.batches[0]
	c.job.Documents, err = r.sample(dir, t)
	for _, doc := range c.job.Documents {
		// A multiplication and an addition for each weight of the layers, and for attention's two products.
		n, shape := len(t.Encode(doc.Text))+model.FrameLen(t), checkpoint.Config
		c.tokens += n
		c.operations += float64(2 * n * shape.Layers * shape.Hidden * (4*shape.Hidden + 2*shape.Intermediate + 2*n))
	}
	if r.job.Task == protocol.Train {
		c.operations *= 3
	}
	return c, err
}

// An entrant is one side of a contest, and what it has scored.
type entrant struct {
	side
	job       job
	worker    *worker
	seconds   []float64
	allocated uint64 // in the last round
	peak      int    // MB
}

func (c *contest) run(ctx context.Context) (err error) {
	entrants := []*entrant{{side: ours, job: c.job}}
	if !*noPeers {
		for _, peer := range c.peers {
			j, err := c.tuned(ctx, peer)
			if err != nil {
				return fmt.Errorf("%s: %w", peer, err)
			}
			entrants = append(entrants, &entrant{side: peer, job: j})
		}
	}
	var limits []float64
	for round := range *rounds {
		limits = append(limits, peakRate(*threads))
		for _, e := range entrants {
			if err := c.play(ctx, e, round == *rounds-1); err != nil {
				return fmt.Errorf("%s: %w", e.side, err)
			}
			log.Printf("%s: %s: %.3f s", c.name, e.side, e.seconds[round])
		}
	}
	log.Printf("%s: %d documents, %d tokens; the FMA peak is %.0f GFLOP/s", c.name, len(c.job.Documents), c.tokens, median(limits)/1e9)
	for _, e := range entrants {
		fmt.Println(c.line(e, entrants[0], median(limits)))
	}
	return nil
}

// play is an entrant's part of a round.
func (c *contest) play(ctx context.Context, e *entrant, last bool) (err error) {
	if e.worker == nil {
		e.worker = e.start(ctx, e.job, c.env)
	}
	t := protocol.Timing{Seconds: e.worker.startUp.Seconds()}
	if !c.fromStart {
		t = e.worker.pass()
	}
	e.seconds, e.allocated = append(e.seconds, t.Seconds), t.Allocated
	if last || c.fromStart || e.worker.err != nil {
		e.peak, err = e.worker.stop()
		e.worker = nil
	}
	if t.Tokens != 0 && t.Tokens != c.tokens {
		err = errors.Join(err, fmt.Errorf("it counts %d tokens, and medspan %d", t.Tokens, c.tokens))
	}
	return err
}

const tableHead = `| Row | Side | Speed | Share of the FMA peak | medspan's lead (range) | Peak memory | Allocated a token |
|---|---|---|---|---|---|---|`

func (c *contest) line(e, first *entrant, limit float64) string {
	seconds := median(e.seconds)
	name, speed := string(e.side), fmt.Sprintf("%.0f tokens/s", float64(c.tokens)/seconds)
	var share, lead, allocated string
	if c.job.OneByOne {
		speed = fmt.Sprintf("%.1f ms", 1000*seconds/float64(len(c.job.Documents)))
	}
	if limit > 0 && !c.fromStart {
		share = fmt.Sprintf("%.0f%%", 100*c.operations/seconds/limit)
	}
	if e != first {
		var leads []float64
		for round, theirs := range e.seconds {
			leads = append(leads, theirs/first.seconds[round])
		}
		name += describe(e.job)
		lead = fmt.Sprintf("%.2f (%.2f to %.2f)", median(leads), slices.Min(leads), slices.Max(leads))
	}
	if e.allocated > 0 {
		allocated = fmt.Sprintf("%d B", e.allocated/uint64(c.tokens))
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s | %s | %d MB | %s |", c.name, name, speed, share, lead, e.peak, allocated)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
