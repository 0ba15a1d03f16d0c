package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Max is the greatest kept value of each channel, Count×Dim. See kernels.Max.
func Max[F Float](dst []F, b Batch[F]) []F {
	return b.extreme(check.Pooled("generic.Max", dst, b.checked()), -1)
}

// Min is the least kept value of each channel, Count×Dim. See kernels.Min.
func Min[F Float](dst []F, b Batch[F]) []F {
	return b.extreme(check.Pooled("generic.Min", dst, b.checked()), 1)
}

// First is each item's first kept position, Count×Dim. See kernels.First.
func First[F Float](dst []F, b Batch[F]) []F {
	return b.pick(check.Pooled("generic.First", dst, b.checked()), mask.Item.First)
}

// Last is each item's last kept position, Count×Dim. See kernels.Last.
func Last[F Float](dst []F, b Batch[F]) []F {
	return b.pick(check.Pooled("generic.Last", dst, b.checked()), mask.Item.Last)
}

// pick copies the position of each item that choose names, or zeros for −1.
func (b *Batch[F]) pick(dst []F, choose func(mask.Item) int) []F {
	for i := range len(dst) / max(b.Dim, 1) {
		out := dst[i*b.Dim:][:b.Dim]
		start, _ := b.checked().Span(i)
		if position := choose(b.keeps(i)); position < 0 {
			view.Clear(out)
		} else {
			view.Copy(out, b.checked().Position(out, start+position, 0))
		}
	}
	return dst
}

// extreme finds the value of each channel for which sign·x is least.
func (b *Batch[F]) extreme(dst []F, sign F) []F {
	it := b.items()
	defer it.close()
	for it.next() {
		switch out := it.pooled(dst); {
		case it.n == 0:
			view.Clear(out)
		case it.n == 1:
			view.Copy(out, it.row(0))
		case it.dim == 1:
			out[0] = sign * F(least(it.channel(0), sign))
		default:
			for first := 0; first < len(out); first += stripWidth {
				lows := sized[F](&it.room, forSums, min(stripWidth, len(out)-first))
				fill(lows, math.Inf(1))
				for lo := 0; lo < it.n; lo += blockLen {
					x, rows := it.block(lo, first, len(lows))
					lower(lows, x, rows, sign)
				}
				for c, low := range lows {
					out[first+c] = sign * low
				}
			}
		}
	}
	return dst
}

// lower brings each of lows down to the least sign·x of its channel. It takes rows in pairs, and an odd one twice.
func lower[F Float](lows, x []F, rows []int, sign F) {
	for k := 0; k < len(rows); k += 2 {
		x0, x1 := x[rows[k]:][:len(lows)], x[rows[min(k+1, len(rows)-1)]:][:len(lows)]
		for c, low := range lows {
			lows[c] = min(low, min(sign*x0[c], sign*x1[c]))
		}
	}
}
