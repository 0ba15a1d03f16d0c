package generic

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// PowerMean is (Σxᵖ/n)^(1/p), Count×Dim; p = 0 is the geometric mean. See kernels.PowerMean.
func PowerMean[F Float](dst []F, b Batch[F], p float64) []F {
	const fn check.Func = "generic.PowerMean"
	fn.Power(p)
	return b.powerMean(check.Pooled(fn, dst, b.checked()), nil, p, math.Inf(-1))
}

// WeightedPowerMean is (Σw·xᵖ/Σw)^(1/p), Count×Dim. weights is Count×Len, or nil for uniform.
// An item's nonzero weights should lie within a factor of 1e300 of each other. See kernels.WeightedPowerMean.
func WeightedPowerMean[F Float](dst []F, b Batch[F], weights []F, p float64) []F {
	const fn check.Func = "generic.WeightedPowerMean"
	fn.Power(p)
	return b.powerMean(check.Weighted(fn, dst, b.checked(), weights), weights, p, math.Inf(-1))
}

// GeM is the [PowerMean] of max(x, eps), Count×Dim. See kernels.GeM.
func GeM[F Float](dst []F, b Batch[F], p, eps float64) []F {
	const fn check.Func = "generic.GeM"
	fn.Power(p)
	fn.Floor(eps)
	return b.powerMean(check.Pooled(fn, dst, b.checked()), nil, p, eps)
}

func (b *Batch[F]) powerMean(dst, weights []F, p, floor float64) []F {
	if p == 1 && weights == nil && floor < 0 {
		return b.linear(dst, nil, byWeights)
	}
	power := newExponent(p)
	if weights != nil || power.factors == 0 || p < 2 {
		for s := range b.strips(weights) {
			s.powerMean(dst, &power, floor)
		}
		return dst
	}
	shortRows := b.hasShortRows()
	for item := range b.outputs() {
		if shortRows {
			if sum := powerSum(b.Data[item*b.Len:][:b.Len], 1, power.factors, floor); wellInRange(sum) {
				dst[item] = F(wholeRoot(sum/float64(b.Len), power.factors))
				continue
			}
		}
		s := b.sequence(item)
		s.wholePowerMean(part(dst, item, b.Dim), &power, floor)
	}
	return dst
}

// wholePowerMean is for a small whole power, which needs no pivot unless its sum turns out to be near the ends of the range.
func (s *sequence[F]) wholePowerMean(dst []F, power *exponent, floor float64) {
	var room columns
	n := float64(s.keeps.Kept())
	for first := 0; first < s.dim; first += len(room) {
		for i, sum := range columnSums(&room, s, &summand[F]{power: power.factors, floor: floor}, first) {
			if c := first + i; wellInRange(sum) {
				dst[c] = F(wholeRoot(sum/n, power.factors))
			} else {
				channel := strip[F]{*s, c, 1, c}
				channel.powerMean(dst, power, floor)
			}
		}
	}
}

func wellInRange(x float64) bool { return 0x1p-900 < math.Abs(x) && math.Abs(x) < 0x1p900 }

// powerMean divides each channel by its pivot, the value with the largest power, so that no power exceeds 1.
func (s *strip[F]) powerMean(dst []F, power *exponent, floor float64) {
	unit, total := s.weightScale()
	var pivots [stripWidth]float64
	var settled [stripWidth]bool
	spans := s.spans()
	for c, sp := range spans[:s.width] {
		if sp.empty() || math.IsNaN(unit) {
			pivots[c], settled[c] = 0*unit, true
		} else {
			pivots[c], settled[c] = power.pivot(span{max(sp.lo, floor), max(sp.hi, floor)})
		}
	}
	if !slices.Contains(settled[:s.width], false) {
		for c, result := range pivots[:s.width] {
			dst[s.out+c] = F(result)
		}
		return
	}
	sums := s.sums(func(c, i int, x float64) (a, b float64) {
		if settled[c] {
			return 0, 0
		}
		if x < floor {
			x = floor
		}
		w := weightAt(s.weights, i) * unit
		if power.factors > 0 {
			return float64(w * power.multiplied(x, pivots[c])), 0
		}
		a, b = power.term(x, pivots[c])
		return float64(w * a), float64(w * b)
	})
	for c, result := range pivots[:s.width] {
		if !settled[c] {
			result = power.root(sums[c].a.value()/total, sums[c].b.value()/total, result)
		}
		dst[s.out+c] = F(result)
	}
}

