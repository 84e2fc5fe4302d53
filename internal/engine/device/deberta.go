package device

// DebertaKernels are the kernels that only the DeBERTa families need.
type DebertaKernels interface {
	RelativeAttention(y Buffer, op RelativeAttention)
	// RelativeAttentionBackward takes one buffer as dQueries and dKeys if the op has one for both.
	RelativeAttentionBackward(dQKV, dQueries, dKeys, dy Buffer, op RelativeAttention)

	Regroup(y Buffer, op Regroup)
	RegroupBackward(dx, dQueryBias, dValueBias, dy Buffer, op Regroup)

	Unfold(y Buffer, op Unfold)
	UnfoldBackward(dx, dy Buffer, op Unfold)
}

// RelativeAttention is [Attention] in which a distance has a query and a key,
// as a token has. Token i gives token j of its sequence the score
//
//	(Q[i]·K[j] + Q[i]·Keys[r] + Queries[r]·K[j]) / √(3·HeadSize)
//
// where r is RowOf[Reach + i − j].
type RelativeAttention struct {
	Attention
	// Queries and Keys are Rows×Cols, and may be one buffer. The heads' queries
	// start at column 0, and their keys at KeyColumn.
	Queries, Keys         Buffer
	Rows, Cols, KeyColumn int
	// RowOf holds an integer for each distance from −Reach to Reach.
	RowOf Buffer
	Reach int
}

// Regroup turns rows that hold each head's query, key and value in turn into
// rows of [Attention].QKV, and adds biases to the queries and the values.
type Regroup struct {
	X, QueryBias, ValueBias Buffer
	Rows, Heads, HeadSize   int
}

// Unfold puts each row's neighbours beside it, which makes a convolution a
// [Linear]: y[r][c·Width + t] = X[r + t − Width/2][c], or 0 outside r's sequence.
type Unfold struct {
	X           Buffer
	Sequences   Sequences
	Cols, Width int
}
