package read

import (
	"bytes"
	"math/bits"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// Flags finds the padding in a mask of flags. It passes over long stretches as fast as memory gives them,
// and searches short ones in a bitmap, where no branch depends on the length of the padding.
type Flags struct {
	path        isa.Path
	mask        mask.Mask
	size        int
	significant uint64
	inOrder     bool // the items that follow a short one will be searched too

	from, to int // the positions that window has a bit for
	window   [windowLen/64 + 1]uint64
}

const (
	windowLen  = 2048
	windowWord = 56             // one load of the window is sure to get so many bits
	shortItem  = loop.FlagBlock // even flags of one byte fill a block if there are more
)

// Start readies f for a mask of flags.
func (f *Flags) Start(path isa.Path, m *mask.Mask, inOrder bool) {
	f.path, f.mask, f.inOrder, f.to = path, *m, inOrder, 0
	f.size, f.significant = mask.Layout(*m)
}

// First is the first kept position from lo on, or hi if there is none before that.
func (f *Flags) First(lo, hi int) int {
	if lo == hi || f.flag(lo) != 0 {
		return lo
	}
	end, short := hi, hi-lo <= shortItem
	if !short {
		lo += f.alike(lo, hi, 0, forward)
		end = min(hi, lo+f.blockLen())
	}
	if lo < f.from || end > f.to {
		f.cover(lo, end, short)
	}
	for ; lo < end; lo += windowWord {
		if word := f.bits(lo, min(end-lo, windowWord)); word != 0 {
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
	start, short := lo, hi-lo <= shortItem
	if !short {
		hi -= f.alike(lo, hi, 0, backward)
		start = max(lo, hi-f.blockLen())
	}
	if start < f.from || hi > f.to {
		f.cover(start, hi, short)
	}
	for ; hi > start; hi -= windowWord {
		at := max(start, hi-windowWord)
		if word := f.bits(at, hi-at); word != 0 {
			return at + bits.Len64(word)
		}
	}
	return lo
}

// AreOnes reports whether positions lo to hi are all kept, and by one value of flag, as in a mask of zeros and ones.
func (f *Flags) AreOnes(lo, hi int) bool {
	if lo == hi {
		return true
	}
	one := f.flag(lo)
	if one == 0 {
		return false
	}
	lo += max(f.alike(lo, hi, one, forward)-1, 0)
	rest := mask.Bytes(f.mask)[lo*f.size : hi*f.size]
	return bytes.Equal(rest[:len(rest)-f.size], rest[f.size:])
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

// bits is those of n positions in the window, from lo on. Every SIMD path is little-endian.
func (f *Flags) bits(lo, n int) uint64 {
	at := lo - f.from
	return *(*uint64)(unsafe.Add(unsafe.Pointer(&f.window), at>>3)) >> (at & 7) & (1<<(n&63) - 1)
}

// blockLen is how many flags make a loop.FlagBlock.
func (f *Flags) blockLen() int { return loop.FlagBlock >> bits.TrailingZeros(uint(f.size)) }

// A direction is the step from one block of flags to the next.
type direction int

const forward, backward direction = loop.FlagBlock, -loop.FlagBlock

// alike counts flags of one value at an end of positions lo to hi. It stops less than a block short of the first other one.
func (f *Flags) alike(lo, hi int, value uint64, step direction) int {
	const perCall, cacheLine, leastToAlign = 1 << 10, 64, 16 // blocks, bytes, blocks
	flags, n := mask.Bytes(f.mask)[lo*f.size:hi*f.size], 0
	var args loop.AlikeFlags
	args.Step, args.Pattern, args.Significant = int(step), value*repeats[f.size], f.significant*repeats[f.size]
	for args.Blocks == 0 && len(flags)-n >= loop.FlagBlock {
		blocks, first := min((len(flags)-n)/loop.FlagBlock, perCall), n
		if step == backward {
			first = len(flags) - n - loop.FlagBlock
		}
		args.First = unsafe.Pointer(&flags[first])
		overlap := int(uintptr(args.First)) * (int(step) / loop.FlagBlock) & (cacheLine - f.size)
		if blocks < leastToAlign {
			overlap = 0
		} else if overlap > 0 { // the block after this one steps back onto a cache line
			blocks = 1
		}
		args.Blocks = blocks
		wavg.AlikeFlags(f.path, &args)
		n += max((blocks-args.Blocks)*loop.FlagBlock-overlap, 0)
	}
	return n >> bits.TrailingZeros(uint(f.size))
}
