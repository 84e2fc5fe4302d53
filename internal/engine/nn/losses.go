package nn

import "github.com/medspan/medspan/internal/engine/device"

// CrossEntropy takes C logits for each row, and returns each row's loss. It is 0
// where the target is negative.
func (g *Graph) CrossEntropy(logits *Node, targets Ints) *Node {
	op := func(in buffers) device.CrossEntropy {
		return device.CrossEntropy{Logits: in[0], Targets: targets.buffer, Rows: logits.rows.count, Classes: logits.cols}
	}
	return g.apply(fused{
		name: "cross-entropy", inputs: []*Node{logits}, output: &Node{rows: logits.rows, cols: 1},
		forward:  func(y device.Buffer, in buffers) { g.device.CrossEntropy(y, op(in)) },
		backward: func(dIn buffers, dy device.Buffer, in buffers) { g.device.CrossEntropyBackward(dIn[0], dy, op(in)) },
	})
}
