// Package read is the only engine code that knows the kinds of mask, of source and of stored type, except that
// package sum has loops that load each stored type from each source themselves.
//
// It finds what a mask keeps (kept.go, runs.go), turns positions of any view into floats (read.go, values.go), fills or drops
// the masked ones (holes.go), and does all of that for a block at a time (reader.go). It also converts to the stored types.
package read

import (
	"unsafe"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// InPlace gives the positions of a batch if they lie at even steps as T: position i starts at x[i×stride].
func InPlace[T, F view.Float](b *view.Batch[F]) (x []T, stride int, ok bool) {
	values, stride, ok := b.Strided()
	if !ok || unsafe.Sizeof(T(0)) != unsafe.Sizeof(F(0)) {
		return nil, 0, false
	}
	return view.Cast[T](values), stride, true
}

// Positions fills dst, (hi−lo)×channels, with the channels from channel on of positions lo to hi. T is F, or float64.
// What a masked position gets is arbitrary.
func Positions[T, F view.Float](path isa.Path, dst []T, b *view.Batch[F], lo, hi, channel, channels int) {
	if dst = dst[:(hi-lo)*channels]; len(dst) == 0 {
		return
	}
	if unsafe.Sizeof(T(0)) == unsafe.Sizeof(F(0)) {
		positions(path, view.Cast[F](dst), b, lo, channel, channels)
		return
	}
	x, stride, ok := InPlace[float32](b)
	if ok && stride == channels {
		x = x[lo*stride : hi*stride]
	} else {
		x = secondHalf(view.Cast[float64](dst))
		positions(path, view.Cast[F](x), b, lo, channel, channels)
	}
	toFloat64(path, view.Cast[float64](dst), x)
}

// positions fills dst with positions from lo on.
func positions[F view.Float](path isa.Path, dst []F, b *view.Batch[F], lo, channel, channels int) {
	x, stride, inPlace := b.Strided()
	switch source := b.Source(); {
	case source <= view.InValues && channels == b.Stride():
		Values(path, dst, b.Values(), lo*channels)
	case inPlace && channels < 4:
		for c := range channels {
			for i, from := c, lo*stride+channel+c; i < len(dst); i, from = i+channels, from+stride {
				dst[i] = x[from]
			}
		}
	case source == view.InSlices:
		fromSlices(dst, b.Slices()[lo:][:len(dst)/channels], b.FirstChannel()+channel, channels)
	case source > view.InTable || !path.SIMD() || channels > callValues/2 || !hasRowLoop(b):
		oneByOne(path, dst, b, lo, channel, channels)
	default:
		for step := min(listedRows, callValues/channels); len(dst) > 0; lo += step {
			n := min(step, len(dst)/channels)
			gather(path, dst, b, lo, n, channel, channels)
			dst = dst[n*channels:]
		}
	}
}

// fromSlices fills dst with some channels of each vector.
func fromSlices[F view.Float](dst []F, vectors [][]F, first, channels int) {
	if channels >= 4 {
		for i, vector := range vectors {
			view.Copy(dst[i*channels:][:channels], vector[first:][:channels])
		}
		return
	}
	for c := range channels {
		for i, vector := range vectors {
			dst[i*channels+c] = vector[first+c]
		}
	}
}

// hasRowLoop reports whether a loop can read listed rows of a batch's values: it converts them to float32, or copies them.
func hasRowLoop[F view.Float](b *view.Batch[F]) bool {
	if arith.Is64[F]() {
		return b.Stored() == view.Float64
	}
	return b.Stored() != view.Float64 && scalesByRow(b.Values(), b.Stride())
}

// oneByOne fills dst with positions from the given one on.
func oneByOne[F view.Float](path isa.Path, dst []F, b *view.Batch[F], position, channel, channels int) {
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
func gather[F view.Float](path isa.Path, dst []F, b *view.Batch[F], lo, n, channel, channels int) {
	// A narrow row is read and written with what follows it. The last rows of dst and of the table have no room for that.
	words := wordsIn[F](1)
	v, first, reach := b.Values(), b.FirstChannel()+channel, max(channels, loop.LeastWidened/words)
	end := v.Len() - (b.Stride() - b.FirstChannel() - b.Dim) // of what may be read
	roomy := 0
	if len(dst) >= reach && end >= first+reach {
		roomy = min(n, (len(dst)-reach)/channels+1)
	}
	var numbers [listedRows]int
	rows, lastRoomy, outside := numbers[:roomy], (end-first-reach)/b.Stride(), false
	rowNumbers(rows, b, lo)
	for i, row := range rows {
		if uint(row) > uint(lastRoomy) {
			rows[i], outside = 0, true
		}
	}
	if roomy > 0 {
		size := v.Type().Size()
		var args loop.Widen
		args.Dst, args.DstStride, args.Rows, args.Count, args.Channels = &view.Cast[float32](dst)[0], channels*words, &rows[0], roomy, reach*words
		args.Data, args.Stride = unsafe.Pointer(&v.Bytes()[first*size]), b.Stride()*size
		if scales, group := v.Scales(); scales != nil {
			var own [listedRows]float32
			rowScales(own[:roomy], rows, view.Cast[float32](scales), group/b.Stride())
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
