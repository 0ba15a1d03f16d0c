package read

import (
	"math/bits"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// BitmapLen is how many positions a Bitmap covers.
const BitmapLen = 128

// A Bitmap has a bit for each of some positions, the first in the lowest bit of Low.
type Bitmap struct{ Low, High uint64 }

// Kept scans n flags of a mask, from flag lo on, for the positions that they keep. n is at most BitmapLen.
func Kept(path isa.Path, m *mask.Mask, lo, n int) Bitmap {
	if mask.Len(*m)-lo < loop.FlagGroup {
		size, significant := mask.Layout(*m)
		return Bitmap{Low: keptBits(unsafe.Pointer(unsafe.SliceData(mask.Bytes(*m)[lo*size:])), n, size, significant)}
	}
	var words [2]uint64
	KeptBits(path, words[:], m, lo, n)
	return Bitmap{words[0] & (1<<uint(n) - 1), words[1] & (1<<uint(max(n-64, 0)) - 1)}
}

// repeats spread the bits of a flag of each size over a word.
var repeats = [...]uint64{1: 0x0101010101010101, 2: 0x0001000100010001, 4: 0x0000000100000001, 8: 1}

// KeptBits is Kept for any number of flags. The bits of words from the n-th on are arbitrary.
func KeptBits(path isa.Path, words []uint64, m *mask.Mask, lo, n int) {
	const perCall = 1 << 11 // groups
	size, significant := mask.Layout(*m)
	flags := mask.Bytes(*m)[lo*size:]
	groups := int(min(uint(n+loop.FlagGroup-1), uint(mask.Len(*m)-lo)) / loop.FlagGroup)
	for group := 0; group < groups; group += perCall {
		var args loop.KeptFlags
		first := group * loop.FlagGroup
		args.Flags, args.Size, args.Kept, args.Groups = unsafe.Pointer(&flags[first*size]), size, &words[first/64], min(perCall, groups-group)
		args.Significant = significant * repeats[size]
		wavg.On(path).KeptFlags(&args)
	}
	if done := groups * loop.FlagGroup; done < n { // the mask ends within this group
		word, shift := &words[done/64], done%64
		*word = *word&(1<<shift-1) | keptBits(unsafe.Pointer(&flags[done*size]), n-done, size, significant)<<shift
	}
}

func keptBits(flags unsafe.Pointer, n, size int, significant uint64) uint64 {
	switch size {
	case 1:
		return bitsOf(unsafe.Slice((*uint8)(flags), n), significant)
	case 2:
		return bitsOf(unsafe.Slice((*uint16)(flags), n), significant)
	case 4:
		return bitsOf(unsafe.Slice((*uint32)(flags), n), significant)
	}
	return bitsOf(unsafe.Slice((*uint64)(flags), n), significant)
}

func bitsOf[W uint8 | uint16 | uint32 | uint64](flags []W, significant uint64) (kept uint64) {
	for i := len(flags) - 1; i >= 0; i-- {
		if kept *= 2; uint64(flags[i])&significant != 0 {
			kept++
		}
	}
	return kept
}

// Count is how many bits are set.
func (m Bitmap) Count() int { return bits.OnesCount64(m.Low) + bits.OnesCount64(m.High) }

// First is the lowest bit that is set, or BitmapLen.
func (m Bitmap) First() int {
	if m.Low == 0 {
		return 64 + bits.TrailingZeros64(m.High)
	}
	return bits.TrailingZeros64(m.Low)
}

// End is one past the highest bit that is set, or 0.
func (m Bitmap) End() int {
	if m.High == 0 {
		return bits.Len64(m.Low)
	}
	return 64 + bits.Len64(m.High)
}

// List writes first + i for each bit i that is set, in order.
func (m Bitmap) List(dst []int, first int) {
	n := 0
	for half, word := range [...]uint64{m.Low, m.High} {
		for ; word != 0; word &= word - 1 {
			dst[n] = first + 64*half + bits.TrailingZeros64(word)
			n++
		}
	}
}
