package tokenizer

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// A trie finds all the pieces that a text begins with in one walk. A node's
// children lie side by side, so a step searches a few adjacent bytes.
type trie struct {
	nodes  []trieNode // the root comes first
	labels []byte     // the byte that leads to each node
}

type trieNode struct {
	id                   int32 // of the piece that ends here, or noID
	firstChild, childEnd int32
}

const noNode = -1

// While a trie is built, a key holds an entry's index in its low indexBits bits, and
// a label above them. The label is the entry's next byte plus 1, or 0 at its end.
const indexBits = 32

// newTrie keeps the last of entries that have the same text.
func newTrie(entries []entry) *trie {
	keys, spare := make([]uint64, len(entries)), make([]uint64, len(entries))
	for i := range keys {
		keys[i] = uint64(i)
	}
	type branch struct {
		node, depth int
		keys        []uint64
	}
	t := &trie{make([]trieNode, 1, 1+3*len(entries)), make([]byte, 1, 1+3*len(entries))}
	for todo := []branch{{0, 0, keys}}; len(todo) > 0; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for i, key := range b.keys {
			b.keys[i] = uint64(uint32(key))
			if text := entries[uint32(key)].text; b.depth < len(text) {
				b.keys[i] |= (uint64(text[b.depth]) + 1) << indexBits
			}
		}
		sortKeys(b.keys, spare)

		node := trieNode{id: noID, firstChild: int32(len(t.nodes))}
		for rest := b.keys; len(rest) > 0; {
			label, n := rest[0]>>indexBits, 1
			for n < len(rest) && rest[n]>>indexBits == label {
				n++
			}
			if label == 0 {
				node.id = entries[rest[n-1]].id
			} else {
				todo = append(todo, branch{len(t.nodes), b.depth + 1, rest[:n]})
				t.nodes, t.labels = append(t.nodes, trieNode{}), append(t.labels, byte(label-1))
			}
			rest = rest[n:]
		}
		node.childEnd = int32(len(t.nodes))
		t.nodes[b.node] = node
	}
	return t
}

// sortKeys sorts keys that are already in order of index. For many keys, a counting
// sort by label is faster than comparing.
func sortKeys(keys, spare []uint64) {
	if len(keys) < 32 {
		slices.Sort(keys)
		return
	}
	var starts [1 + 256 + 1]int32
	for _, key := range keys {
		starts[key>>indexBits+1]++
	}
	for label := range len(starts) - 1 {
		starts[label+1] += starts[label]
	}
	for _, key := range keys {
		spare[starts[key>>indexBits]] = key
		starts[key>>indexBits]++
	}
	copy(keys, spare)
}

// walk returns the node that text leads to from another, or noNode.
func (t *trie) walk(from int32, text string) int32 {
	for i := range len(text) {
		node := t.nodes[from]
		child := bytes.IndexByte(t.labels[node.firstChild:node.childEnd], text[i])
		if child < 0 {
			return noNode
		}
		from = node.firstChild + int32(child)
	}
	return from
}

// prefixes calls found with each piece that begins text, shortest first, and
// with its length in runes and bytes. Pieces are spelled from the given node on.
func (t *trie) prefixes(node int32, text string, found func(id int32, runes, size int)) {
	for runes, size := 1, 0; size < len(text) && node != noNode; runes++ {
		_, width := utf8.DecodeRuneInString(text[size:])
		node = t.walk(node, text[size:size+width])
		size += width
		if node != noNode && t.nodes[node].id != noID {
			found(t.nodes[node].id, runes, size)
		}
	}
}
