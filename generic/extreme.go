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
func (b *Batch[F]) extreme(dst []F, sign float64) []F {
	it := b.items()
	defer it.close()
	for it.next() {
		out := it.pooled(dst)
		if it.n == 0 {
			view.Clear(out)
			continue
		}
		for first := 0; first < len(out); first += channelsPerPass {
			lows := it.room.sums[0][:min(channelsPerPass, len(out)-first)]
			it.least(lows, first, sign)
			for c, low := range lows {
				out[first+c] = F(sign * low)
			}
		}
	}
	return dst
}

// least sets lows to the least kept sign·x of the channels from first on.
func (it *item[F]) least(lows []float64, first int, sign float64) {
	fill(lows, math.Inf(1))
	for lo, hi := range it.blocks {
		x, stride := it.block(lo, hi, first, len(lows))
		lower(lows, x, stride, sign)
	}
}

// lower brings each of lows down to the least sign·x of its channel, in rows that are stride apart.
func lower[F Float](lows []float64, x []F, stride int, sign float64) {
	if stride == 1 {
		lows[0] = min(lows[0], least(x, sign))
		return
	}
	for i := 0; i < len(x); i += stride {
		for c, x := range x[i:][:len(lows)] {
			if x := sign * float64(x); !(x > lows[c]) {
				lows[c] = min(lows[c], x)
			}
		}
	}
}

// least is the least of sign·x: +Inf if there is none, and NaN if one is.
func least[F Float](x []F, sign float64) float64 {
	low := math.Inf(1)
	for _, x := range x {
		if x := sign * float64(x); !(x > low) { // min is slow, for its care over NaN and the sign of 0
			low = min(low, x)
		}
	}
	return low
}

func greatest[F Float](x []F) float64 { return -least(x, -1) }

// extremes are the least and the greatest of x. Both are NaN if a value is.
func extremes[F Float](x []F) (lo, hi float64) { return least(x, 1), greatest(x) }

func largestMagnitude[F Float](x []F) float64 {
	lo, hi := extremes(x)
	return max(-lo, hi, 0)
}
