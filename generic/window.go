package generic

import (
	"math"
	"math/bits"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// SMA writes, at each step, the mean of the last window kept steps. See kernels.SMA.
func SMA[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.SMA", dst, b.checked(), window)
	movingAverage(dst, &b, window, false)
	return dst
}

// WMA writes, at each step, the mean of the last window kept steps with weights 1, 2, …, the newest heaviest. See kernels.WMA.
func WMA[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.WMA", dst, b.checked(), window)
	movingAverage(dst, &b, window, true)
	return dst
}

func movingAverage[F Float](dst []F, b *Batch[F], window int, rising bool) {
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		size := 0
		if window < s.steps {
			size = window * s.dim
		}
		heads, block := headPool.Get(s.dim), scratch.Float64.Get(size)
		slide(s, min(window, s.steps), rising, heads.Values, block.Values)
		headPool.Put(heads)
		scratch.Float64.Put(block)
	})
}

// A head is what one channel has seen of the present block.
type head struct {
	sum, ramp float64 // of x, and of x times its place in the block plus ½
	settled   float64 // what has left sum, so that rounding errors grow far more slowly than the block
	last      float64
	flat      int // how many steps in a row have been last
}

var headPool scratch.Pool[head]

// slide cuts the kept steps into blocks as long as the window. Each window is then the tail of one block and the head of the next,
// so two running sums give it and nothing is ever subtracted. block holds the values of the present block, and beyond them
// the tails of the previous one. It is empty if there is only one.
func slide[F Float](s timeline[F], window int, rising bool, heads []head, block []float64) {
	const settleEvery = 1024
	unit := math.Ldexp(1, -bits.Len(uint(window))) // so small that no sum can overflow
	if rising {
		unit *= unit
	}
	view.Clear(heads)
	view.Clear(block)
	place, filled := 0, 0
	for lo, hi := s.nextRun(0, nil); lo < hi; lo, hi = s.nextRun(hi, nil) {
		for t := lo; t < hi; t, place = t+1, place+1 {
			if place == window {
				sumTails(block, heads, rising)
				place = 0
			}
			filled = min(filled+1, window)
			k, j := float64(filled), float64(place)
			total := k * unit
			if rising {
				total *= (k + 1) / 2
			}
			y, x := s.step(t)
			for c := range x {
				h, value := &heads[c], float64(x[c])
				if place%settleEvery == settleEvery-1 {
					h.settled, h.sum = h.settled+h.sum, 0
				}
				h.sum += unit * value
				sum := h.settled + h.sum
				if rising { // neither part of a weight is zero, so an infinity stays one
					h.ramp += (j + 0.5) * unit * value
					sum = h.ramp + (k-j-0.5)*sum
				}
				if at := place*s.dim + c; at < len(block) {
					sum, block[at] = sum+block[at], unit*value
				}
				if h.flat++; value != h.last {
					h.last, h.flat = value, 1
				}
				if h.flat < filled { // a flat window gives back its value exactly
					value = sum / total
				}
				y[c] = F(value)
			}
		}
	}
}

// sumTails replaces each value of a full block by the weighted sum of the steps after it, and empties the heads.
func sumTails(block []float64, heads []head, rising bool) {
	for c := range heads {
		heads[c].sum, heads[c].ramp, heads[c].settled = 0, 0, 0
		var sum, tail float64
		for at := len(block) - len(heads) + c; at >= 0; at -= len(heads) {
			sum, block[at] = sum+block[at], tail
			if rising {
				tail += sum
			} else {
				tail = sum
			}
		}
	}
}
