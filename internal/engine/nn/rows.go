package nn

// OutputLen is how many values of the output belong to a sequence of some tokens.
func (g *Graph) OutputLen(tokens int) int {
	if g.output.perSequence {
		return g.output.cols
	}
	return tokens * g.output.cols
}
