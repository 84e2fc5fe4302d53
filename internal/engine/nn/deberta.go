package nn

import (
	"errors"
	"slices"

	"github.com/medspan/medspan/internal/engine/device"
)

// distances are the rows of a table of relative positions that the current
// batch needs. Sentences need few of them, and every layer projects each one.
type distances struct {
	rowOf func(distance int) int

	// picks lists the count rows of the table that are in use. places says which
	// of those stands for each distance from −reach to reach.
	picks, places device.Buffer
	count, reach  int
	hostInts      []int32
}

func (d *distances) load(to device.Device, longest int) error {
	d.reach, d.hostInts = longest-1, d.hostInts[:0]
	first := d.rowOf(-d.reach)
	d.count = d.rowOf(d.reach) - first + 1
	for i := range d.count {
		d.hostInts = append(d.hostInts, int32(first+i))
	}
	for distance := -d.reach; distance <= d.reach; distance++ {
		d.hostInts = append(d.hostInts, int32(d.rowOf(distance)-first))
	}
	return errors.Join(to.WriteInts(d.picks, d.hostInts[:d.count]), to.WriteInts(d.places, d.hostInts[d.count:]))
}

// Distances returns the rows of table that stand for the distances within the
// batch's sequences, D×H. rowOf takes a query's position less a key's, and must
// not decrease.
func (g *Graph) Distances(table *Param, rowOf func(distance int) int) *Node {
	d := &distances{rowOf: rowOf, picks: g.alloc(table.Rows), places: g.alloc(2*g.capacity - 1)}
	// A row's key for dropout is its number in the table, so all examples of a step share the mask.
	rows := &Rows{capacity: table.Rows, keys: d.picks, distances: d}
	g.loaders = append(g.loaders, func() error {
		err := d.load(g.device, slices.Max(g.lengths))
		rows.count = d.count
		return err
	})
	return g.lookup(&Node{rows: rows, cols: table.Cols}, []*Param{table}, []Ints{{g.device, d.picks}})
}

// RelativeAttention is [Graph.Attention] in which distances have queries and
// keys too. They are two nodes of D×H, or one of D×3H that is laid out like qkv.
func (g *Graph) RelativeAttention(qkv *Node, projected []*Node, heads int, dropout float32) *Node {
	hidden, attention, last := qkv.cols/3, g.attention(qkv, heads, dropout), len(projected)
	d, keyColumn := projected[0].rows.distances, 0
	if len(projected) == 1 {
		keyColumn = hidden
	}
	op := func(in buffers) device.RelativeAttention {
		return device.RelativeAttention{
			Attention: attention(in), Queries: in[1], Keys: in[last],
			Rows: d.count, Cols: projected[0].cols, KeyColumn: keyColumn, RowOf: d.places, Reach: d.reach,
		}
	}
	return g.apply(fused{
		name: "relative attention", inputs: append([]*Node{qkv}, projected...), output: &Node{rows: g.tokens, cols: hidden},
		forward: func(y device.Buffer, in buffers) { g.device.RelativeAttention(y, op(in)) },
		backward: func(dIn buffers, dy device.Buffer, in buffers) {
			g.device.RelativeAttentionBackward(dIn[0], dIn[1], dIn[last], dy, op(in))
		},
	})
}

// Regroup takes each head's query, key and value in turn, T×3H, and returns them
// as attention takes them, with biases on the queries and the values.
func (g *Graph) Regroup(x *Node, queryBias, valueBias *Param, heads int) *Node {
	op := func(in buffers) device.Regroup {
		return device.Regroup{X: in[0], QueryBias: in[1], ValueBias: in[2], Rows: x.rows.count, Heads: heads, HeadSize: x.cols / 3 / heads}
	}
	return g.apply(fused{
		name: "regroup", inputs: []*Node{x, g.param(queryBias), g.param(valueBias)}, output: g.like(x),
		forward: func(y device.Buffer, in buffers) { g.device.Regroup(y, op(in)) },
		backward: func(dIn buffers, dy device.Buffer, in buffers) {
			g.device.RegroupBackward(dIn[0], dIn[1], dIn[2], dy, op(in))
		},
	})
}

// Unfold gives each token the values of the width tokens around it, in the order
// in which a convolution's weights lie: T×(H·width).
func (g *Graph) Unfold(x *Node, width int) *Node {
	op := func(in buffers) device.Unfold {
		return device.Unfold{X: in[0], Sequences: g.sequences, Cols: x.cols, Width: width}
	}
	return g.apply(fused{
		name: "unfold", inputs: []*Node{x}, output: &Node{rows: g.tokens, cols: x.cols * width},
		forward:  func(y device.Buffer, in buffers) { g.device.Unfold(y, op(in)) },
		backward: func(dIn buffers, dy device.Buffer, in buffers) { g.device.UnfoldBackward(dIn[0], dy, op(in)) },
	})
}
