package model

import (
	"slices"
	"sync"
)

// A call is the state of one [Runner.RunExamples]. The goroutine that takes it from
// the queue owns it, until that goroutine sends on served.
type call struct {
	// rest are the examples that have not run.
	rest []Example
	// share is how many of them are in the batch, and outputs has their results.
	share   int
	outputs [][]float32
	served  chan error
}

// A queue holds the calls that wait for a batch, the oldest first.
type queue struct {
	mu      sync.Mutex
	waiting []*call
}

func (q *queue) join(c *call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	c.share, q.waiting = 0, append(q.waiting, c)
}

// leave reports false if the call is in a batch already.
func (q *queue) leave(c *call) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if c.share > 0 {
		return false
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(other *call) bool { return other == c })
	return true
}

// take fills a batch of some rows, and returns the calls that have a share in it.
// It returns none if first is in a batch already. The calls take turns to add one
// example, so that a large call leaves room for the small ones.
func (q *queue) take(first *call, rows int) []*call {
	q.mu.Lock()
	defer q.mu.Unlock()
	if first.share > 0 {
		return nil
	}
	first.share, rows = 1, rows-first.rest[0].rows()
	grow := func(c *call) bool {
		fits := c.share < len(c.rest) && c.rest[c.share].rows() <= rows
		if fits {
			c.share, rows = c.share+1, rows-c.rest[c.share].rows()
		}
		return fits
	}
	batch := []*call{first}
	for _, c := range q.waiting {
		if c != first && grow(c) {
			batch = append(batch, c)
		}
	}
	for grown := true; grown; {
		grown = false
		for _, c := range batch {
			grown = grow(c) || grown
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(c *call) bool { return c.share > 0 })
	return batch
}
