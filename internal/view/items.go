package view

import (
	"unsafe"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/mask"
)

// Items views items first to end as a batch of their own that is not split. Of one that is split it takes a single item.
//
// Stored values cannot be cut anywhere, since their scales cover groups. They become a table,
// and rows, which has room for each position of these items, receives the ids.
func (b *Batch[F]) Items(first, end int, rows []int) Batch[F] {
	lo, hi := b.Span(first)
	part := Batch[F]{Count: end - first, Len: hi - lo, Dim: b.Dim, source: b.source, values: b.values}
	n := part.Positions()
	if b.split {
		part.Mask = mask.Items(b.Mask, lo, n, 1)
	} else {
		part.Mask = mask.Items(b.Mask, first, part.Count, b.Len)
	}
	switch x, ok := b.Floats(); {
	case ok:
		part.source, part.Data = InData, x[lo*b.Dim:][:n*b.Dim]
	case n*b.Dim == 0:
		part.source = InData
	case b.source == InValues:
		for i := range rows[:n] {
			rows[i] = lo + i
		}
		part.source, part.ids = InTable, integers.Of(rows[:n])
	case b.source == InTable:
		part.ids = b.ids
		part.ids.Data, part.ids.Len = unsafe.Add(b.ids.Data, lo*int(b.ids.Size)), n
	case b.source == InSlices:
		part.vectors = vectors{unsafe.Pointer(&b.Slices()[lo]), n}
	default:
		part.vectors = vectors{unsafe.Add(b.vectors.first, uintptr(lo)*unsafe.Sizeof(b.values)), n}
	}
	return part
}
