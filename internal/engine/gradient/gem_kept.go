package gradient

import (
	"math/bits"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// GeM's loops see only the kept positions. These functions gather them, and put their gradients back.
// Items of few channels go by bitmaps of their flags, since a call for each run of positions would cost more than its values.

// keptItem says which positions an item keeps.
type keptItem struct {
	lo, hi       int // its span
	first, count int
	isRun        bool // they are sure to follow one another from first on
}

// wordFlags is how many flags are read at once.
const wordFlags = 64

// findKept says what each of some items of few channels keeps, from first on. Short ones of one length share a bitmap.
func (g *gem) findKept(block *gemBlock, b *view.Batch[float32], first, count int) []keptItem {
	items, masked := block.items[:count], !mask.KeepsAll(b.Mask)
	if block.hasBitmap = masked && !b.IsSplit() && b.Len < leastToFold; block.hasBitmap {
		var lengths [band]int
		read.ItemBits(g.path, block.bitmap[:], b, first, lengths[:count])
		block.origin = first * b.Len
	}
	if !masked && !b.IsSplit() { // the loop below gives the same, but would slow a call of short items
		for i, lo, n := 0, first*b.Len, b.Len; i < len(items); i, lo = i+1, lo+n {
			it := &items[i]
			it.lo, it.hi, it.first, it.count, it.isRun = lo, lo+n, lo, n, true
		}
		return items
	}
	for i := range items {
		lo, hi := b.Span(first + i)
		from, end, isRun := lo, hi, !block.hasBitmap
		if isRun && mask.IsFlags(b.Mask) {
			from, end, isRun = read.Trim(g.path, &b.Mask, lo, hi)
		} else if isRun && masked {
			end = lo + int(mask.Length(b.Mask, first+i))
		}
		kept := end - from
		for at := from; !isRun && at < end; at += wordFlags {
			n := min(wordFlags, end-at)
			kept -= n - bits.OnesCount64(g.keptWord(block, b, at, n))
		}
		it := &items[i]
		it.lo, it.hi, it.first, it.count, it.isRun = lo, hi, from, kept, isRun
	}
	return items
}

// keptWord has a bit for each of n positions from lo on.
func (g *gem) keptWord(block *gemBlock, b *view.Batch[float32], lo, n int) uint64 {
	if block.hasBitmap {
		return read.Word(block.bitmap[:], lo-block.origin, n)
	}
	return read.ShortKept(g.path, &b.Mask, lo, n).Low
}

// gatherNarrow fills dst, which has their size, with the kept positions of an item of few channels, one after another.
func (g *gem) gatherNarrow(block *gemBlock, dst []float32, b *view.Batch[float32], it *keptItem) {
	if it.isRun {
		read.Positions(g.path, dst, b, it.first, it.first+it.count, 0, b.Dim)
		return
	}
	data, contiguous := b.Floats()
	for lo := it.first; len(dst) > 0; lo += wordFlags {
		n := min(wordFlags, it.hi-lo)
		word, x := g.keptWord(block, b, lo, n), block.widened[:n*b.Dim]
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
func (g *gem) scatterNarrow(block *gemBlock, b *view.Batch[float32], it *keptItem, packed []float32) {
	if g.dx == nil {
		return
	}
	if it.isRun {
		view.Clear(g.dx[it.lo*b.Dim : it.first*b.Dim])
		view.Copy(g.dx[it.first*b.Dim:][:len(packed)], packed)
		view.Clear(g.dx[it.first*b.Dim+len(packed) : it.hi*b.Dim])
		return
	}
	for lo := it.lo; lo < it.hi; lo += wordFlags {
		n := min(wordFlags, it.hi-lo)
		word := g.keptWord(block, b, lo, n)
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
