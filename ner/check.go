package ner

import (
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/train"
)

func checkCorpora(training, dev medspan.Corpus) error {
	if err := train.CheckCorpus("training", training); err != nil {
		return err
	}
	if len(dev) == 0 {
		return nil
	}
	if err := train.CheckCorpus("dev", dev); err != nil {
		return err
	}
	labels := training.Labels()
	unseen := slices.DeleteFunc(dev.Labels(), func(label string) bool { return slices.Contains(labels, label) })
	if len(unseen) > 0 {
		return fmt.Errorf("the dev corpus has the labels %v, which are not among the training corpus's %v: rename them or leave them out", unseen, labels)
	}
	return train.CheckApart(training, dev)
}
