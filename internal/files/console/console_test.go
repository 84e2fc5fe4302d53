package console

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
)

func TestALogGetsALineAMinuteWithTheTimeLeft(t *testing.T) {
	var (
		clock time.Time
		lines []string
	)
	l := logProgress{now: func() time.Time { return clock }, print: func(line string) { lines = append(lines, line) }}
	for step := int64(500); step <= 513; step++ { // a resumed run, at ten seconds a step
		l.show(medspan.Progress{Task: "training", Done: step, Total: 900, Unit: "steps", Loss: 0.25})
		clock = clock.Add(10 * time.Second)
	}
	for done := range int64(2) {
		l.show(medspan.Progress{Task: "annotating", Done: done, Unit: "documents"})
		clock = clock.Add(time.Minute)
	}
	corpustest.Equal(t, lines, []string{
		"training", "training: 506 of 900 steps, loss 0.250, about 1 h 6 min left", "training: 512 of 900 steps, loss 0.250, about 1 h 5 min left",
		"annotating", "annotating: 1 documents",
	})
}

func TestParse(t *testing.T) {
	for args, want := range map[string]string{
		"a -model m b -- -o": "[a b -o] <nil>",
		"- --model=m":        "[-] <nil>",
		"-modle m":           "[] test has no flag -modle: did you mean -model?",
		"-Model m":           "[] test has no flag -Model: did you mean -model?",
		"-output x":          "[] test has no flag -output: did you mean -o?",
		"-thresh 1":          "[] test has no flag -thresh: did you mean -threshold?",
		"-x":                 "[] test has no flag -x: -h lists them",
		"-offline":           "[] test has no flag -offline: -h lists them",
		"-model":             "[] flag needs an argument: -model",
	} {
		flags := flag.NewFlagSet("test", flag.PanicOnError)
		for _, name := range []string{"model", "o", "threshold"} {
			flags.String(name, "", "")
		}
		others, err := Parse(flags, strings.Fields(args))
		corpustest.Equal(t, fmt.Sprint(others, " ", err), want)
	}
}

func TestABadValueIsToldWhatTheFlagTakes(t *testing.T) {
	flags := flag.NewFlagSet("test", flag.PanicOnError)
	flags.Int("batch-size", 0, "")
	flags.Uint64("seed", 0, "")
	flags.Float64("lr", 0, "")
	flags.Duration("timeout", 0, "")
	flags.Bool("force", false, "")
	for args, want := range map[string]string{
		"-batch-size 1.5": `invalid value "1.5" for flag -batch-size: want a whole number`,
		"-seed -1":        `invalid value "-1" for flag -seed: want a whole number from 0`,
		"-lr 0,5":         `invalid value "0,5" for flag -lr: want a number, such as 0.5 or 2e-5`,
		"-timeout 30":     `invalid value "30" for flag -timeout: want a time with its unit, such as 30s or 10m`,
		"-force=yes":      `invalid boolean value "yes" for -force: want true or false`,
	} {
		_, err := Parse(flags, strings.Fields(args))
		corpustest.Equal(t, fmt.Sprint(err), want)
	}
}
