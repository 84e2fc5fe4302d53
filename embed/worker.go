package embed

import (
	"math"
	"math/rand/v2"
)

// A learner is one thread of training. Its draws and its rate follow the words
// alone, so white space and line ends in another style give the same vectors.
type learner struct {
	*model
	random    rand.PCG
	negatives negatives

	sentence, context, rows []int32
	targets                 []int32 // each true word, and then its negatives
	hidden, before, gains   []float32

	loss        float64
	predictions int
}

func (m *model) newLearner(stream uint64) *learner {
	l := &learner{model: m, hidden: m.inputs.NewVector(), before: m.inputs.NewVector(), gains: make([]float32, 1+m.recipe.Negatives)}
	l.random.Seed(m.recipe.Seed, stream)
	l.negatives.reset(m.noise, &l.random)
	return l
}

// learn trains on a block of text. It returns the sum of the losses, and their number.
func (l *learner) learn(block string) (loss float64, predictions int) {
	l.loss, l.predictions = 0, 0
	for words := range wordsByLine(block) {
		rate, sentence := l.nextRate(len(words)), l.sample(words)
		for i := 0; i < len(sentence) && len(sentence) > 1; i++ {
			reach := 1 + below(l.random.Uint64(), l.recipe.Window)
			l.context = append(l.context[:0], sentence[max(0, i-reach):i]...)
			l.context = append(l.context, sentence[i+1:min(len(sentence), i+1+reach)]...)
			l.learnWord(sentence[i], l.context, rate)
		}
	}
	return l.loss, l.predictions
}

// sample returns the words of the vocabulary that subsampling keeps.
func (l *learner) sample(words []string) []int32 {
	l.sentence = l.sentence[:0]
	for _, word := range words {
		if id, ok := l.index[word]; ok && l.keep[id].passes(l.random.Uint64()) {
			l.sentence = append(l.sentence, id)
		}
	}
	return l.sentence
}

// learnWord takes the steps for one word and its context.
func (l *learner) learnWord(word int32, context []int32, rate float32) {
	l.targets = l.targets[:0]
	switch {
	case l.recipe.CBOW:
		l.rows = l.rows[:0]
		for _, other := range context {
			l.rows = append(l.rows, l.parts[other]...)
		}
		l.addTarget(word)
		l.predict(l.rows, 0, 1, rate)
	case len(l.buckets) > 0:
		for _, other := range context {
			l.addTarget(other)
		}
		l.predict(l.parts[word], 0, len(context), rate)
	default:
		// word2vec's skip-gram meets the same pairs the other way round. Its
		// neighbours then vary less with the seed.
		for range context {
			l.addTarget(word)
		}
		for i, other := range context {
			l.predict(l.parts[other], i, i+1, rate)
		}
	}
}

func (l *learner) addTarget(word int32) {
	l.targets = append(l.targets, word)
	for range l.recipe.Negatives {
		l.targets = append(l.targets, l.negatives.next(l.noise, &l.random))
	}
}

// predict takes a step of gradient descent for each target from first up to
// end, from the mean of some input rows. word2vec and fastText add the whole
// gradient to every row, which moves their mean by as much. So the mean takes
// the steps here, and the rows follow once.
func (l *learner) predict(rows []int32, first, end int, rate float32) {
	if len(rows) == 1 {
		l.descend(l.inputs.Vector(rows[0]), first, end, rate)
		return
	}
	l.inputs.Mean(l.hidden, rows)
	copy(l.before, l.hidden)
	l.descend(l.hidden, first, end, rate)
	processor.AddScaled(l.hidden, l.before, -1)
	l.inputs.Add(l.hidden, rows)
}

func (l *learner) descend(hidden []float32, first, end int, rate float32) {
	for i, size := first, len(l.gains); i < end; i++ {
		group, next := l.targets[i*size:][:size], l.targets[min((i+1)*size, len(l.targets)-size):]
		l.outputs.Dots(l.gains, hidden, group)
		l.turnScoresIntoGains(group, rate)
		l.outputs.Exchange(hidden, group, l.gains, next)
	}
}

// turnScoresIntoGains differentiates the logistic loss of a true word and its negatives.
func (l *learner) turnScoresIntoGains(group []int32, rate float32) {
	truth := logisticOf(-l.gains[0])
	l.gains[0] = rate * truth.sigmoid
	loss := truth.softplus
	for i := 1; i < len(group); i++ {
		negative := logisticOf(l.gains[i])
		if group[i] == group[0] {
			negative = logistic{}
		}
		l.gains[i], loss = -rate*negative.sigmoid, loss+negative.softplus
	}
	l.loss, l.predictions = l.loss+float64(loss), l.predictions+1
}

// logistic holds a negative's loss at some score, and the loss's slope.
type logistic struct{ softplus, sigmoid float32 }

const logisticReach, logisticSteps = 8, 64

var logistics = func() (table [2*logisticReach*logisticSteps + 1]logistic) {
	for i := 1; i < len(table); i++ {
		power := math.Exp(float64(i)/logisticSteps - logisticReach)
		table[i] = logistic{float32(math.Log1p(power)), float32(power / (1 + power))}
	}
	return table
}()

func logisticOf(score float32) logistic {
	const middle = logisticReach*logisticSteps + 0.5
	return logistics[max(0, min(int64(score*logisticSteps+middle), int64(len(logistics)-1)))]
}
