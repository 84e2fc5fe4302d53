package cpu

// AddScaled adds a·x to sum.
func (d *Device) AddScaled(sum, x []float32, a float32) { d.kernels.addScaled(sum, x, a, sum) }

// A Table holds word vectors in training, which visits a few rows at a time.
// Its methods run on the calling thread and take no lock. Their vectors come
// from [Table.Vector] or [Table.NewVector].
type Table struct {
	device      *Device
	buffer      *buffer
	cols, width int // a row is padded with zeros to whole cache lines
}

// NewTable returns a table of zeros, which the caller must free.
func (d *Device) NewTable(rows, cols int) (*Table, error) {
	width := roundUp(cols, panelWidth)
	b, err := d.Alloc(rows * width)
	if err != nil {
		return nil, err
	}
	return &Table{d, b.(*buffer), cols, width}, nil
}

// Free releases the table's memory.
func (t *Table) Free() { t.device.Free(t.buffer) }

// Row returns the values of a row, without its padding.
func (t *Table) Row(r int) []float32 { return row(t.buffer.values, r, t.width)[:t.cols] }

// Vector returns a row with its padding.
func (t *Table) Vector(r int32) []float32 { return row(t.buffer.values, int(r), t.width) }

// NewVector returns zeros for one padded row.
func (t *Table) NewVector() []float32 { return make([]float32, t.width) }

// Mean sets x to the mean of some rows.
func (t *Table) Mean(x []float32, rows []int32) {
	clear(x)
	for _, r := range rows {
		t.device.AddScaled(x, t.Vector(r), 1/float32(len(rows)))
	}
}

// Add adds x to each of some rows.
func (t *Table) Add(x []float32, rows []int32) {
	for _, r := range rows {
		t.device.accumulate(t.Vector(r), x)
	}
}

// Dots sets scores to the products of x with some rows.
func (t *Table) Dots(scores, x []float32, rows []int32) {
	t.device.kernels.rowDots(scores, x, t.buffer.values, rows)
}

// Exchange takes a step along the gradient of [Table.Dots]: it adds gain·x to each of
// the rows, and the sum of gain·row to x. Meanwhile it prefetches the rows in next,
// which must be at least as many.
func (t *Table) Exchange(x []float32, rows []int32, gains []float32, next []int32) {
	t.device.kernels.exchange(x, t.buffer.values, rows, gains, next)
}
