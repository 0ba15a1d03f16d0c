package read

import (
	"math/bits"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// Flags finds the padding in a mask of flags. It passes over long stretches as fast as memory gives them,
// and searches short ones in a bitmap, where no branch depends on the length of the padding.
type Flags struct {
	path        isa.Path
	mask        mask.Mask
	significant uint64
	blockLen    int  // how many flags make a loop.FlagBlock
	shortLen    int  // the most of an item that is searched in the window alone
	inOrder     bool // the items that follow a short one will be searched too

	from, to int // the positions that window has a bit for
	window   [windowLen/64 + 1]uint64
}

const (
	windowLen = 2048

	// An item is short up to so many flags, or so many bytes of them.
	shortFlags, shortBytes = loop.FlagBlock, 1024
)

// Trim finds the run of positions lo to hi in a mask of flags, from the first kept one to the last, and whether it is sure to have no holes.
func Trim(path isa.Path, m *mask.Mask, lo, hi int) (first, end int, solid bool) {
	if hi-lo <= BitmapLen {
		kept := Kept(path, m, lo, hi-lo)
		first, end = min(kept.First(), kept.End()), kept.End()
		return lo + first, lo + end, kept.Count() == end-first
	}
	var f Flags
	f.Start(path, m, false)
	end = f.End(lo, hi)
	first = f.First(lo, end)
	return first, end, AreOnes(path, m, first, end)
}

// Start readies f for a mask of flags.
func (f *Flags) Start(path isa.Path, m *mask.Mask, inOrder bool) {
	f.path, f.mask, f.inOrder, f.to = path, *m, inOrder, 0
	size, significant := mask.Layout(*m)
	shift := bits.TrailingZeros(uint(size))
	f.significant, f.blockLen, f.shortLen = significant, loop.FlagBlock>>shift, max(shortFlags, shortBytes>>shift)
}

// First is the first kept position from lo on, or hi if there is none before that.
func (f *Flags) First(lo, hi int) int {
	if lo == hi || f.flag(lo) != 0 {
		return lo
	}
	end, short := hi, hi-lo <= f.shortLen
	if !short {
		lo += alike(f.path, &f.mask, lo, hi, 0, forward)
		end = min(hi, lo+f.blockLen)
	}
	if lo < f.from || end > f.to {
		f.cover(lo, end, short)
	}
	for ; lo < end; lo += 64 {
		if word := f.bits(lo, min(end-lo, 64)); word != 0 {
			return lo + bits.TrailingZeros64(word)
		}
	}
	return hi
}

// End is one past the last kept position before hi, or lo if there is none from there on.
func (f *Flags) End(lo, hi int) int {
	if lo == hi || f.flag(hi-1) != 0 {
		return hi
	}
	start, short := lo, hi-lo <= f.shortLen
	if !short {
		hi -= alike(f.path, &f.mask, lo, hi, 0, backward)
		start = max(lo, hi-f.blockLen)
	}
	if start < f.from || hi > f.to {
		f.cover(start, hi, short)
	}
	for ; hi > start; hi -= 64 {
		at := max(start, hi-64)
		if word := f.bits(at, hi-at); word != 0 {
			return at + bits.Len64(word)
		}
	}
	return lo
}

// flag is the significant bits of a position's flag.
func (f *Flags) flag(i int) uint64 { return mask.Bits(&f.mask, i) & f.significant }

// cover moves the window to positions lo to hi.
func (f *Flags) cover(lo, hi int, short bool) {
	if short && f.inOrder {
		hi = min(lo+windowLen, mask.Len(f.mask))
	}
	f.from, f.to = lo, hi
	KeptBits(f.path, f.window[:], &f.mask, lo, hi-lo)
}

// bits is those of n positions in the window, from lo on.
func (f *Flags) bits(lo, n int) uint64 { return Word(f.window[:], lo-f.from, n) }
