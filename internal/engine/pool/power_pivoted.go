package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/portable"
)

// These kernels divide each channel by its pivot, the value with the largest power, so that no term exceeds 1.
var (
	scaledMean = kernel[power]{heavy(300), func(t *tile, c power) { weighed(t, c, byScaledPowers) }}
	exactMean  = kernel[power]{heavy(600), func(t *tile, c power) { weighed(t, c, byExactPowers) }}
)

// byScaledPowers works in float32, which does for |p| ≥ 1.
func byScaledPowers(t *tile, c power, weight *loop.Plane[float64]) {
	s := pivotFor(t, c)
	args := s.gather(t, scaledPowers, weight)
	if wavg.On(t.path).ScaledRoot(&args); args.Rare {
		args = s.gather(t, exactPowers, weight)
		wavg.On(t.path).ExactRoot(&args)
	}
}

func byExactPowers(t *tile, c power, weight *loop.Plane[float64]) {
	t.markAllRare()
	settleExactly(t, c, weight)
}

// settleExactly settles the rare outputs of any power mean.
func settleExactly(t *tile, c power, weight *loop.Plane[float64]) {
	args := pivotFor(t, c).gather(t, exactPowers, weight)
	wavg.On(t.path).ExactRoot(&args)
}

// A pivotedFold is one of the loops that take loop.PivotedPowers.
type pivotedFold int

const (
	scaledPowers pivotedFold = iota
	exactPowers
	lehmerScaled
	lehmerExact
)

// pivotedPowers is Σw·((x/pivot)ᵖ − bias) and, for a Lehmer mean, the same powers times x.
type pivotedPowers struct {
	sum, moment     loop.Plane[float64]
	whole, fraction loop.Plane[float32]
	pivot           loop.Pivot
	p, bias         float64
	by              pivotedFold
}

// pivotFor finds the tile's pivots.
func pivotFor(t *tile, c power) *pivotedPowers {
	s := partialOf[pivotedPowers](t)
	// At the greatest p a mean is the extreme value within the bound, and at the least the geometric mean to the last bit.
	if s.p, s.bias = min(max(math.Abs(c.p), 0x1p-400), 0x1p28), 0; s.p < 0x1p-10 {
		s.bias = 1 // the powers are so near 1 that it would swamp what tells them apart
	}
	if c.p <= 0 {
		s.p = -s.p
	}
	s.pivot = loop.Pivot{
		RangePlanes: t.findRanges(), Whole: &s.whole, Fraction: &s.fraction,
		Lowest: c.p <= 0, Signed: c.p >= 1 && c.p == math.Trunc(c.p), Base: c.base(),
	}
	wavg.On(t.path).FindPivot(&loop.FindPivot{Pivot: s.pivot, Outputs: t.outputs()})
	t.toLanes(&s.whole)
	t.toLanes(&s.fraction)
	return s
}

func (c power) base() loop.Base {
	b := loop.Base{Floor: math.Float32frombits(signBit), FloorWhole: float32(math.Inf(-1))}
	if c.p >= 1 && c.p < 1<<53 && c.p == float64(int64(c.p)|1) {
		b.Odd = signBit
	}
	if c.floor >= 0 {
		b.Floor = float32(c.floor)
	}
	if c.floor > 0 {
		log := portable.Log(c.floor) / math.Ln2
		b.Below, b.FloorWhole, b.FloorFraction = b.Floor, float32(math.Round(log)), float32(log-math.Round(log))
		if float64(b.Below) > c.floor && c.floor <= math.MaxFloat32 {
			b.Below = math.Nextafter32(b.Below, 0)
			b.Floor = b.Below // so that what is raised to it is known to be at the floor
		}
	}
	return b
}

// gather folds the tile, and returns the arguments that finish it.
func (s *pivotedPowers) gather(t *tile, by pivotedFold, weight *loop.Plane[float64]) loop.PivotedMean {
	if s.by = by; by == lehmerScaled && t.holes { // it gives 0 a weight of 0, whatever p is
		foldFilled(t, s, zeroValue, float32(noFloor))
	} else {
		fold(t, s)
	}
	args := loop.PivotedMean{
		Results: t.toResults(), Pivot: s.pivot, Sum: &s.sum, Weight: weight,
		Root: exponent(1 / s.p), WideRoot: 1 / s.p, Bias: s.bias, Terms: t.terms(),
	}
	if by >= lehmerScaled {
		args.Sum, args.Weight = &s.moment, &s.sum
	}
	return args
}

func (s *pivotedPowers) fold(path isa.Path, k *loop.Block) {
	args := &loop.PivotedPowers{
		Block: *k, Base: s.pivot.Base, Whole: &s.whole, Fraction: &s.fraction, Sum: &s.sum, Moment: &s.moment,
		Exponent: exponent(s.p), Power: s.p, Bias: s.bias,
	}
	switch {
	case s.by == scaledPowers:
		wavg.On(path).ScaledPowers(args)
	case s.by == lehmerScaled:
		wavg.On(path).LehmerScaled(args)
	case s.by == exactPowers && !s.pivot.Signed:
		wavg.On(path).ExactPowers(args)
	default:
		wavg.On(path).CarefulPowers(args)
	}
}

func (s *pivotedPowers) merge(other *pivotedPowers, from, n int) {
	mergeSum(&s.sum, &other.sum, from, n)
	mergeSum(&s.moment, &other.moment, from, n)
}
