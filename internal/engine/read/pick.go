package read

import (
	"math/bits"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// First copies the first kept position of each item to dst, or zeros if there is none, and returns dst.
func First[F view.Float](path isa.Path, dst []F, b *view.Batch[F]) []F {
	return pick(path, dst, b, false)
}

// Last is First for the last kept position.
func Last[F view.Float](path isa.Path, dst []F, b *view.Batch[F]) []F {
	return pick(path, dst, b, true)
}

func pick[F view.Float](path isa.Path, dst []F, b *view.Batch[F], last bool) []F {
	x, stride, inPlace := b.Strided()
	flags, lengths, split := mask.IsFlags(b.Mask), mask.IsLengths(b.Mask), b.IsSplit()
	var keepEnd uint64 // a bit for each of 64 items, which is set if it is known to keep the wanted end of its span
	var words [searchLen/64 + 2]uint64
	scanned, scannedEnd := mask.Bitmap{Words: words[:]}, 0
	for item, dim := 0, b.Dim; item*dim < len(dst); item++ {
		lo, hi := item*b.Len, (item+1)*b.Len
		if split {
			lo, hi = b.Span(item)
		}
		if flags && item%64 == 0 && !split && lo < hi {
			keepEnd = mask.SpacedWord(&b.Mask, endOf(lo, hi, last), min(64, b.Count-item), b.Len)
		}
		switch {
		case lengths:
			hi = lo + int(mask.Length(b.Mask, item))
		case !flags || keepEnd>>(item%64)&1 != 0:
		case !last:
			lo = startOfKept(path, &b.Mask, lo, hi)
		case split || b.Len > 64:
			hi = endOfKept(path, &b.Mask, lo, hi)
		default: // short items share a scan
			if hi > scannedEnd {
				scanned.First, scannedEnd = lo, min(lo+searchLen, b.Count*b.Len)
				scanFlags(path, scanned.Words, &b.Mask, lo, scannedEnd-lo)
			}
			hi = lo + bits.Len64(scanned.Word(lo, hi))
		}
		at := endOf(lo, hi, last)
		switch out := dst[item*dim:][:dim]; {
		case lo == hi:
			view.Clear(out)
		case !inPlace:
			oneByOne(path, out, b, at, 0, dim)
		case dim == 1:
			out[0] = x[at*stride]
		default:
			view.Copy(out, x[at*stride:][:dim])
		}
	}
	return dst
}

// endOf is the first or the last of positions lo to hi.
func endOf(lo, hi int, last bool) int {
	if last {
		return hi - 1
	}
	return lo
}

// searchLen is the most flags that the search for an end of a run turns into bits at a time. It begins with a word of them.
const searchLen = 512

// startOfKept is the first of positions lo to hi that some flags keep, or hi.
func startOfKept(path isa.Path, m *mask.Mask, lo, hi int) int {
	if lo == hi || mask.Word(m, lo, 1) != 0 {
		return lo
	}
	var words [searchLen/64 + 2]uint64
	for n := 64; lo < hi; n = min(2*n, searchLen) {
		end := lo + min(n, hi-lo)
		scanFlags(path, words[:], m, lo, end-lo)
		if lo = (mask.Bitmap{Words: words[:], First: lo}).NextKept(lo, end); lo < end {
			break
		}
	}
	return lo
}

// endOfKept is the position after the last of lo to hi that some flags keep, or lo.
func endOfKept(path isa.Path, m *mask.Mask, lo, hi int) int {
	if lo == hi || mask.Word(m, hi-1, 1) != 0 {
		return hi
	}
	var words [searchLen/64 + 2]uint64
	for n := 64; lo < hi; n = min(2*n, searchLen) {
		start := max(hi-n, lo)
		scanFlags(path, words[:], m, start, hi-start)
		for hi > start {
			word := uint(hi-1-start) / 64
			base := start + 64*int(word)
			if kept := words[word] & (1<<uint(hi-base) - 1); kept != 0 {
				return base + bits.Len64(kept)
			}
			hi = base
		}
	}
	return lo
}
