package read

import (
	"math/bits"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/view"
)

// Bounds gives the offsets of a split batch's items from one on, as many as there is room for. It may not need the room.
func Bounds(room []int, b *view.Batch[float32], item int) []int {
	switch offsets := b.Spans().Offsets(); {
	case b.Spans().Every() > 0:
		lo, hi := b.Span(item)
		for i := range room {
			room[i] = min(lo+i*(hi-lo), b.Len)
		}
	case offsets.Size == bits.UintSize/8:
		return integers.As[int](offsets)[item:][:len(room)]
	default:
		offsets.CopyTo(room, item)
	}
	return room
}

// rowNumbers finds the row of b.Values() that holds each position from lo on. That of a masked id is arbitrary.
func rowNumbers[F view.Float](rows []int, b *view.Batch[F], lo int) {
	if b.Source() != view.InTable {
		for i := range rows {
			rows[i] = lo + i
		}
		return
	}
	b.IDs().CopyTo(rows, lo)
}

// RowsAt is rowNumbers for the positions that rows lists.
func RowsAt(rows []int, b *view.Batch[float32]) {
	if b.Source() != view.InTable {
		return
	}
	switch ids := b.IDs(); ids.Size {
	case 8:
		lookUp(rows, integers.As[uint64](ids))
	case 4:
		lookUp(rows, integers.As[uint32](ids))
	case 2:
		lookUp(rows, integers.As[uint16](ids))
	default:
		lookUp(rows, integers.As[uint8](ids))
	}
}

func lookUp[I integers.Type](rows []int, ids []I) {
	for i, position := range rows {
		rows[i] = int(ids[position])
	}
}

// scalesByRow reports whether each row of dim values has no more than one scale.
func scalesByRow[F view.Float](v view.Values[F], dim int) bool {
	if v.Type() != view.Int8 {
		return true
	}
	_, group := v.Scales()
	return group == dim || dim == 0 || group%dim == 0
}

// rowScales finds the scale of each of some rows, given how many rows share one.
func rowScales(dst []float32, rows []int, scales []float32, sharing int) {
	dst = dst[:len(rows)]
	switch {
	case sharing == 1:
		for i, row := range rows {
			dst[i] = scales[row]
		}
	case len(scales) == 1:
		for i := range dst {
			dst[i] = scales[0]
		}
	default:
		for i, row := range rows {
			dst[i] = scales[row/sharing]
		}
	}
}
