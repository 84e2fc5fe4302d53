package nn

import "github.com/medspan/medspan/internal/engine/device"

// MultiSimilarity mines the hard pairs among the rows of x, and returns each
// row's loss as an anchor. classes has an integer for each row.
func (g *Graph) MultiSimilarity(x *Node, classes Ints, constants device.Similarity) *Node {
	op := func(in buffers) device.MultiSimilarity {
		return device.MultiSimilarity{X: in[0], Classes: classes.buffer, Rows: x.rows.count, Cols: x.cols, Similarity: constants}
	}
	return g.apply(fused{
		name: "multi-similarity", inputs: []*Node{x}, output: &Node{rows: x.rows, cols: 1},
		forward:  func(y device.Buffer, in buffers) { g.device.MultiSimilarity(y, op(in)) },
		backward: func(dIn buffers, dy device.Buffer, in buffers) { g.device.MultiSimilarityBackward(dIn[0], dy, op(in)) },
	})
}
