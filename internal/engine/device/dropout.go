package device

// Dropout zeroes a share Rate of the values and scales up the others. No mask
// is stored: column c of row r is kept when
//
//	Mix(Mix(Seed + Keys[r]) + c·ColumnStep) >> 8 ≥ Threshold()
//
// so the backward pass, a replay and another device all draw the same one.
type Dropout struct {
	// Rate is in [0, 1). At 0 the other fields are not read.
	Rate float32
	Seed uint32
	// Keys holds an integer for each row. It is made from the row's example and
	// position, and does not depend on its place in the batch.
	Keys Buffer
}

// The constants of [Mix], and the step between columns: 2³² over the golden ratio.
const (
	MixFirst   = 0x85ebca6b
	MixSecond  = 0xc2b2ae35
	ColumnStep = 0x9e3779b9
)

// Threshold is Rate as a 24-bit fraction.
func (d Dropout) Threshold() uint32 { return uint32(d.Rate * (1 << 24)) }

// Mix is MurmurHash3's finaliser, a bijection that scatters nearby integers.
func Mix(x uint32) uint32 {
	x = (x ^ x>>16) * MixFirst
	x = (x ^ x>>13) * MixSecond
	return x ^ x>>16
}

// Hash mixes integers into one seed or key.
func Hash(parts ...uint32) uint32 {
	var h uint32
	for _, part := range parts {
		h = Mix(h + ColumnStep + Mix(part))
	}
	return h
}
