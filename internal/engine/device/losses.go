package device

// TagLosses are the kernels of the losses on tags.
type TagLosses interface {
	CrossEntropy(losses Buffer, op CrossEntropy)
	CrossEntropyBackward(dLogits, dLosses Buffer, op CrossEntropy)

	CRF(losses Buffer, op CRF)
	CRFBackward(dLogits, dTransitions, dLosses Buffer, op CRF)
}

// CrossEntropy is losses[r] = −log softmax(Logits[r])[Targets[r]], or 0 where
// the target is negative.
type CrossEntropy struct {
	Logits, Targets Buffer
	Rows, Classes   int
}

// CRF is the loss of some linear-chain conditional random fields, side by side:
//
//	losses[s] = Σ over the chains of log Σ over all paths of exp score(path) − score(targets)
//
// A chain's path gives a class to each row of sequence s whose target in that
// chain is not negative. Its score is the sum of its logits and transitions.
// With no such row, the chain adds 0.
type CRF struct {
	// Logits has Classes columns for each chain in turn.
	Logits Buffer
	// Transitions has a square matrix of side Classes+1 for each chain in turn: the
	// score of going from the row's class to the column's. The extra class stands
	// for the start and the end of a path.
	Transitions Buffer
	// Barriers is one such matrix, added to each: 0, or −∞ for what is forbidden.
	Barriers Buffer
	// Targets has an integer for each row, in a buffer for each chain.
	Targets   []Buffer
	Sequences Sequences
	Classes   int
}
