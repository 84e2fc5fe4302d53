package cpu

import "github.com/medspan/medspan/internal/engine/device"

// Dropout computes [device.Dropout].
func (d *Device) Dropout(y, x device.Buffer, rows, cols int, op device.Dropout) {
	d.eachRows(rows, func(start, end int, _ *arena) {
		for r := start; r < end; r++ {
			d.drop(row(floats(y), r, cols), row(floats(x), r, cols), op, r, 0)
		}
	})
}

// drop applies the dropout of row r, from the given column on.
func (d *Device) drop(dst, x []float32, op device.Dropout, r, column int) {
	if op.Rate == 0 {
		copy(dst, x)
		return
	}
	counter := device.Mix(op.Seed+uint32(ints(op.Keys)[r])) + uint32(column)*device.ColumnStep
	d.kernels.dropout(dst, x, counter, op.Threshold(), 1/(1-op.Rate))
}
