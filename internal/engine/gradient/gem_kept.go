package gradient

import (
	"math/bits"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/view"
)

// GeM's loops see only the kept positions. These functions gather them, and put their gradients back.
// Items of few channels go by bitmaps of their flags, since a call for each run of positions would cost more than its values.

// wordFlags is how many flags are read at once.
const wordFlags = 64

// countKept counts the positions that an item keeps.
func (g *gem) countKept(b *view.Batch[float32], item int) (kept int) {
	if !hasFlags(b) {
		return b.Keeps(item).Kept()
	}
	for lo, end := b.Span(item); lo < end; lo += read.BitmapLen {
		kept += read.Kept(g.path, &b.Mask, lo, min(read.BitmapLen, end-lo)).Count()
	}
	return kept
}

// gatherNarrow fills dst, which has their size, with the kept positions of an item of few channels, one after another.
func (g *gem) gatherNarrow(block *gemBlock, dst []float32, b *view.Batch[float32], item int) {
	lo, end := b.Span(item)
	if !hasFlags(b) {
		read.Positions(g.path, dst, b, lo, lo+len(dst)/b.Dim, 0, b.Dim)
		return
	}
	for data, contiguous := b.Floats(); lo < end; lo += wordFlags {
		n := min(wordFlags, end-lo)
		word, x := read.Kept(g.path, &b.Mask, lo, n).Low, block.widened[:n*b.Dim]
		if contiguous {
			x = data[lo*b.Dim:]
		} else {
			read.Positions(g.path, x, b, lo, lo+n, 0, b.Dim)
		}
		size := bits.OnesCount64(word) * b.Dim
		pack(dst[:size], x, word, b.Dim)
		dst = dst[size:]
	}
}

// scatterNarrow writes the dx of an item of few channels: packed for the kept positions, and zeros for the others.
func (g *gem) scatterNarrow(b *view.Batch[float32], item int, packed []float32) {
	if g.dx == nil {
		return
	}
	lo, end := b.Span(item)
	if !hasFlags(b) {
		dx := g.dx[lo*b.Dim : end*b.Dim]
		view.Copy(dx[:len(packed)], packed)
		view.Clear(dx[len(packed):])
		return
	}
	for ; lo < end; lo += wordFlags {
		n := min(wordFlags, end-lo)
		word := read.Kept(g.path, &b.Mask, lo, n).Low
		size := bits.OnesCount64(word) * b.Dim
		unpack(g.dx[lo*b.Dim:][:n*b.Dim], packed[:size], word, b.Dim)
		packed = packed[size:]
	}
}

// pack fills packed with the positions of spread whose bits are set.
func pack(packed, spread []float32, word uint64, dim int) {
	if isRun(word) {
		copy(packed, spread[bits.TrailingZeros64(word)*dim:])
		return
	}
	for channel := range dim {
		for i, rest := channel, word; rest != 0; i, rest = i+dim, rest&(rest-1) {
			packed[i] = spread[bits.TrailingZeros64(rest)*dim+channel]
		}
	}
}

// unpack undoes pack, with zeros for the other positions.
func unpack(spread, packed []float32, word uint64, dim int) {
	clear(spread)
	if isRun(word) {
		copy(spread[bits.TrailingZeros64(word)*dim:], packed)
		return
	}
	for channel := range dim {
		for i, rest := channel, word; rest != 0; i, rest = i+dim, rest&(rest-1) {
			spread[bits.TrailingZeros64(rest)*dim+channel] = packed[i]
		}
	}
}

// isRun reports whether some bits of word are set, and those follow each other.
func isRun(word uint64) bool { return word != 0 && (word+word&-word)&word == 0 }

// scatter writes some channels of an item's dx: rows that are stride apart for the kept positions, and zeros for the others.
func (g *gem) scatter(b *view.Batch[float32], item, channel, channels int, rows []float32, stride int) {
	if g.dx == nil {
		return
	}
	start, stop := b.Span(item)
	keeps := b.Keeps(item)
	for lo := 0; lo < stop-start; {
		hi, kept := keeps.Stretch(lo, stop-start)
		dst, pieces, size := g.dx[(start+lo)*b.Dim+channel:], hi-lo, channels
		if stride == b.Dim && channels == b.Dim {
			pieces, size = 1, (hi-lo)*b.Dim
		}
		for i := range pieces {
			if kept {
				view.Copy(dst[i*b.Dim:][:size], rows[i*stride:][:size])
			} else {
				view.Clear(dst[i*b.Dim:][:size])
			}
		}
		if kept {
			rows = rows[(hi-lo)*stride:]
		}
		lo = hi
	}
}
