package model

import (
	"errors"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// Inherit gives each tag i the weights of the tag origins[i] of another head,
// unless that is negative. Two tags that were in one chain keep their transitions.
func (c *Classifier) Inherit(d device.Device, old *Classifier, origins []int) error {
	rows := func(values, oldValues []float32) {
		width := len(values) / len(origins)
		for tag, origin := range origins {
			if origin >= 0 {
				copy(values[tag*width:], oldValues[origin*width:][:width])
			}
		}
	}
	err := errors.Join(rewrite(d, &c.linear.Weight, &old.linear.Weight, rows), rewrite(d, &c.linear.Bias, &old.linear.Bias, rows))
	if err != nil || c.crf == nil || old.crf == nil {
		return err
	}
	return rewrite(d, &c.crf.Transitions, &old.crf.Transitions, func(values, oldValues []float32) {
		for from, oldFrom := range origins {
			if oldFrom < 0 {
				continue
			}
			values[cell(c.crf, edge, from)] = oldValues[cell(old.crf, edge, oldFrom)]
			values[cell(c.crf, from, edge)] = oldValues[cell(old.crf, oldFrom, edge)]
			for to, oldTo := range origins {
				if oldTo >= 0 && from/c.crf.Classes == to/c.crf.Classes && oldFrom/old.crf.Classes == oldTo/old.crf.Classes {
					values[cell(c.crf, from, to)] = oldValues[cell(old.crf, oldFrom, oldTo)]
				}
			}
		}
	})
}

// edge stands for the start or the end of a path, in place of a tag.
const edge = -1

// cell is the place of the transition between two tags of one chain.
func cell(crf *nn.CRF, from, to int) int {
	class := func(tag int) int {
		if tag == edge {
			return crf.Classes
		}
		return tag % crf.Classes
	}
	chain, size := max(from, to)/crf.Classes, crf.Classes+1
	return (chain*size+class(from))*size + class(to)
}

// rewrite lets change edit the values of p, in view of those of old.
func rewrite(d device.Device, p, old *nn.Param, change func(values, oldValues []float32)) error {
	values, err := p.Read(d, p.Value)
	if err != nil {
		return err
	}
	oldValues, err := old.Read(d, old.Value)
	if err != nil {
		return err
	}
	change(values, oldValues)
	return p.Set(d, values)
}
