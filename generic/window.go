package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// SMA writes, at each step, the mean of the last window kept steps. See kernels.SMA.
func SMA[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.SMA", dst, b.checked(), window)
	movingAverage(dst, &b, window, flatWeights)
	return dst
}

// WMA writes, at each step, the mean of the last window kept steps with weights 1, 2, …, the newest heaviest. See kernels.WMA.
func WMA[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.WMA", dst, b.checked(), window)
	movingAverage(dst, &b, window, risingWeights)
	return dst
}

// movingAverage cuts each series into blocks of window steps. Every full window is then the end of one block and
// the start of the next, so two running sums give it and nothing is ever subtracted.
// The blocks are taken last to first, which lets dst be the input.
func movingAverage[F Float](dst []F, b *Batch[F], window int, s slope) {
	if len(b.Data) == 0 {
		return
	}
	dim, size := b.Dim, min(window, b.Len)*b.Dim
	need := 2 * dim
	if window < b.Len {
		need += size
	}
	var small [128]float64
	space := small[:]
	if need > len(small) {
		buffer := scratch.Float64.Get(need)
		defer scratch.Float64.Put(buffer)
		space = buffer.Values
	}
	sum, ramp, tails := space[:dim], space[dim:2*dim], space[2*dim:need]

	var p series.Packed[F]
	for item := range b.Count {
		p.Pack(dst, b.checked(), item, nil)
		first := min(size, len(p.X))
		switch {
		case window == 1:
			copy(p.Dst, p.X)
		case dim == 1:
			if s == flatWeights {
				slideFlat(p.Dst, p.X, size, tails)
			} else {
				slideRising(p.Dst, p.X, size, tails)
			}
			growingMean(p.Dst[:first], p.X[:first], s)
		default:
			slideChannels(p.Dst, p.X, size/dim, s, sum, ramp, tails)
			growingMeans(p.Dst[:first], p.X[:first], s, sum, ramp)
		}
		p.Unpack()
	}
}

// slideFlat writes the SMA of one channel, but for the first block.
func slideFlat[F Float](dst, x []F, window int, tails []float64) {
	if len(x) <= window {
		return
	}
	unit := flatWeights.unit(window)
	total := unit * float64(window)
	for lo := (len(x) - 1) / window * window; lo > 0; lo -= window {
		before, sum := x[lo-window:][:len(tails)], 0.0
		for i := len(tails) - 1; i >= 0; i-- {
			tails[i] = sum
			sum += unit * float64(before[i])
		}
		n := min(window, len(x)-lo)
		block, out := x[lo:][:n], dst[lo:][:n]
		sum = 0
		for i, tail := range tails[:n] {
			sum += unit * float64(block[i])
			out[i] = F((tail + sum) / total)
		}
	}
}

// slideRising writes the WMA of one channel, but for the first block.
//
// At step i of a block, its step j weighs window−i+j. That is split as (window−i−½) + (j+½),
// in which neither part is ever zero, so an infinity stays one.
func slideRising[F Float](dst, x []F, window int, tails []float64) {
	if len(x) <= window {
		return
	}
	unit := risingWeights.unit(window)
	total := unit * risingWeights.total(window)
	for lo := (len(x) - 1) / window * window; lo > 0; lo -= window {
		before := x[lo-window:][:len(tails)]
		var sum, ramp float64
		for i := len(tails) - 1; i >= 0; i-- {
			tails[i] = ramp
			sum += unit * float64(before[i])
			ramp += sum
		}
		n := min(window, len(x)-lo)
		block, out := x[lo:][:n], dst[lo:][:n]
		sum, ramp = 0, 0
		own := 0.5
		for i, tail := range tails[:n] {
			v := unit * float64(block[i])
			sum += v
			ramp += own * v
			out[i] = F((tail + ramp + (float64(window)-own)*sum) / total)
			own++
		}
	}
}

// slideChannels is slideFlat or slideRising for several channels, each with a place in sum and in ramp.
func slideChannels[F Float](dst, x []F, window int, s slope, sum, ramp, tails []float64) {
	dim, steps := len(sum), len(x)/len(sum)
	unit := s.unit(window)
	total := unit * s.total(window)
	ramp = ramp[:dim]
	for lo := (steps - 1) / window * window; lo > 0; lo -= window {
		clear(sum)
		clear(tails[(window-1)*dim:])
		for i := window - 1; i > 0; i-- {
			before, later, tail := x[(lo-window+i)*dim:][:dim], tails[i*dim:][:dim], tails[(i-1)*dim:][:dim]
			if s == flatWeights {
				for c, v := range before {
					tail[c] = later[c] + unit*float64(v)
				}
				continue
			}
			for c, v := range before {
				sum[c] += unit * float64(v)
				tail[c] = later[c] + sum[c]
			}
		}
		clear(sum)
		clear(ramp)
		for i := range min(window, steps-lo) {
			in, out, tail := x[(lo+i)*dim:][:dim], dst[(lo+i)*dim:][:dim], tails[i*dim:][:dim]
			if s == flatWeights {
				for c, v := range in {
					sum[c] += unit * float64(v)
					out[c] = F((tail[c] + sum[c]) / total)
				}
				continue
			}
			own := float64(i) + 0.5
			for c, v := range in {
				scaled := unit * float64(v)
				sum[c] += scaled
				ramp[c] += own * scaled
				out[c] = F((tail[c] + ramp[c] + (float64(window)-own)*sum[c]) / total)
			}
		}
	}
}
