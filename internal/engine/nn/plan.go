package nn

import (
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/medspan/medspan/internal/engine/device"
)

// plan gives every node a buffer. gorgonia's machine frees nothing, so the plan
// walks its order of execution and reuses a buffer once its last reader has run.
func (g *Graph) plan() error {
	order, err := gorgonia.Sort(g.expr)
	if err != nil {
		return err
	}
	slices.Reverse(order)

	uses := make([][]*Node, len(order))
	lastUse := map[*Node]int{}
	for i, expr := range order {
		uses[i] = g.usedBy(expr)
		for _, n := range uses[i] {
			lastUse[n] = i
		}
	}
	for _, output := range g.outputs {
		delete(lastUse, output)
	}

	free := map[int][]device.Buffer{} // by size
	planned := map[*Node]bool{}
	for i, expr := range order {
		for _, n := range uses[i] {
			if n.buffer != nil {
				continue
			}
			size := g.room(n) * n.cols
			if len(free[size]) == 0 {
				free[size] = append(free[size], g.alloc(size))
				if g.err != nil {
					return g.err
				}
			}
			last := len(free[size]) - 1 // the most likely to be in a cache
			g.bind(n, free[size][last], g.room(n))
			free[size], planned[n] = free[size][:last], true
		}
		for _, n := range uses[i] {
			if last, ok := lastUse[n]; ok && last == i && planned[n] {
				size := g.room(n) * n.cols
				free[size], planned[n] = append(free[size], n.buffer), false
			}
		}
		if isStockAdd(expr) {
			a, b := uses[i][0].value, uses[i][1].value
			g.sums[[2]gorgonia.Value{a, b}], g.sums[[2]gorgonia.Value{b, a}] = g.nodes[expr], g.nodes[expr]
		}
	}
	return nil
}

// usedBy returns the nodes whose memory an expression reads or writes, its
// children first.
func (g *Graph) usedBy(expr *gorgonia.Node) []*Node {
	var used []*Node
	for children := g.expr.From(expr.ID()); children.Next(); {
		used = append(used, g.nodes[children.Node().(*gorgonia.Node)])
	}
	if isStockAdd(expr) {
		g.nodes[expr] = g.like(used[0])
	}
	if s, ok := expr.Op().(*step); ok {
		used = append(used, s.touches...)
	}
	return append(used, g.nodes[expr])
}

func isStockAdd(expr *gorgonia.Node) bool {
	_, ours := expr.Op().(*step)
	return expr.Op() != nil && !ours
}
