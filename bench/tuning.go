//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/medspan/medspan/bench/internal/protocol"
)

// tuned returns a peer's job at its best setting, which the cache keeps.
func (c *comparison) tuned(ctx context.Context, peer side) (j job, err error) {
	j = c.job
	if j.Exported, err = peer.install(ctx, j); err != nil {
		return j, err
	}
	file := filepath.Join(*cache, fmt.Sprintf("%s, %s, %d threads.json", c.name, peer, j.Threads))
	if kept, err := os.ReadFile(file); err == nil && json.Unmarshal(kept, &j.Setting) == nil {
		return j, nil
	}
	if j.Setting, err = c.search(ctx, peer, j); err != nil {
		return j, err
	}
	best, err := json.Marshal(j.Setting)
	return j, errors.Join(err, os.MkdirAll(*cache, 0o777), os.WriteFile(file, best, 0o666))
}

// search makes one change to the setting at a time, and keeps each that is faster.
func (c *comparison) search(ctx context.Context, peer side, j job) (best protocol.Setting, err error) {
	var changes []func(*protocol.Setting)
	if peer == onnx {
		changes = append(changes, func(s *protocol.Setting) { s.Fused = true })
	}
	if j.Task != protocol.Train && !j.OneByOne {
		changes = append(changes, func(s *protocol.Setting) { s.Apart = true })
	}
	for _, size := range c.batches[1:] {
		changes = append(changes, func(s *protocol.Setting) { s.Batch = size })
	}
	best = j.Setting
	if len(changes) == 0 {
		return best, nil
	}
	fastest := math.Inf(1)
	for _, change := range append([]func(*protocol.Setting){func(*protocol.Setting) {}}, changes...) {
		j.Setting = best
		change(&j.Setting)
		w := peer.start(ctx, j, c.env)
		seconds := w.pass().Seconds
		if _, err := w.stop(); err != nil {
			return best, err
		}
		log.Printf("%s: trying %s%s: %.2f s", c.name, peer, describe(j), seconds)
		if seconds < fastest {
			best, fastest = j.Setting, seconds
		}
	}
	return best, nil
}

// describe returns a peer's setting as text that follows its name.
func describe(j job) (words string) {
	if j.Setting.Fused {
		words += ", fused"
	}
	if !j.OneByOne {
		words += fmt.Sprint(", batch ", j.Setting.Batch)
	}
	if j.Setting.Apart {
		words += " a thread"
	}
	return words
}
