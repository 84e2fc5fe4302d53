package embed

import (
	"math"
	"math/rand/v2"
)

// A worker is one thread of training. Its random draws and learning rate depend only
// on the words, so another style of white space or line ends gives the same vectors.
type worker struct {
	*model
	random    rand.PCG
	negatives negativeSampler

	sentence, context, rows   []int32
	targets                   []int32 // each true word, and then its negatives
	hidden, before, gradients []float32

	loss        float64
	predictions int
}

func (m *model) newWorker(stream uint64) *worker {
	w := &worker{model: m, hidden: m.inputs.NewVector(), before: m.inputs.NewVector(), gradients: make([]float32, 1+m.recipe.Negatives)}
	w.random.Seed(m.recipe.Seed, stream)
	w.negatives.reset(m.noise, &w.random)
	return w
}

// learn trains on a block of text. It returns the sum of the losses, and their number.
func (w *worker) learn(block string) (loss float64, predictions int) {
	w.loss, w.predictions = 0, 0
	for words := range wordsByLine(block) {
		rate, sentence := w.nextRate(len(words)), w.sample(words)
		for i := 0; i < len(sentence) && len(sentence) > 1; i++ {
			window := 1 + below(w.random.Uint64(), w.recipe.Window)
			w.context = append(w.context[:0], sentence[max(0, i-window):i]...)
			w.context = append(w.context, sentence[i+1:min(len(sentence), i+1+window)]...)
			w.learnWord(sentence[i], w.context, rate)
		}
	}
	return w.loss, w.predictions
}

// sample returns the words of the vocabulary that subsampling keeps.
func (w *worker) sample(words []string) []int32 {
	w.sentence = w.sentence[:0]
	for _, word := range words {
		if id, ok := w.index[word]; ok && w.keep[id].passes(w.random.Uint64()) {
			w.sentence = append(w.sentence, id)
		}
	}
	return w.sentence
}

// learnWord takes the steps for one word and its context.
func (w *worker) learnWord(word int32, context []int32, rate float32) {
	w.targets = w.targets[:0]
	switch {
	case w.recipe.CBOW:
		w.rows = w.rows[:0]
		for _, other := range context {
			w.rows = append(w.rows, w.inputRowsOf[other]...)
		}
		w.addTarget(word)
		w.predict(w.rows, 0, 1, rate)
	case len(w.buckets) > 0:
		for _, other := range context {
			w.addTarget(other)
		}
		w.predict(w.inputRowsOf[word], 0, len(context), rate)
	default:
		// word2vec's skip-gram meets the same pairs the other way round. Its
		// neighbours then vary less with the seed.
		for range context {
			w.addTarget(word)
		}
		for i, other := range context {
			w.predict(w.inputRowsOf[other], i, i+1, rate)
		}
	}
}

func (w *worker) addTarget(word int32) {
	w.targets = append(w.targets, word)
	for range w.recipe.Negatives {
		w.targets = append(w.targets, w.negatives.next(w.noise, &w.random))
	}
}

// predict takes a step of gradient descent for each target from first up to
// end, from the mean of some input rows. word2vec and fastText add each step's
// whole gradient to every row, which moves their mean by as much. So here the
// steps update only the mean, and its total change is added to the rows at the end.
func (w *worker) predict(rows []int32, first, end int, rate float32) {
	if len(rows) == 1 {
		w.update(w.inputs.Vector(rows[0]), first, end, rate)
		return
	}
	w.inputs.Mean(w.hidden, rows)
	copy(w.before, w.hidden)
	w.update(w.hidden, first, end, rate)
	processor.AddScaled(w.hidden, w.before, -1)
	w.inputs.Add(w.hidden, rows)
}

func (w *worker) update(hidden []float32, first, end int, rate float32) {
	for i, size := first, len(w.gradients); i < end; i++ {
		group, next := w.targets[i*size:][:size], w.targets[min((i+1)*size, len(w.targets)-size):]
		w.outputs.Dots(w.gradients, hidden, group)
		w.scoresToGradients(group, rate)
		w.outputs.Exchange(hidden, group, w.gradients, next)
	}
}

// scoresToGradients replaces the scores of a true word and its negatives with the
// gradients of their log-likelihood, times the learning rate.
func (w *worker) scoresToGradients(group []int32, rate float32) {
	positive := logisticOf(-w.gradients[0])
	w.gradients[0] = rate * positive.sigmoid
	loss := positive.softplus
	for i := 1; i < len(group); i++ {
		negative := logisticOf(w.gradients[i])
		if group[i] == group[0] {
			negative = logistic{}
		}
		w.gradients[i], loss = -rate*negative.sigmoid, loss+negative.softplus
	}
	w.loss, w.predictions = w.loss+float64(loss), w.predictions+1
}

// logistic holds a negative's loss at some score, and the loss's slope.
type logistic struct{ softplus, sigmoid float32 }

const logisticBound, logisticSteps = 8, 64

var logistics = func() (table [2*logisticBound*logisticSteps + 1]logistic) {
	for i := 1; i < len(table); i++ {
		power := math.Exp(float64(i)/logisticSteps - logisticBound)
		table[i] = logistic{float32(math.Log1p(power)), float32(power / (1 + power))}
	}
	return table
}()

func logisticOf(score float32) logistic {
	const middle = logisticBound*logisticSteps + 0.5
	return logistics[max(0, min(int64(score*logisticSteps+middle), int64(len(logistics)-1)))]
}
