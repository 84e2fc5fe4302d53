// Package nn builds networks as gorgonia graphs of fused ops.
//
// gorgonia orders, differentiates and runs the graph. Its stock ops are not
// used: they are slow, lack layer norm and the exact GELU, and its dropout and
// AdamW are wrong. Each op here is one call to a [device.Device], with its
// backward pass beside it.
//
// Every node is a matrix with a row for each token of a packed batch, or for each
// sequence, span or distance. A graph may have several outputs. It is compiled
// once for a capacity in tokens, and runs any batch that fits. Shapes in comments
// use these letters:
//
//	T  tokens in the batch
//	S  sequences in the batch
//	P  spans in the batch
//	D  distances between tokens that the model tells apart
//	H  hidden size
//	C  classes
package nn

import (
	"errors"
	"fmt"
	"slices"

	// With the version that gorgonia asks for, a program panics as it starts.
	// The import keeps a newer one among our direct requirements.
	_ "go4.org/unsafe/assume-no-moving-gc"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/medspan/medspan/internal/engine/device"
)

// A Mode says what a graph is for.
type Mode int

const (
	// Inference runs forward only, with no dropout.
	Inference Mode = iota
	// Training also adds to the gradient of every parameter that has one.
	Training
	// ForwardOnly runs the forward pass of Training alone, with the same dropout.
	ForwardOnly
)

// A Graph is a compiled network with its own buffers. It runs one batch at a
// time; any number of graphs may share their parameters.
type Graph struct {
	device   device.Device
	mode     Mode
	capacity int

	expr    *gorgonia.ExprGraph
	machine gorgonia.VM
	nodes   map[*gorgonia.Node]*Node
	trained gorgonia.Nodes
	// salt varies the hashes of the nodes. ops and dropouts count how many of each
	// have been made, and so give each its number.
	salt, ops, dropouts uint32

	outputs, outputGrads []*Node
	// tokens and perSequence are the two kinds of rows that every graph has.
	tokens, perSequence *Rows
	// loaders fill the inputs before each run, and keyed lists the rows that need keys for dropout.
	loaders []func() error
	keyed   []*Rows
	// buffers and sums lead from gorgonia's values back to device memory.
	buffers map[gorgonia.Value]device.Buffer
	sums    map[[2]gorgonia.Value]*Node
	owned   []device.Buffer

	run
	// err is the first failure while building, or in the current run.
	err error
}

// A Node is a matrix in a graph.
type Node struct {
	expr *gorgonia.Node
	rows *Rows
	cols int
	// param is set on a parameter's leaf, in place of rows.
	param *Param
	// trainable says that the node depends on a parameter that has a gradient.
	trainable bool

	// The plan sets these. value is gorgonia's header over buffer.
	buffer device.Buffer
	value  *tensor.Dense
}

var errHashCollision = errors.New("two nodes have the same hash")

// Compile makes the graph whose outputs build returns.
func Compile(d device.Device, mode Mode, capacity int, build func(*Graph) []*Node) (*Graph, error) {
	for salt := uint32(0); ; salt++ {
		g := &Graph{
			device: d, mode: mode, capacity: capacity, salt: salt,
			expr:    gorgonia.NewGraph(),
			nodes:   map[*gorgonia.Node]*Node{},
			buffers: map[gorgonia.Value]device.Buffer{},
			sums:    map[[2]gorgonia.Value]*Node{},
		}
		err := g.compile(build)
		if err == nil {
			return g, nil
		}
		g.Close()
		if !errors.Is(err, errHashCollision) || salt == 3 {
			return nil, fmt.Errorf("compiling the graph: %w", err)
		}
	}
}

