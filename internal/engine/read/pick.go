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
	for item, dim := 0, b.Dim; item*dim < len(dst); item++ {
		lo, hi := item*b.Len, (item+1)*b.Len
		if split {
			lo, hi = b.Span(item)
		}
		switch {
		case lengths:
			hi = lo + int(mask.Length(b.Mask, item))
		case flags && last:
			hi = endOfKept(path, &b.Mask, lo, hi)
		case flags:
			lo = startOfKept(path, &b.Mask, lo, hi)
		}
		at := lo
		if last {
			at = hi - 1
		}
		switch out := dst[item*dim:][:dim]; {
		case lo == hi:
			view.Clear(out)
		case !inPlace:
			Positions(path, out, b, at, at+1, 0, dim)
		case dim == 1:
			out[0] = x[at*stride]
		default:
			view.Copy(out, x[at*stride:][:dim])
		}
	}
	return dst
}

// searchLen is how many flags the search for an end of a run turns into bits at a time.
const searchLen = 128

// startOfKept is the first of positions lo to hi that some flags keep, or hi.
func startOfKept(path isa.Path, m *mask.Mask, lo, hi int) int {
	if lo == hi || mask.Word(m, lo, 1) != 0 {
		return lo
	}
	var words [searchLen/64 + 2]uint64
	for lo < hi {
		end := lo + min(searchLen, hi-lo)
		scanFlags(path, words[:], m, lo, end-lo)
		if lo = (mask.Bitmap{Words: words[:], First: lo}).NextKept(lo, end); lo < end {
			break
		}
	}
	return lo
}

// endOfKept is the position after the last of lo to hi that some flags keep, or lo.
func endOfKept(path isa.Path, m *mask.Mask, lo, hi int) int {
	var words [searchLen/64 + 2]uint64
	for lo < hi {
		start := max(hi-searchLen, lo)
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
