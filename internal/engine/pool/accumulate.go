package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

// These kernels merge each tile's partial into an accumulator, where the others finish it.
// The tiles of one item all read its old weight, so the first of them writes the new one to the side.

// AddMoments merges the kept positions of b, which has channels, into s. Weights of nil are 1.
//
//go:noinline
func AddMoments(path isa.Path, s *running.Moments, b *view.Batch[float32], weights []float32) {
	s.Begin()
	addMoments.run(job{path: path, weights: weights, accumulates: true}, b, s)
	s.Commit()
}

var addMoments = kernel[*running.Moments]{momentTraits, func(t *tile, s *running.Moments) {
	m := t.findMoments()
	gathered, step := partialOf[[loop.MaxOutputs]running.Moment](t)[:t.channels], t.output(0, 1)
	for i := range t.items {
		item, added := t.item+i, t.weightsOf(i)
		if t.channel == 0 {
			s.Next[item] = s.Items[item].Merge(added)
		}
		if added.Total == 0 {
			continue
		}
		at := t.output(i, 0)
		for c := range gathered {
			gathered[c] = running.Moment{Mean: m.mean[at], Rest: m.rest[at], Variance: m.variance[at]}
			at += step
		}
		running.MergeMoments(s.Of(item)[t.channel:], gathered, running.SharesOf(s.Items[item].Total, added.Total))
	}
}}

// AddPowers merges the kept positions of b, which has channels, into s. Weights of nil are 1.
//
//go:noinline
func AddPowers(path isa.Path, s *running.Powers, b *view.Batch[float32], weights []float32) {
	s.Begin()
	addPowers.run(job{path: path, weights: weights, accumulates: true}, b, s)
	s.Commit()
}

// addPowers takes the folds of scaledMean. Their results serve only to say which outputs need the exact one.
var addPowers = kernel[*running.Powers]{heavy(300), func(t *tile, s *running.Powers) {
	weight, sums := t.weigh(), pivotFor(t, power{s.Parameter, noFloor})
	for i := 0; i < t.items && t.channel == 0; i++ {
		s.Next[t.item+i] = s.Items[t.item+i] + weight[t.output(i, 0)]
	}
	t.markAllRare()
	if size := math.Abs(s.Parameter); math.IsInf(size, 0) {
		sums.mergeInto(s, t, weight, true)
		return
	} else if size >= 1 {
		args := sums.gather(t, scaledPowers, weight)
		wavg.On(t.path).ScaledRoot(&args)
		if sums.mergeInto(s, t, weight, false); !args.Rare {
			return
		}
	}
	sums.gather(t, exactPowers, weight)
	sums.mergeInto(s, t, weight, true)
}}

// mergeInto merges either the tile's rare outputs or its others into an accumulator.
func (sums *pivotedPowers) mergeInto(s *running.Powers, t *tile, weight *loop.Plane[float64], rare bool) {
	e := running.NewExponent(s.Parameter)
	for i := range t.items {
		added := weight[t.output(i, 0)]
		if added == 0 {
			continue
		}
		shares, own := running.SharesOf(s.Items[t.item+i], added), s.Of(t.item + i)[t.channel:][:t.channels]
		for c := range own {
			if at := t.output(i, c); math.IsNaN(float64(t.results[at])) == rare {
				own[c] = e.Merge(own[c], sums.power(e, at, added), shares)
			}
		}
	}
}

// power is the partial of one output, whose weights add up to total.
func (sums *pivotedPowers) power(e running.Exponent, at int, total float64) running.Power {
	a := e.Pivot(rangeAt(sums.pivot.RangePlanes, at))
	switch mean := sums.sum[at] / total; {
	case a.Pivot == 0 || a.Pivot-a.Pivot != 0 || math.IsInf(e.P, 0): // the pivot says it all
	case sums.bias == 0:
		a.Mean = mean * math.Copysign(1, a.Pivot)
		a.Excess = a.Mean - 1
	default: // so near p = 0 the excess is in proportion to p, which the fold may have raised
		a.Excess = float64(mean * (e.P / sums.p))
		a.Mean = 1 + a.Excess
	}
	return a
}

// rangeAt is the least and the greatest value of an output. One of them is NaN if any value is.
// Negative floats are the greatest unsigned, and ordered backwards.
func rangeAt(r loop.RangePlanes, at int) (least, greatest float64) {
	lo, hi := r.UnsignedMin[at], uint32(r.SignedMax[at])
	if r.UnsignedMax[at] >= signBit {
		lo = r.UnsignedMax[at]
	}
	if hi >= signBit {
		hi = r.UnsignedMin[at]
	}
	return float64(math.Float32frombits(lo)), float64(math.Float32frombits(hi))
}
