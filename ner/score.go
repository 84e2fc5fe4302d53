package ner

import (
	"context"
	"errors"
	"strconv"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
)

// f1 is an annotator's strict micro F1 on annotated documents.
func f1(ctx context.Context, annotator medspan.Annotator, corpus medspan.Corpus) (float64, error) {
	gold := make(medspan.Corpus, len(corpus))
	for i, doc := range corpus {
		// Scoring goes by id, and these documents need not have distinct ones.
		gold[i] = &medspan.Document{ID: strconv.Itoa(i), Text: doc.Text, Entities: doc.Entities}
	}
	predicted := gold.Unannotated()
	if err := annotator.Annotate(ctx, predicted...); err != nil {
		return 0, err
	}
	report, err := eval.NER(gold.Mentions(), predicted.Mentions(), nil)
	if errors.Is(err, eval.ErrDisjoint) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return report.F1, nil
}
