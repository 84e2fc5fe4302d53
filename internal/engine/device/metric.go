package device

// MetricLosses are the kernels of metric learning.
type MetricLosses interface {
	MultiSimilarity(losses Buffer, op MultiSimilarity)
	MultiSimilarityBackward(dx, dLosses Buffer, op MultiSimilarity)
}

// MultiSimilarity is the loss of Wang et al. over mined hard pairs. Rows of one
// class are each other's positives p, and all others negatives n. With S the
// cosine of two rows and D = √(2 − 2S), an anchor a mines
//
//	p, when minₙ D(a,n) − D(a,p) ≤ Margin
//	n, when D(a,n) − maxₚ D(a,p) ≤ Margin
//
// which are the pairs of all triplets within the margin. Over those,
//
//	losses[a] = ln(1 + Σₚ exp(−Alpha·(S − Base)))/Alpha + ln(1 + Σₙ exp(Beta·(S − Base)))/Beta
type MultiSimilarity struct {
	X, Classes Buffer
	Rows, Cols int
	Similarity
}

// Similarity holds the constants of [MultiSimilarity].
type Similarity struct{ Margin, Alpha, Beta, Base float64 }
