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

// AreOnes reports whether a mask of flags keeps all of positions lo to hi, and by one value, as a mask of zeros and ones would.
func AreOnes(path isa.Path, m *mask.Mask, lo, hi int) bool {
	if lo == hi {
		return true
	}
	size, significant := mask.Layout(*m)
	one := mask.Bits(m, lo) & significant
	if one == 0 || mask.Bits(m, hi-1)&significant != one {
		return false
	}
	lo += max(alike(path, m, lo, hi, one, forward)-1, 0)
	rest := mask.Bytes(*m)[lo*size : hi*size]
	return bytes.Equal(rest[:len(rest)-size], rest[size:])
}

// A direction is the step from one block of flags to the next.
type direction int

const forward, backward direction = loop.FlagBlock, -loop.FlagBlock

// pastLine is how many bytes, in whole flags of a size, an address has gone past the start of a cache line in this direction.
func (step direction) pastLine(at unsafe.Pointer, size int) int {
	return int(uintptr(at)) * int(step/forward) & (loop.LineBytes - size)
}

// alike counts flags of one value at an end of positions lo to hi. It stops less than a block short of the first other one.
func alike(path isa.Path, m *mask.Mask, lo, hi int, value uint64, step direction) int {
	const perCall, leastToAlign = 1 << 10, 16 // blocks
	size, significant := mask.Layout(*m)
	flags, n := mask.Bytes(*m)[lo*size:hi*size], 0
	var args loop.AlikeFlags
	args.Step, args.Pattern, args.Significant = int(step), value*repeats[size], significant*repeats[size]
	for args.Blocks == 0 && len(flags)-n >= loop.FlagBlock {
		blocks, first := min((len(flags)-n)/loop.FlagBlock, perCall), n
		if step == backward {
			first = len(flags) - n - loop.FlagBlock
		}
		args.First = unsafe.Pointer(&flags[first])
		overlap := step.pastLine(args.First, size)
		if blocks < leastToAlign {
			overlap = 0
		} else if overlap > 0 { // the block after this one steps back onto a cache line
			blocks = 1
		}
		args.Blocks = blocks
		wavg.On(path).AlikeFlags(&args)
		n += max((blocks-args.Blocks)*loop.FlagBlock-overlap, 0)
	}
	return n >> bits.TrailingZeros(uint(size))
}