func (g *Graph) compile(build func(*Graph) []*Node) error {
	g.tokens = &Rows{capacity: g.capacity, of: func(sequence int) int { return g.lengths[sequence] }}
	g.perSequence = &Rows{capacity: g.capacity, of: func(int) int { return 1 }}
	g.sequences.Starts = g.alloc(g.capacity + 1)
	g.dropoutKeys(g.tokens)
	g.outputs = build(g)
	if g.err != nil {
		return g.err
	}
	if slices.Contains(g.outputs, nil) {
		return errors.New("an output is missing")
	}
	g.hostOutputs = make([][]float32, len(g.outputs))
	if g.mode == Training {
		if err := g.differentiate(); err != nil {
			return err
		}
	}
	// gorgonia's compiler merges nodes on their 32-bit hash alone.
	hashes := map[uint32]bool{}
	for _, n := range g.expr.AllNodes() {
		if hashes[n.Hashcode()] {
			return errHashCollision
		}
		hashes[n.Hashcode()] = true
	}
	if err := g.plan(); err != nil {
		return err
	}
	g.machine = gorgonia.NewTapeMachine(g.expr, gorgonia.WithEngine(engine{graph: g}))
	return nil
}

// differentiate adds the backward pass. The outputs' gradients are inputs, so
// that a part of a batch can carry its share of the loss.
func (g *Graph) differentiate() error {
	var outputs, grads gorgonia.Nodes
	for i, output := range g.outputs {
		if slices.Contains(g.outputs[:i], output) { // gorgonia would keep only one of its gradients
			return errors.New("a node is an output twice")
		}
		grad := g.like(output)
		g.leaf(grad, "gradient of the output", g.alloc(g.room(output)*output.cols), g.room(output))
		g.outputGrads = append(g.outputGrads, grad)
		if output.trainable { // gorgonia refuses any other
			outputs, grads = append(outputs, output.expr), append(grads, grad.expr)
		}
	}
	if g.err != nil {
		return g.err
	}
	_, err := gorgonia.Backpropagate(outputs, grads, g.trained)
	return err
}

// Outputs returns the nodes that the graph was compiled for.
func (g *Graph) Outputs() []*Node { return g.outputs }

// Close frees the graph's buffers, but not its parameters.
func (g *Graph) Close() {
	for _, b := range g.owned {
		g.device.Free(b)
	}
	*g = Graph{}
}

// fail keeps the first error, so that a network's Forward reads as its equations.
func (g *Graph) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

func (g *Graph) alloc(n int) device.Buffer {
	b, err := g.device.Alloc(n)
	if err != nil {
		g.fail(err)
		return nil
	}
	g.owned = append(g.owned, b)
	return b
}

// like returns a new node of the same shape as n.
func (g *Graph) like(n *Node) *Node {
	return &Node{rows: n.rows, cols: n.cols}
}

// room is how many rows a node's memory has.
func (g *Graph) room(n *Node) int {
	if n.param != nil {
		return n.param.Rows
	}
	return n.rows.capacity
}

// invalidAddress is where gorgonia's values point, since they are only headers.
// If gorgonia ever read one, it would fault on the CPU too, and not only on a GPU.
const invalidAddress = 1 << 12

// bind gives a node its memory.
func (g *Graph) bind(n *Node, buffer device.Buffer, rows int) {
	n.buffer = buffer
	n.value = tensor.New(tensor.Of(tensor.Float32), tensor.WithShape(rows, n.cols),
		tensor.WithEngine(engine{graph: g}), tensor.FromMemory(invalidAddress, uintptr(4*rows*n.cols)))
	g.buffers[n.value] = buffer
}

// leaf makes n an input of the graph.
func (g *Graph) leaf(n *Node, name string, buffer device.Buffer, rows int) {
	if g.err != nil {
		return
	}
	g.bind(n, buffer, rows)
	// Leaves of one name and shape would be merged.
	n.expr = gorgonia.NewMatrix(g.expr, tensor.Float32, gorgonia.WithShape(rows, n.cols),
		gorgonia.WithName(fmt.Sprint(name, " ", g.salt, len(g.nodes))))
	g.nodes[n.expr] = n
	g.fail(gorgonia.Let(n.expr, n.value))
}

// param returns a new leaf for a parameter. Each graph has its own headers over
// the shared weights, because gorgonia's machine writes to them. Each use within
// a graph has its own leaf too: the ops add to the gradient themselves, and gorgonia
// must not add it again.
func (g *Graph) param(p *Param) *Node {
	n := &Node{cols: p.Cols, param: p, trainable: p.Grad != nil}
	g.leaf(n, p.Name, p.Value, p.Rows)
	if p.Grad != nil {
		g.trained = append(g.trained, n.expr)
	}
	return n
}
