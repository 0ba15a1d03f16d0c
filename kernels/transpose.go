package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// A short row leaves lanes idle, and adding its lanes together costs more than its values do.
// Laid side by side, short rows have a lane each.

// columnsSize is how many values a tile's columns hold.
const columnsSize = 8 << 10

func (j *job) hasShortRows(k *kernel) bool {
	return j.b.Dim == 1 && j.b.Len < k.shortRows && j.weights == nil && mask.KeepsAll(j.b.Mask)
}

// transpose copies the tile's rows into its columns, which sweeps then read and write instead of Data and dst.
func (t *tile) transpose() {
	if t.columns == nil {
		t.columns = make([]float32, columnsSize)
	}
	t.stride = (t.count+15)&^15 | 16 // an odd number of cache lines, which spreads the rows over the cache's sets
	args := t.transposition(t.b.Data)
	wavg.RowsToColumns(t.path, &args)
}

// transposeBack copies the tile's columns to dst.
func (t *tile) transposeBack() {
	args := t.transposition(t.dst)
	wavg.ColumnsToRows(t.path, &args)
}

func (t *tile) transposition(rows []float32) loop.Transposition {
	_ = t.columns[(t.b.Len+15)&^15*t.stride-1]
	return loop.Transposition{Rows: &rows[t.item*t.b.Len], Columns: &t.columns[0], Count: t.count, Len: t.b.Len, RowStride: t.b.Len, Stride: t.stride}
}
