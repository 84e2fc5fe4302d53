package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/medspan/medspan"
)

// Progress returns a callback that shows a bar on a terminal. Elsewhere, such as
// in a log, it prints one line for each task. Each epoch gets a line in both.
func Progress() func(medspan.Progress) {
	var (
		task       string
		bar        *progressbar.ProgressBar
		onTerminal = term.IsTerminal(int(os.Stderr.Fd()))
	)
	return func(p medspan.Progress) {
		if p.Task != task {
			if task = p.Task; !onTerminal {
				Notef("%s", task)
			}
			bar = newBar(p, onTerminal)
		}
		if p.Epoch != nil {
			_ = bar.Clear() // a bar that cannot be drawn is no reason to stop
			Notef("%s", describe(*p.Epoch))
		}
		if p.Loss > 0 {
			bar.Describe(fmt.Sprintf("%s, loss %.3f", p.Task, p.Loss))
		}
		if _ = bar.Set64(p.Done); p.Done == p.Total && p.Total > 0 {
			_ = bar.Finish() // a spinner learns its total only now
		}
	}
}

func newBar(p medspan.Progress, visible bool) *progressbar.ProgressBar {
	if p.Total == 0 {
		p.Total = -1 // a spinner
	}
	return progressbar.NewOptions64(p.Total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetDescription(p.Task),
		progressbar.OptionShowBytes(p.Unit == "bytes"),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

func describe(e medspan.Epoch) string {
	line := fmt.Sprintf("epoch %d: loss %.4f, %.0f tokens/s", e.Number, e.Loss, float64(e.Tokens)/e.Duration.Seconds())
	if e.Scored {
		line += fmt.Sprintf(", dev score %.4f", e.DevScore)
	}
	return line
}
