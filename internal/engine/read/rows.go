package read

import (
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/view"
)

// RowNumbers finds the row of b.Values() that holds each position from lo on. That of a masked id is arbitrary.
func RowNumbers(rows []int, b *view.Batch[float32], lo int) {
	if b.Source() != view.InTable {
		for i := range rows {
			rows[i] = lo + i
		}
		return
	}
	switch ids := b.IDs(); ids.Size {
	case 8:
		toInts(rows, integers.As[uint64](ids)[lo:])
	case 4:
		toInts(rows, integers.As[uint32](ids)[lo:])
	case 2:
		toInts(rows, integers.As[uint16](ids)[lo:])
	default:
		toInts(rows, integers.As[uint8](ids)[lo:])
	}
}

func toInts[I integers.Type](dst []int, src []I) {
	src, i := src[:len(dst)], 0
	for ; i+8 <= len(dst); i += 8 {
		d, s := dst[i:i+8:i+8], src[i:i+8:i+8]
		d[0], d[1], d[2], d[3] = int(s[0]), int(s[1]), int(s[2]), int(s[3])
		d[4], d[5], d[6], d[7] = int(s[4]), int(s[5]), int(s[6]), int(s[7])
	}
	for ; i < len(dst); i++ {
		dst[i] = int(src[i])
	}
}

// RowsAt is RowNumbers for the positions that rows lists.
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

// ScalesByRow reports whether each row of dim values has no more than one scale.
func ScalesByRow(v view.Values[float32], dim int) bool {
	if v.Type() != view.Int8 {
		return true
	}
	_, group := v.Scales()
	return group == dim || dim == 0 || group%dim == 0
}

// RowScales finds the scale of each of some rows, given how many rows share one.
func RowScales(dst []float32, rows []int, scales []float32, sharing int) {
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
