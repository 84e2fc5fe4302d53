package el

import (
	"context"
	"errors"
	"math"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/fold"
)

// Tune gives the linker the dense weight, of 0.01, 0.1, 0.2 and so on to 1, that
// links the most of some validation mentions to their codes. Never tune on test
// data, or on mentions that the encoder was trained on.
//
// An exact match wins under any weight, so each mention is linked as if the
// terminology lacked that name, and a repeated one counts once. The accuracy is
// thus that on unseen mentions.
func (l *Linker) Tune(ctx context.Context, dev []medspan.Term) (denseWeight, accuracy float64, err error) {
	if len(dev) == 0 {
		return 0, 0, errors.New("there are no mentions to tune on")
	}
	if err := index.Check(dev); err != nil {
		return 0, 0, err
	}
	accuracies, err := l.accuracies(ctx, dev)
	if err != nil {
		return 0, 0, err
	}
	distanceFromDefault := func(weight float64) float64 { return math.Abs(weight - defaultSettings.DenseWeight) }
	for step, a := range accuracies {
		if weight := l.weights()[step]; a > accuracy || a == accuracy && distanceFromDefault(weight) < distanceFromDefault(denseWeight) {
			denseWeight, accuracy = weight, a
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.settings.DenseWeight = denseWeight
	return denseWeight, accuracy, nil
}

// weights returns the dense weights to try. With an encoder the lowest is above 0,
// so that the result can be copied into a [Config], where a plain 0 means the default.
func (l *Linker) weights() []float64 {
	if l.embedder == nil {
		return []float64{0}
	}
	return []float64{0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}
}

// accuracies returns the accuracy on dev at each of the weights.
func (l *Linker) accuracies(ctx context.Context, dev []medspan.Term) ([]float64, error) {
	release, err := l.hold()
	if err != nil {
		return nil, err
	}
	defer release()

	var queries []query
	gold := map[query]string{} // all its codes, as a list of ids
	for _, term := range dev {
		q := query{fold.Text(term.Name, fold.Case), term.Label}
		if _, seen := gold[q]; !seen {
			queries = append(queries, q)
		}
		gold[q] += "|" + term.Code
	}
	right := make([]float64, len(l.weights()))
	err = l.eachSearch(ctx, queries, l.embedder != nil, func(s index.Search) error {
		for step, weight := range l.weights() {
			s.DenseWeight, s.Unseen, s.Candidates = weight, true, 1
			links, err := l.index.Search(ctx, s)
			if err != nil {
				return err
			}
			for i, found := range links {
				if len(found) > 0 && codes.Share(found[0].Code, gold[query{s.Texts[i], s.Label}]) {
					right[step]++
				}
			}
		}
		return nil
	})
	for step := range right {
		right[step] /= float64(len(queries))
	}
	return right, err
}
