//go:build gpu

package cuda

import "github.com/medspan/medspan/internal/engine/device"

// Dropout computes [device.Dropout].
func (d *Device) Dropout(y, x device.Buffer, rows, cols int, op device.Dropout) {
	d.enqueue(func(q *queue) { q.launch("dropout", blocks(rows), y, x, cols, dropoutParams(op)) })
}

func dropoutParams(op device.Dropout) []any {
	if op.Rate == 0 {
		op = device.Dropout{}
	}
	return []any{op.Keys, op.Seed, op.Threshold(), 1 / (1 - op.Rate)}
}
