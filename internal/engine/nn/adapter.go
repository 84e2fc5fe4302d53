package nn

import (
	"errors"
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/medspan/medspan/internal/engine/device"
)

type buffers = []device.Buffer

// A fused op is a forward pass and its backward pass.
type fused struct {
	name   string
	inputs []*Node
	output *Node
	// saved is memory in which forward leaves something for backward, or nil.
	saved    *Node
	forward  func(y device.Buffer, in buffers)
	backward func(dIn buffers, dy device.Buffer, in buffers)
	// runsWhenEmpty is for an op whose input has rows even if its output has none,
	// and so still needs a gradient.
	runsWhenEmpty bool
}

// skipped reports whether the op has nothing to do, as in a batch with no spans.
// Kernels need at least one row.
func (op fused) skipped() bool { return op.output.rows.count == 0 && !op.runsWhenEmpty }

// apply adds an op to the graph and returns its output.
func (g *Graph) apply(op fused) *Node {
	forward := &step{name: op.name, result: op.output, do: func(in buffers) {
		if !op.skipped() {
			op.forward(op.output.buffer, in)
		}
	}}
	op.output.trainable = slices.ContainsFunc(op.inputs, func(n *Node) bool { return n.trainable })
	if op.saved != nil {
		forward.touches = []*Node{op.saved}
	}
	forward.derive = func(dy *gorgonia.Node) gorgonia.Nodes { return g.derive(op, dy) }
	g.add(forward, expressions(op.inputs)...)
	return op.output
}

// derive adds an op's backward pass, and returns the gradients of its inputs.
// A gorgonia node has one value, so one step computes all the gradients and has
// the first as its value. Each of the others is the value of a step that does nothing.
func (g *Graph) derive(op fused, dy *gorgonia.Node) gorgonia.Nodes {
	grads, dIn := make([]*Node, len(op.inputs)), make(buffers, len(op.inputs))
	for i, input := range op.inputs {
		grads[i] = g.like(input)
		if p := input.param; p != nil {
			grads[i].param = p
			g.bind(grads[i], p.Grad, p.Rows)
		}
	}
	backward := &step{name: op.name + " backward", result: grads[0], touches: slices.Clone(grads[1:]), do: func(in buffers) {
		if op.skipped() {
			return
		}
		for i, grad := range grads {
			dIn[i] = grad.buffer
		}
		op.backward(dIn, in[0], in[2:])
	}}
	if op.saved != nil {
		backward.touches = append(backward.touches, op.saved)
	}
	// The forward output is a child so that the saved state exists by then.
	g.add(backward, slices.Concat(gorgonia.Nodes{dy, op.output.expr}, expressions(op.inputs))...)
	for _, grad := range grads[1:] {
		g.add(&step{name: op.name + " gradient", result: grad, do: func(buffers) {}}, grads[0].expr)
	}
	return expressions(grads)
}

func expressions(nodes []*Node) gorgonia.Nodes {
	exprs := make(gorgonia.Nodes, len(nodes))
	for i, n := range nodes {
		exprs[i] = n.expr
	}
	return exprs
}

func (g *Graph) add(s *step, children ...*gorgonia.Node) {
	if g.err != nil {
		return
	}
	g.ops++
	s.graph, s.id, s.in = g, g.ops, make(buffers, len(children))
	expr, err := gorgonia.ApplyOp(s, children...)
	s.result.expr, g.nodes[expr] = expr, s.result
	g.fail(err)
}

// A step is a node's computation as gorgonia sees it: a [gorgonia.SDOp].
type step struct {
	graph  *Graph
	id     uint32
	name   string
	result *Node
	// touches lists the memory that do uses beside its children and its result.
	touches []*Node
	do      func(in buffers)
	derive  func(dy *gorgonia.Node) gorgonia.Nodes // nil in a backward pass
	in      buffers
}

func (s *step) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	for i, v := range values {
		s.in[i] = s.graph.buffers[v]
	}
	return s.result.value, s.graph.guard(s.name, func() { s.do(s.in) })
}

func (s *step) SymDiff(_ gorgonia.Nodes, _, dy *gorgonia.Node) (gorgonia.Nodes, error) {
	grads := s.derive(dy)
	return grads, s.graph.err
}

func (s *step) DiffWRT(inputs int) []bool { return slices.Repeat([]bool{s.derive != nil}, inputs) }

func (s *step) Type() hm.Type {
	var matrix hm.Type = gorgonia.TensorType{Dims: 2, Of: tensor.Float32}
	return hm.NewFnType(slices.Repeat([]hm.Type{matrix}, len(s.in)+1)...)
}

func (s *step) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return tensor.Shape{s.graph.room(s.result), s.result.cols}, nil
}

func (s *step) Hashcode() uint32 {
	h := fnv.New32a()
	s.WriteHash(h)
	return h.Sum32()
}

func (s *step) WriteHash(h hash.Hash) { _, _ = fmt.Fprint(h, s.name, s.graph.salt, s.id) }
func (s *step) String() string        { return s.name }
func (s *step) Arity() int            { return len(s.in) }
func (s *step) ReturnsPtr() bool      { return false }
func (s *step) CallsExtern() bool     { return false }
func (s *step) OverwritesInput() int  { return -1 }

// engine runs the one stock op in our graphs: the Add that gorgonia inserts
// where a value feeds two ops. It writes to a planned buffer even when asked to
// add in place, which gorgonia also asks while the operand is still needed.
type engine struct {
	tensor.Engine // never called: the plan allocates all memory
	graph         *Graph
}

func (engine) AllocAccessible() bool { return false }

func (e engine) Add(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	g := e.graph
	sum := g.sums[[2]gorgonia.Value{a, b}]
	if sum.rows.count == 0 {
		return sum.value, nil
	}
	return sum.value, g.guard("add", func() { g.device.Add(sum.buffer, g.buffers[a], g.buffers[b], sum.rows.count*sum.cols) })
}

func (engine) AddScalar(tensor.Tensor, any, bool, ...tensor.FuncOpt) (tensor.Tensor, error) {
	return nil, errors.ErrUnsupported
}
