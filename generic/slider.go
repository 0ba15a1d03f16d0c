package generic

import (
	"math"
	"math/bits"

	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// movingAverage is SMA, or WMA if its weights are rising. It gives each channel of an item a slider of its own.
func movingAverage[F Float](dst []F, b *Batch[F], window int, rising bool) {
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		window := min(window, s.steps)
		size := window
		if window == s.steps {
			size = 0
		}
		sliders, blocks := sliderPool.Get(s.dim), scratch.Float64.Get(size*s.dim)
		view.Clear(blocks.Values)
		unit := 1 / float64(uint64(2)<<bits.Len(uint(window)))
		if rising {
			unit *= unit
		}
		for c := range sliders.Values {
			sliders.Values[c] = slider{window: window, rising: rising, unit: unit, block: blocks.Values[c*size:][:size]}
		}
		for lo, hi := s.nextKept(0, nil); lo < hi; lo, hi = s.nextKept(hi, nil) {
			for c := range sliders.Values {
				y, x := s.channel(c, lo, hi)
				slide(&sliders.Values[c], y, x, s.dim)
			}
		}
		sliderPool.Put(sliders)
		scratch.Float64.Put(blocks)
	})
}

// A slider cuts the kept steps of one channel into blocks as long as the window. Each window is then the tail of one block
// and the head of the next, so two running sums give it and nothing is ever subtracted.
type slider struct {
	window int
	rising bool
	unit   float64 // a power of two, by which float64 values are shrunk so far that no sum can overflow
	// block has the values of the head, and beyond them the tails of the block before. It is empty if the window never moves.
	block []float64

	count, place int     // the steps so far in the window, and in the head
	scale        float64 // 1 over the total weight of the window
	// The head's sums are kept in two parts, so that their rounding errors grow far more slowly than the block.
	earlier, recent headSums
	last            float64
	repeats         int // how many steps in a row have equalled the one before
}

// headSums are those of x, and of x times its place plus ½.
type headSums struct{ sum, ramp float64 }

var sliderPool scratch.Pool[slider]

// slide takes some kept steps of a slider's channel, which lie dim apart.
func slide[F Float](s *slider, y, x []F, dim int) {
	y = y[:len(x)]
	block, unit := s.block, 1.0
	if isWide[F]() {
		unit = s.unit
	}
	for i := 0; i < len(x); {
		switch {
		case s.place == s.window:
			sumTails(block, s.rising)
			s.place, s.earlier, s.recent = 0, headSums{}, headSums{}
		case s.place%moving.Chain == 0:
			s.earlier, s.recent = headSums{s.earlier.sum + s.recent.sum, s.earlier.ramp + s.recent.ramp}, headSums{}
		}
		place, end, sum, ramp := s.place, min(s.window, s.place/moving.Chain*moving.Chain+moving.Chain), s.recent.sum, s.recent.ramp
		for ; place < end && uint(i) < uint(len(x)); i, place = i+dim, place+1 {
			if s.count < s.window {
				s.grow(unit)
			}
			value := unit * float64(x[i])
			sum += value
			weighted := s.earlier.sum + sum
			if s.rising { // neither part of a weight is zero, so an infinity stays one
				j := float64(place) + 0.5
				ramp += j * value
				weighted = s.earlier.ramp + ramp + (float64(s.count)-j)*weighted
			}
			if uint(place) < uint(len(block)) {
				weighted, block[place] = weighted+block[place], value
			}
			mean := weighted * s.scale
			if isWide[F]() {
				mean = s.settled(mean, weighted, float64(x[i]))
			}
			y[i] = F(mean)
		}
		s.place, s.recent = place, headSums{sum, ramp}
	}
}

// grow counts one more step in a window that is not full.
func (s *slider) grow(unit float64) {
	s.count++
	total := float64(s.count)
	if s.rising {
		total *= (total + 1) / 2
	}
	s.scale = 1 / (unit * total)
}

// settled mends the rounding of a mean, as narrowing to float32 would: equal steps give their value, and a finite sum a finite mean.
func (s *slider) settled(mean, sum, newest float64) float64 {
	if newest != s.last {
		s.last, s.repeats = newest, 0
	} else if s.repeats++; s.repeats+1 >= s.count {
		return newest
	}
	if mean-mean != 0 && sum-sum == 0 {
		return max(-math.MaxFloat64, min(mean, math.MaxFloat64))
	}
	return mean
}

// sumTails replaces each value of a full block by the weighted sum of the steps after it.
func sumTails(block []float64, rising bool) {
	var laterSum, laterTail float64
	for len(block) > 0 {
		chain := block[max(0, len(block)-moving.Chain):]
		var sum, tail float64
		for i := len(chain) - 1; i >= 0; i-- {
			if sum, chain[i] = sum+chain[i], laterTail+tail; rising {
				tail += laterSum + sum
			} else {
				tail = sum
			}
		}
		block, laterSum, laterTail = block[:len(block)-len(chain)], laterSum+sum, laterTail+tail
	}
}
