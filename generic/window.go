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

// movingAverage cuts each series into blocks one step shorter than the window. Every full window is then the tail of
// one block and the head of the next, so two running sums give it and nothing is ever subtracted.
// The blocks are taken last to first, which lets dst be the input.
func movingAverage[F Float](dst []F, b *Batch[F], window int, s slope) {
	if len(b.Data) == 0 {
		return
	}
	dim, size, need := b.Dim, b.Len*b.Dim, 2*b.Dim // size is that of a block, and need that of the scratch
	if window < b.Len {
		size = (window - 1) * dim
		need += size
	}
	var small [32]float64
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
		case window <= shortWindow && first < len(p.X):
			sumWindows(p.Dst, p.X, dim, window, s)
			growingMeans(p.Dst[:first], p.X[:first], s, sum, ramp)
		case dim == 1:
			if first < len(p.X) {
				slideChannel(p.Dst, p.X, s, tails)
			}
			growingMean(p.Dst[:first], p.X[:first], s)
		default:
			if first < len(p.X) {
				slideChannels(p.Dst, p.X, s, sum, ramp, tails)
			}
			growingMeans(p.Dst[:first], p.X[:first], s, sum, ramp)
		}
		p.Unpack()
	}
}

// slideChannel writes the full windows of one channel. There is one of tails for each step of a block.
func slideChannel[F Float](dst, x []F, s slope, tails []float64) {
	steps := len(tails)
	unit := s.unit(steps + 1)
	total := newDenominator[F](unit * s.total(steps+1))
	for lo := (len(x) - 1) / steps * steps; lo > 0; lo -= steps {
		n := min(steps, len(x)-lo)
		if s == flatWeights {
			flatBlock(dst[lo:][:n], x[lo-steps:lo+n], tails, unit, total)
		} else {
			risingBlock(dst[lo:][:n], x[lo-steps:lo+n], tails, unit, total)
		}
	}
}

// flatBlock writes the SMA of a block. x starts with the block before it.
func flatBlock[F Float](dst, x []F, tails []float64, unit float64, total denominator[F]) {
	before, block := x[:len(tails)], x[len(tails):][:len(dst)]
	sum := 0.0
	for i := len(tails) - 1; i >= 0; i-- {
		sum += unit * float64(before[i])
		tails[i] = sum
	}
	sum = 0
	for i, tail := range tails[:len(dst)] {
		sum += unit * float64(block[i])
		dst[i] = total.into(tail + sum)
	}
}

// risingBlock is flatBlock for WMA. At step k of a block, its step j weighs (window−k) + j.
func risingBlock[F Float](dst, x []F, tails []float64, unit float64, total denominator[F]) {
	before, block := x[:len(tails)], x[len(tails):][:len(dst)]
	var sum, ramp float64
	for i := len(tails) - 1; i >= 0; i-- {
		sum += unit * float64(before[i])
		ramp += sum
		tails[i] = ramp
	}
	sum, ramp = 0, 0
	k, window := 1.0, float64(len(tails)+1)
	for i, tail := range tails[:len(dst)] {
		v := unit * float64(block[i])
		sum += v
		ramp += k * v
		dst[i] = total.into(tail + ramp + (window-k)*sum)
		k++
	}
}

// slideChannels is slideChannel for several channels, each with a place in sum and in ramp.
func slideChannels[F Float](dst, x []F, s slope, sum, ramp, tails []float64) {
	dim, size := len(sum), len(tails)
	window := size/dim + 1
	unit := s.unit(window)
	total := newDenominator[F](unit * s.total(window))
	ramp = ramp[:dim]
	for lo := (len(x) - 1) / size * size; lo > 0; lo -= size {
		channelTails(tails, x[lo-size:lo], s, unit, sum, ramp)
		clear(sum)
		clear(ramp)
		k := 1.0
		for at := 0; at < min(size, len(x)-lo); at += dim {
			in, out, tail := x[lo+at:][:dim], dst[lo+at:][:dim], tails[at:][:dim]
			if s == flatWeights {
				for c, v := range in {
					head := sum[c] + unit*float64(v)
					sum[c], out[c] = head, total.into(tail[c]+head)
				}
				continue
			}
			for c, v := range in {
				scaled := unit * float64(v)
				head, rise := sum[c]+scaled, ramp[c]+k*scaled
				sum[c], ramp[c], out[c] = head, rise, total.into(tail[c]+rise+(float64(window)-k)*head)
			}
			k++
		}
	}
}

// channelTails writes, for each step of a block, the weighted sum of the steps from it on.
func channelTails[F Float](tails []float64, block []F, s slope, unit float64, sum, zeros []float64) {
	dim := len(sum)
	clear(sum)
	clear(zeros)
	later := zeros[:dim]
	for at := len(block) - dim; at >= 0; at -= dim {
		in, tail := block[at:][:dim], tails[at:][:dim]
		if s == flatWeights {
			for c, v := range in {
				tail[c] = later[c] + unit*float64(v)
			}
		} else {
			for c, v := range in {
				sum[c] += unit * float64(v)
				tail[c] = later[c] + sum[c]
			}
		}
		later = tail
	}
}
