package view

import (
	"unsafe"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/mask"
)

// Items views items first to end as a batch of their own that is not split. Of one that is split it takes a single item.
// rows is as for Between.
func (b *Batch[F]) Items(first, end int, rows []int) Batch[F] {
	lo, hi := b.Span(first)
	part := b.Between(lo, lo+(end-first)*(hi-lo), rows)
	if !b.split {
		part.Count, part.Len, part.Mask = end-first, b.Len, mask.Items(b.Mask, first, end-first, b.Len)
	}
	return part
}

// Between views positions lo to hi as one item, with their part of a mask of flags.
//
// Values with scales cannot be cut anywhere. They become a table, and rows, which then has room for each position, receives the ids.
func (b *Batch[F]) Between(lo, hi int, rows []int) Batch[F] {
	n := hi - lo
	part := Batch[F]{Count: 1, Len: n, Dim: b.Dim, source: b.source, values: b.values, before: b.before, after: b.after}
	if !mask.IsLengths(b.Mask) {
		part.Mask = mask.Items(b.Mask, lo, n, 1)
	}
	switch x, ok := b.Floats(); {
	case ok:
		part.source, part.Data = InData, x[lo*b.Dim:hi*b.Dim]
	case n*b.Dim == 0:
		part.source, part.before, part.after = InData, 0, 0
	case b.NeedsRows():
		for i := range rows[:n] {
			rows[i] = lo + i
		}
		part.source, part.list = InTable, integers.Of(rows[:n])
	case b.source == InValues:
		part.values.data, part.values.len = unsafe.Add(b.values.data, lo*b.Stride()*b.values.typ.Size()), n*b.Stride()-int(b.after)
	case b.source == InTable:
		part.list = b.list
		part.list.Data, part.list.Len = unsafe.Add(b.list.Data, lo*int(b.list.Size)), n
	case b.source == InSlices:
		part.list = listOf(b.Slices()[lo:hi])
	default:
		part.list = listOf(b.stack()[lo:hi])
	}
	return part
}

// NeedsRows reports whether Between and Items use their argument rows.
func (b *Batch[F]) NeedsRows() bool { return b.source == InValues && b.values.scales != nil }
