// Package engine holds the flags that say where and how a program runs its models.
package engine

import (
	"errors"
	"flag"
	"strconv"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

// Options are the values of the flags.
type Options struct {
	device               string
	precision            transformer.Precision
	batchTokens, threads int
}

// TrainingFlags registers -device, -tf32, -batch-tokens and -threads.
func TrainingFlags() *Options {
	o := &Options{}
	flag.StringVar(&o.device, "device", "cpu", "the `device` that runs the models: cpu, cuda, or cuda:N for GPU number N")
	flag.BoolFunc("tf32", "on a GPU, round the factors of products to TF32, which is faster", o.choose(transformer.TF32))
	flag.IntVar(&o.batchTokens, "batch-tokens", 0, "the most `tokens` that a GPU takes at once (default: by its memory)")
	flag.IntVar(&o.threads, "threads", 0, "cores to use (default: all)")
	return o
}

// Flags registers [TrainingFlags] and -int8.
func Flags() *Options {
	o := TrainingFlags()
	flag.BoolFunc("int8", "on the CPU, keep the weights in 8 bits, which is faster and takes less memory", o.choose(transformer.Int8))
	return o
}

func (o *Options) choose(precision transformer.Precision) func(string) error {
	return func(value string) error {
		chosen, err := strconv.ParseBool(value)
		if chosen && o.precision != transformer.Float32 && o.precision != precision {
			return errors.New("choose one of -tf32 and -int8")
		}
		if chosen {
			o.precision = precision
		}
		return err
	}
}

// Encoder returns the config that loads an encoder.
func (o *Options) Encoder(pooling transformer.Pooling, progress func(medspan.Progress)) *transformer.Config {
	return &transformer.Config{Pooling: pooling, Device: o.device, Precision: o.precision, BatchTokens: o.batchTokens, Threads: o.threads, Progress: progress}
}

// Tagger returns the config that loads a tagger.
func (o *Options) Tagger(progress func(medspan.Progress)) *ner.Config {
	return &ner.Config{Device: o.device, Precision: o.precision, BatchTokens: o.batchTokens, Threads: o.threads, Progress: progress}
}
