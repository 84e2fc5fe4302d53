package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/medspan/medspan"
)

// confidenceBins is the number of equal ranges into which confidences are sorted.
const confidenceBins = 10

// Calibration says whether a linker is right as often as its confidences claim. It counts
// the best guess for each gold mention, be it a link or a candidate, and for each part of
// a composite. A guess without a confidence is left out.
type Calibration struct {
	// Error is the expected calibration error: the gap between each bin's mean
	// confidence and its accuracy, weighted by the bin's share of the guesses.
	Error   float64 `json:"error"`
	Guesses int     `json:"guesses"`
	// Bins are those of ten equal ranges of confidence that have a guess.
	Bins []Bin `json:"bins"`
}

// A Bin holds the guesses whose confidence is at least Low and, unless High is 1, under High.
type Bin struct {
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	Guesses    int     `json:"guesses"`
	Confidence float64 `json:"confidence"`
	Accuracy   float64 `json:"accuracy"`
}

// scoreGuesses scores the predictions again, as if the linker had never abstained.
func (r *Report) scoreGuesses(gold, predicted []medspan.Mention, listed []string) {
	if !slices.ContainsFunc(predicted, hasCandidates) {
		r.Calibration = r.calibrate()
		return
	}
	guessed := slices.Clone(predicted)
	for i, m := range guessed {
		guessed[i].Links = allGuesses(m)
	}
	always := &Report{Task: r.Task, Rules: r.Rules}
	always.pairMentions(gold, guessed, listed)
	always.scoreDocuments()
	always.scoreRanks()
	r.WithCandidatesAt, r.Calibration = always.AccuracyAt, always.calibrate()
}

// allGuesses puts a mention's candidates after its links, but keeps a composite's parts in their order.
func allGuesses(m medspan.Mention) []medspan.Link {
	all := slices.Concat(m.Links, m.Candidates)
	if len(all) > 0 && all[0].Part > 0 {
		place := func(link medspan.Link) int { return cmp.Or(link.Part, math.MaxInt) }
		slices.SortStableFunc(all, func(a, b medspan.Link) int { return cmp.Compare(place(a), place(b)) })
	}
	return all
}

// calibrate returns nil if no guess has a confidence.
func (r *Report) calibrate() *Calibration {
	var bins [confidenceBins]struct {
		guesses, right int
		confidence     float64
	}
	c := &Calibration{}
	for p := range r.pairs() {
		if p.outcome != Correct && p.outcome != WrongCode {
			continue
		}
		for _, link := range bestLinks(p.predicted) {
			if link.Confidence > 0 && link.Confidence <= 1 {
				bin := &bins[min(int(link.Confidence*confidenceBins), confidenceBins-1)]
				bin.right += countIf(r.Rules.isRightLink(link, rightAnswers(p.gold)))
				bin.confidence += link.Confidence
				bin.guesses++
				c.Guesses++
			}
		}
	}
	for i, bin := range bins {
		if bin.guesses > 0 {
			low, high := float64(i)/confidenceBins, float64(i+1)/confidenceBins
			c.Bins = append(c.Bins, Bin{low, high, bin.guesses, bin.confidence / float64(bin.guesses), ratio(bin.right, bin.guesses)})
			c.Error += math.Abs(bin.confidence-float64(bin.right)) / float64(c.Guesses)
		}
	}
	if c.Guesses == 0 {
		return nil
	}
	return c
}

func (r *Report) calibrationGrid() grid {
	c, format := r.Calibration, r.Rules.format
	rows := [][]string{{"Confidence", "Best guesses", "Mean", "Accuracy", "Gap"}}
	for _, bin := range c.Bins {
		rows = append(rows, []string{
			fmt.Sprintf("%.1f to %.1f", bin.Low, bin.High), strconv.Itoa(bin.Guesses),
			format(bin.Confidence), format(bin.Accuracy), format(math.Abs(bin.Confidence - bin.Accuracy)),
		})
	}
	rows = append(rows, []string{"calibration error", strconv.Itoa(c.Guesses), "", "", format(c.Error)})
	return grid{"Calibration", rows, allButFirst}
}