// weightScale gives a power of two that brings the largest weight near 1, and the sum of the weights so scaled.
// Both are NaN if a weight is negative or not finite.
func (s *strip[F]) weightScale() (unit, total float64) {
	if s.weights == nil {
		return 1, float64(s.keeps.Kept())
	}
	largest := 0.0
	for lo, hi := range s.blocks {
		for _, w := range s.weights[lo:hi] {
			if w < 0 || !isFinite(float64(w)) {
				return math.NaN(), math.NaN()
			}
			if float64(w) > largest {
				largest = float64(w)
			}
		}
	}
	unit = unitScale(largest)
	var sum tally
	for lo, hi := range s.blocks {
		block := 0.0
		for _, w := range s.weights[lo:hi] {
			block += float64(float64(w) * unit)
		}
		sum.add(block)
	}
	return unit, sum.value()
}

// unitScale is a power of two, at most 2^±900, that brings x toward 1.
func unitScale(x float64) float64 {
	_, exp := math.Frexp(x)
	return math.Ldexp(1, min(max(-exp, -900), 900))
}

// exponent is a power, with what follows from its value.
type exponent struct {
	p          float64
	whole, odd bool
	factors    uint // |p| if it is whole and small enough to multiply out, or else 0
	geometric  bool // p is so near 0 that a mean of logarithms is exact
}

func newExponent(p float64) exponent {
	e := exponent{p: p, whole: p == math.Trunc(p), geometric: math.Abs(p) < 1e-200}
	e.odd = e.whole && math.Abs(p) < 1<<53 && int64(p)&1 == 1
	if e.whole && math.Abs(p) <= 32 {
		e.factors = uint(math.Abs(p))
	}
	return e
}

// pivot gives the magnitude with the largest power among values of the given span, or their mean if the span settles it.
func (e *exponent) pivot(sp span) (pivot float64, settled bool) {
	switch {
	case math.IsNaN(sp.hi) || math.IsInf(e.p, 1):
		return sp.hi, true
	case math.IsInf(e.p, -1):
		return sp.lo, true
	case sp.lo < 0 && !(e.whole && e.p >= 1):
		return math.NaN(), true
	case e.p < 0 || e.p == 0 && sp.lo == 0:
		pivot = math.Abs(sp.lo)
	case e.odd && (math.IsInf(sp.lo, 0) || math.IsInf(sp.hi, 0)):
		return sp.lo + sp.hi, true
	default:
		pivot = max(math.Abs(sp.lo), math.Abs(sp.hi))
	}
	return pivot, pivot == 0 || math.IsInf(pivot, 0)
}

// multiplied is (x/pivot)ᵖ for an exponent that has factors.
func (e *exponent) multiplied(x, pivot float64) float64 {
	if e.p < 0 {
		x, pivot = pivot, x
	}
	return wholePower(x/pivot, e.factors)
}

// term is (x/pivot)ᵖ and, free of cancellation, that less 1. For the geometric mean it is ln(x/pivot).
func (e *exponent) term(x, pivot float64) (power, less1 float64) {
	t := logRatio(math.Abs(x), pivot)
	if e.geometric {
		return t, 0
	}
	t *= e.p
	if math.Abs(e.p) < 1 && t > -math.Ln2 {
		less1 = portable.Expm1(t)
		return 1 + less1, less1
	}
	power = portable.Exp(t)
	if e.odd {
		power = math.Copysign(power, x)
	}
	return power, power - 1
}

// root undoes term, given the means of its two results.
func (e *exponent) root(power, less1, pivot float64) float64 {
	var t float64
	switch {
	case e.geometric:
		t, power = power, 1
	case e.p == 1:
		return pivot * power
	case e.p == 2:
		return pivot * math.Sqrt(power)
	case e.p == -1:
		return pivot / power
	case math.Abs(e.p) < 1 && power > 0.5:
		t = portable.Log1p(less1) / e.p
	default:
		t = portable.Log(math.Abs(power)) / e.p
	}
	if math.Abs(t) > 700 {
		t, pivot = t+portable.Log(pivot), 1
	}
	return math.Copysign(pivot*portable.Exp(t), power)
}

// logRatio is ln(a/b), even where a/b is out of range.
func logRatio(a, b float64) float64 {
	if r := a / b; 0x1p-1022 <= r && r <= math.MaxFloat64 {
		return portable.Log(r)
	}
	return portable.Log(a) - portable.Log(b)
}

// wholePower is xⁿ.
func wholePower(x float64, n uint) float64 {
	power := 1.0
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			power *= x
		}
		x *= x
	}
	return float64(power)
}

// wholeRoot undoes wholePower, for an x well within the range and n ≥ 2.
func wholeRoot(x float64, n uint) float64 {
	if n == 2 {
		return math.Sqrt(x)
	}
	// A step of Newton's method removes the error that a large logarithm leaves.
	root := math.Copysign(portable.Exp(portable.Log(math.Abs(x))/float64(n)), x)
	below := wholePower(root, n-1)
	return root + (x/below-root)/float64(n)
}
