package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// Max is the greatest kept value of each channel.
func Max(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return maxOrMin(path, dst, b, math.Inf(1))
}

// Min is the least kept value of each channel.
func Min(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return maxOrMin(path, dst, b, math.Inf(-1))
}

func maxOrMin(path isa.Path, dst []float32, b *view.Batch[float32], p float64) []float32 {
	if lo, hi := vectorRun(path, b); lo < hi && extremeOfVector(path, dst, b.Data[lo:hi], p < 0) {
		return dst
	}
	return extremeOf(job{path: path, dst: dst}, b, power{p, noFloor})
}

// extremeOf is the power mean for p = ±Inf.
func extremeOf(j job, b *view.Batch[float32], c power) []float32 {
	if j.filler = leastValue; c.p < 0 {
		j.filler = greatestValue
	}
	return extreme.run(j, b, c)
}

var extreme = kernel[power]{traits{cost: 40, shortRows: 32}, func(t *tile, c power) {
	p := partialOf[peaks](t)
	p.least = c.p < 0
	foldGated(t, p)
	args := loop.PeakResult{Results: t.toResults(), PeakPlanes: p.planes(), Floor: float32(c.floor)}
	if t.weights != nil || t.holes && t.fills() && !t.canGate() {
		args.Weight = t.weigh()
	}
	if p.least {
		wavg.On(t.path).Minimum(&args)
	} else {
		wavg.On(t.path).Maximum(&args)
	}
	if args.Rare {
		wavg.On(t.path).RangeEnd(&loop.RangeEnd{Results: t.toResults(), RangePlanes: t.findRanges(), Floor: args.Floor, Least: p.least})
	}
	t.spoilBadWeights(args.Weight)
	t.deliver(t.dst)
}}

// peaks is the greatest or the least value, by comparing floats.
type peaks struct {
	peak, check loop.Plane[float32]
	signs       loop.Plane[uint32]
	least       bool
}

func (p *peaks) planes() loop.PeakPlanes {
	return loop.PeakPlanes{Peak: &p.peak, Check: &p.check, Signs: &p.signs}
}

func (p *peaks) fold(path isa.Path, k *loop.Block) {
	foldPeaks(path, &loop.Peaks{Block: *k, PeakPlanes: p.planes()}, p.least)
}

func foldPeaks(path isa.Path, args *loop.Peaks, least bool) {
	if least {
		wavg.On(path).Minima(args)
	} else {
		wavg.On(path).Maxima(args)
	}
}

func (p *peaks) merge(other *peaks, from, n int) {
	mergeSum(&p.check, &other.check, from, n)
	if p.least {
		mergeMin(&p.peak, &other.peak, from, n)
		mergeOr(&p.signs, &other.signs, from, n)
		return
	}
	mergeMax(&p.peak, &other.peak, from, n)
	for i, signs := range other.signs[from:][:n] {
		p.signs[i] &= signs
	}
}

// ranges is both extremes, by comparing bits.
type ranges struct {
	signedMax                loop.Plane[int32]
	unsignedMin, unsignedMax loop.Plane[uint32]
}

func (t *tile) findRanges() loop.RangePlanes {
	r := partialOf[ranges](t)
	fold(t, r)
	return r.planes()
}

func (r *ranges) planes() loop.RangePlanes {
	return loop.RangePlanes{SignedMax: &r.signedMax, UnsignedMin: &r.unsignedMin, UnsignedMax: &r.unsignedMax}
}

func (r *ranges) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).Ranges(&loop.Ranges{Block: *k, RangePlanes: r.planes()})
}

func (r *ranges) merge(other *ranges, from, n int) {
	mergeMax(&r.signedMax, &other.signedMax, from, n)
	mergeMin(&r.unsignedMin, &other.unsignedMin, from, n)
	mergeMax(&r.unsignedMax, &other.unsignedMax, from, n)
}
