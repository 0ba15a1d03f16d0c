// Package read widens the positions of any view into a block of float32, for the kernels that read nothing else.
// It also scans masks, and rounds float32 to the 16-bit types.
package read

import (
	"unsafe"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// Positions fills dst, (hi−lo)×channels, with the channels from channel on of positions lo to hi.
// What a masked position gets is arbitrary.
func Positions(path isa.Path, dst []float32, b *view.Batch[float32], lo, hi, channel, channels int) {
	if dst = dst[:(hi-lo)*channels]; len(dst) == 0 {
		return
	}
	switch source := b.Source(); {
	case source == view.InStack || source == view.InSlices:
		oneByOne(path, dst, b, lo, channel, channels)
	case source != view.InTable && channels == b.Dim:
		Values(path, dst, b.Values(), lo*b.Dim)
	case !path.SIMD() || b.Values().Type() == view.Float64 || channels > callValues || !ScalesByRow(b.Values(), b.Dim):
		oneByOne(path, dst, b, lo, channel, channels)
	default:
		for step := min(listedRows, callValues/channels); lo < hi; lo += step {
			n := min(step, hi-lo)
			gather(path, dst, b, lo, n, channel, channels)
			dst = dst[n*channels:]
		}
	}
}

// oneByOne fills dst with positions from the given one on.
func oneByOne(path isa.Path, dst []float32, b *view.Batch[float32], position, channel, channels int) {
	for ; len(dst) > 0; dst, position = dst[channels:], position+1 {
		if v, first, ok := b.Locate(position); ok {
			Values(path, dst[:channels], v, first+channel)
		} else {
			view.Clear(dst[:channels])
		}
	}
}

// listedRows is how many rows gather takes.
const listedRows = 64

// gather fills the start of dst with n positions of a table or of contiguous values. It may write over the rest of dst.
func gather(path isa.Path, dst []float32, b *view.Batch[float32], lo, n, channel, channels int) {
	// A narrow row is read and written with what follows it. The last rows of dst and of the table have no room for that.
	v, reach := b.Values(), max(channels, loop.LeastWidened)
	roomy := 0
	if len(dst) >= reach && v.Len() >= channel+reach {
		roomy = min(n, (len(dst)-reach)/channels+1)
	}
	var numbers [listedRows]int
	rows, lastRoomy, outside := numbers[:roomy], (v.Len()-channel-reach)/b.Dim, false
	RowNumbers(rows, b, lo)
	for i, row := range rows {
		if uint(row) > uint(lastRoomy) {
			rows[i], outside = 0, true
		}
	}
	if roomy > 0 {
		size := v.Type().Size()
		var args loop.Widen
		args.Dst, args.DstStride, args.Rows, args.Count, args.Channels = &dst[0], channels, &rows[0], roomy, reach
		args.Data, args.Stride = unsafe.Pointer(&v.Bytes()[channel*size]), b.Dim*size
		if scales, group := v.Scales(); scales != nil {
			var own [listedRows]float32
			RowScales(own[:roomy], rows, scales, group/b.Dim)
			args.Scales = &own[0]
		}
		widen(path, v.Type(), &args)
	}
	for i := 0; outside && i < roomy; i++ {
		if rows[i] == 0 {
			oneByOne(path, dst[i*channels:][:channels], b, lo+i, channel, channels)
		}
	}
	oneByOne(path, dst[roomy*channels:n*channels], b, lo+roomy, channel, channels)
}
