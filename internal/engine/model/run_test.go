package model

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// A gate is a device on which each batch waits for a value from open before it ends.
type gate struct {
	device.Device
	open chan struct{}
}

func (g gate) Read(values []float32, src device.Buffer) error {
	<-g.open
	return g.Device.Read(values, src)
}

func (gate) Streams() int { return 1 }

// A caller is a call of Run on a goroutine of its own.
type caller struct {
	cancel context.CancelFunc
	output []float32
	done   bool
	err    error
}

// gated tests a model with one pass in a synctest bubble, which also fails if a goroutine
// is left. start returns once its call waits, and step lets one batch end.
func gated(t *testing.T, h head.Head, test func(t *testing.T, start func(...[]int32) *caller, step func())) {
	loaded := load(t, fixture.Dir("bert"), h)
	synctest.Test(t, func(t *testing.T) {
		g := gate{loaded.device, make(chan struct{})}
		m := &Model{config: loaded.config, device: g, encoder: loaded.encoder, table: loaded.table}
		m.Runner = m.NewRunner(h)
		defer m.dropPasses()
		start := func(sequences ...[]int32) *caller {
			ctx, cancel := context.WithCancel(t.Context())
			r := &caller{cancel: cancel}
			go func() {
				r.err = m.Run(ctx, sequences, func(_, _ int, output []float32) { r.output = append(r.output, output...) })
				r.done = true
			}()
			synctest.Wait()
			return r
		}
		test(t, start, func() { g.open <- struct{}{}; synctest.Wait() })
	})
}

func sequence(length, id int) []int32 { return slices.Repeat([]int32{int32(id)}, length) }

func TestWaitingCallsShareABatch(t *testing.T) {
	for _, h := range []head.Head{head.Hidden{}, head.Pooler{}} {
		var calls [][][]int32
		var want [][]float32
		alone := load(t, fixture.Dir("bert"), h)
		for i := range 20 {
			calls = append(calls, [][]int32{sequence(1+i%7, 5+i), sequence(3, 6+i)})
			want = append(want, outputs(t, alone, calls[i]...))
		}
		gated(t, h, func(t *testing.T, start func(...[]int32) *caller, step func()) {
			var callers []*caller
			for _, sequences := range calls {
				callers = append(callers, start(sequences...))
			}
			step() // the first came alone
			step()
			for i, r := range callers {
				if e := fixture.RelativeError(r.output, want[i]); !r.done || r.err != nil || e > 1e-6 {
					t.Errorf("call %d after two batches: done %v, %v, relative error %g", i, r.done, r.err, e)
				}
			}
		})
	}
}

func TestALargeCallLetsSmallOnesPass(t *testing.T) {
	gated(t, head.Hidden{}, func(t *testing.T, start func(...[]int32) *caller, step func()) {
		many := slices.Repeat([][]int32{sequence(32, 5)}, 1000)
		first, second, small := start(many...), start(many...), start(sequence(9, 6))
		step()
		step()
		if !small.done || small.err != nil || first.done || second.done {
			t.Errorf("after two batches, done: small %v (%v), large %v and %v", small.done, small.err, first.done, second.done)
		}
		first.cancel()
		second.cancel()
		step()
		if !errors.Is(first.err, context.Canceled) || !errors.Is(second.err, context.Canceled) {
			t.Errorf("one batch after they were cancelled: %v and %v", first.err, second.err)
		}
	})
}

func TestACancelledCallFailsAlone(t *testing.T) {
	gated(t, head.Hidden{}, func(t *testing.T, start func(...[]int32) *caller, step func()) {
		ids := sequence(5, 5)
		running, leader, waiting, follower := start(ids), start(ids), start(ids), start(ids)
		waiting.cancel()
		synctest.Wait()
		if !errors.Is(waiting.err, context.Canceled) {
			t.Errorf("a call in the queue does not return at once: %v", waiting.err)
		}
		step()
		leader.cancel() // while it runs the follower's batch
		step()
		if !errors.Is(leader.err, context.Canceled) || follower.err != nil || !slices.Equal(follower.output, running.output) {
			t.Errorf("the leader got %v, and the follower %v with %d values", leader.err, follower.err, len(follower.output))
		}
	})
}

func TestABadSequenceFailsOnlyItsCall(t *testing.T) {
	for _, ids := range [][]int32{sequence(200, 5), sequence(5000, 5), sequence(3, 1<<20), {}} {
		gated(t, head.Hidden{}, func(t *testing.T, start func(...[]int32) *caller, step func()) {
			running, bad, good := start(sequence(5, 5)), start(ids), start(sequence(5, 5))
			step()
			step()
			if bad.err == nil || good.err != nil || !slices.Equal(good.output, running.output) {
				t.Errorf("%d ids: the bad call got %v, and the good one %v with %d values", len(ids), bad.err, good.err, len(good.output))
			}
		})
	}
}
