package generic

import (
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

// movingAverage gives each channel of an item a slider of its own.
func movingAverage[F Float](dst []F, b *Batch[F], window int, rising bool) {
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		size := 0
		if window < s.steps {
			size = window
		}
		sliders, blocks := sliderPool.Get(s.dim), scratch.Float64.Get(size*s.dim)
		view.Clear(sliders.Values)
		view.Clear(blocks.Values)
		for lo, hi := s.nextKept(0, nil); lo < hi; lo, hi = s.nextKept(hi, nil) {
			for c := range sliders.Values {
				y, x := s.channel(c, lo, hi)
				slide(y, x, s.dim, &sliders.Values[c], blocks.Values[c*size:][:size], min(window, s.steps), rising)
			}
		}
		sliderPool.Put(sliders)
		scratch.Float64.Put(blocks)
	})
}

// A slider cuts the kept steps of one channel into blocks as long as the window. Each window is then the tail of one block
// and the head of the next, so two running sums give it and nothing is ever subtracted.
type slider struct {
	filled, place int     // the steps so far in the window, and in the block
	sum, ramp     float64 // over the head: of x, and of x times its place plus ½
	last          float64
	flat          int // how many steps in a row have been last
}

var sliderPool scratch.Pool[slider]

// slide takes kept steps of one channel. block holds the values of the head, and beyond them the tails of the block before.
// It is empty if the window never moves.
func slide[F Float](y, x []F, dim int, s *slider, block []float64, window int, rising bool) {
	unit := 1 / float64(uint64(1)<<bits.Len(uint(window))) // a power of two so small that no sum can overflow
	if rising {
		unit *= unit
	}
	filled, place, ramp, last, flat := s.filled, s.place, s.ramp, s.last, s.flat
	sum := 0.0 // joins s.sum only at the end, so that rounding errors grow far more slowly than the block
	for i := 0; i < len(x); i, place = i+dim, place+1 {
		if place == window {
			sumTails(block, rising)
			place, s.sum, sum, ramp = 0, 0, 0, 0
		}
		filled = min(filled+1, window)
		value, k := float64(x[i]), float64(filled)
		sum += unit * value
		weighted, total := s.sum+sum, unit*k
		if rising { // neither part of a weight is zero, so an infinity stays one
			j := float64(place) + 0.5
			ramp += j * unit * value
			weighted, total = ramp+(k-j)*weighted, total*(k+1)/2
		}
		if place < len(block) {
			weighted, block[place] = weighted+block[place], unit*value
		}
		if flat++; value != last {
			last, flat = value, 1
		}
		if y[i] = x[i]; flat < filled { // a flat window gives back its value exactly
			y[i] = F(weighted / total)
		}
	}
	*s = slider{filled, place, s.sum + sum, ramp, last, flat}
}

// sumTails replaces each value of a full block by the weighted sum of the steps after it.
func sumTails(block []float64, rising bool) {
	var sum, tail float64
	for i := len(block) - 1; i >= 0; i-- {
		if sum, block[i] = sum+block[i], tail; rising {
			tail += sum
		} else {
			tail = sum
		}
	}
}
