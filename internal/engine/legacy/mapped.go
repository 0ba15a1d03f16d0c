package legacy

import "github.com/wavg/wavg/internal/scratch"

// These methods serve kernels whose dst has the shape of Data.

// redoColumns works out the columns whose Result is NaN before Data is overwritten, and returns the function that writes them.
func (t *tile) redoColumns() (write func()) {
	var rare []int
	for output, peak := range t.args.Result[:t.args.Outputs] {
		if peak != peak {
			rare = append(rare, output)
		}
	}
	length, columns := t.b.Len, scratch.Float32.Get(len(rare)*t.b.Len)
	for i, output := range rare {
		t.redo(columns.Values[i*length:][:length], output)
	}
	return func() {
		for i, output := range rare {
			dst := t.dst[(t.item+output/t.channels)*length*t.b.Dim+t.channel+output%t.channels:]
			for position, w := range columns.Values[i*length:][:length] {
				dst[position*t.b.Dim] = w
			}
		}
		scratch.Float32.Put(columns)
	}
}

// clearPadding zeroes the tile's part of what a mask of lengths keeps the sweeps away from.
func (t *tile) clearPadding() {
	if !t.hasLengths() {
		return
	}
	for item := t.item; item < t.item+t.count; item++ {
		dim := t.b.Dim
		padding := t.dst[(item*t.b.Len+t.ownLength(item-t.item))*dim : (item+1)*t.b.Len*dim]
		if t.channels == dim {
			clear(padding)
			continue
		}
		for ; len(padding) > 0; padding = padding[dim:] {
			clear(padding[t.channel:][:t.channels])
		}
	}
}
