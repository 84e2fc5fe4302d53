package augment

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
)

// batchSize is large because a search for neighbours scans all vectors, however few words it is given.
const batchSize = 1024

// inBatches calls compute on batches of the texts, and use on each text and its result, in order.
func inBatches[T any](ctx context.Context, recipe *Recipe, task, unit string, texts []string,
	compute func(context.Context, ...string) ([]T, error), use func(text string, answer T) error,
) error {
	status := medspan.Progress{Task: task, Total: int64(len(texts)), Unit: unit}
	advance := func(n int) {
		status.Done += int64(n)
		if recipe.Progress != nil && len(texts) > 0 {
			recipe.Progress(status)
		}
	}
	advance(0)
	for batch := range slices.Chunk(texts, batchSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		answers, err := compute(ctx, batch...)
		if err == nil && len(answers) != len(batch) {
			err = fmt.Errorf("got %d answers for %d %s", len(answers), len(batch), unit)
		}
		for i := 0; err == nil && i < len(batch); i++ {
			err = use(batch[i], answers[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", task, err)
		}
		advance(len(batch))
	}
	return ctx.Err()
}
