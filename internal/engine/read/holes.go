package read

import (
	"sync"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// lineWords is the size of a cache line, in 32-bit words. Positions that are smaller are moved by a loop that does not branch on the mask.
const lineWords = loop.LineFloats

func wordsIn[T view.Float](channels int) int { return channels * int(unsafe.Sizeof(T(0))/4) }

// Fill copies x, which has one value for each position from lo on, to dst, with filler in place of those that are masked. dst may be x.
func Fill(path isa.Path, dst, x []float32, kept mask.Bitmap, lo int, filler float32) {
	for done := 0; done < len(x); done += callValues {
		wavg.On(path).FillHoles(&loop.Holes{
			Dst: &dst[:len(x)][done], X: &x[done], Kept: &kept.Words[0], Bit: lo + done - kept.First, Len: min(len(x)-done, callValues), Filler: filler,
		})
	}
}

// Compress copies the kept ones of positions lo to hi from x, where each has dim values, to the start of dst, and counts them.
// dst has room for all the positions, and what follows the kept ones in it becomes arbitrary. It may be x, or start before it.
func Compress[T view.Float](path isa.Path, dst, x []T, dim int, kept mask.Bitmap, lo, hi int) (n int) {
	words := wordsIn[T](dim)
	if words >= lineWords || words == 0 || !path.SIMD() {
		for from := kept.NextKept(lo, hi); from < hi; {
			to := kept.NextHole(from, hi)
			view.Copy(dst[n*dim:][:(to-from)*dim], x[(from-lo)*dim:(to-lo)*dim])
			n, from = n+to-from, kept.NextKept(to, hi)
		}
		return n
	}
	dst, x = dst[:(hi-lo)*dim], x[:(hi-lo)*dim]
	for from := lo; from < hi; from += scanLen {
		to := min(from+scanLen, hi)
		wavg.On(path).DropHoles(&loop.Holes{
			Dst: (*float32)(unsafe.Pointer(&dst[n*dim])), X: (*float32)(unsafe.Pointer(&x[(from-lo)*dim])),
			Kept: &kept.Words[0], Bit: from - kept.First, Len: to - from, Words: words, LaneBits: &laneBits()[words][0],
		})
		n += kept.Count(from, to)
	}
	return n
}

// laneBits is loop.Holes.LaneBits for each size of position.
var laneBits = sync.OnceValue(func() *[lineWords][]uint32 {
	var tables [lineWords][]uint32
	for words := range tables {
		for lane := range 16 * words {
			tables[words] = append(tables[words], 128<<(lane/words))
		}
	}
	return &tables
})

// Gather is Positions for the kept ones of positions lo to hi, which it counts. dst has room for all the positions.
func Gather[T, F view.Float](path isa.Path, dst []T, b *view.Batch[F], kept mask.Bitmap, lo, hi, channel, channels int) (n int) {
	x, stride, inPlace := InPlace[T](b)
	switch {
	case inPlace && stride == channels:
		return Compress(path, dst, x[lo*stride:], channels, kept, lo, hi)
	case wordsIn[T](channels) < 4*lineWords: // reading the holes too costs less than a call for each stretch between them
		Positions(path, dst, b, lo, hi, channel, channels)
		return Compress(path, dst, dst, channels, kept, lo, hi)
	}
	for from := kept.NextKept(lo, hi); from < hi; {
		to := kept.NextHole(from, hi)
		Positions(path, dst[n*channels:], b, from, to, channel, channels)
		n, from = n+to-from, kept.NextKept(to, hi)
	}
	return n
}
