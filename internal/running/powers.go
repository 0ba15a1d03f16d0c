package running

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/view"
)

// A Power is the power mean of one output, before its root is taken.
type Power struct {
	Pivot  float64 // the value with the largest power, so that no term exceeds 1; NaN if the result is
	Mean   float64 // Σw·(x/Pivot)ᵖ/Σw
	Excess float64 // Mean − 1, kept apart because that difference is lost when p is near 0
}

// An Exponent is p, and what follows from its value.
type Exponent struct {
	P          float64 // at least leastExponent in size
	whole, odd bool    // of a p that is at least 1
}

// leastExponent gives the geometric mean to every digit, and its products with logarithms do not underflow.
const leastExponent = 1e-200

// NewExponent takes any p but NaN.
func NewExponent(p float64) Exponent {
	if p == 0 {
		return Exponent{P: -leastExponent} // below 0, so that a zero decides the mean
	}
	whole := p >= 1 && p == math.Floor(p)
	return Exponent{math.Copysign(max(math.Abs(p), leastExponent), p), whole, whole && p < 1<<53 && int64(p)&1 == 1}
}

// IsOdd reports whether powers keep the sign of their base.
func (e Exponent) IsOdd() bool { return e.odd }

// Of is the Power of one value.
func (e Exponent) Of(x float64) Power {
	switch {
	case e.odd || math.IsInf(e.P, 0):
		return Power{Pivot: x, Mean: 1}
	case x < 0 && !e.whole:
		return Power{Pivot: math.NaN()}
	}
	return Power{Pivot: math.Abs(x), Mean: 1}
}

// Pivot is the Power of whichever of two values has the larger power, or NaN if together they have no mean.
func (e Exponent) Pivot(x, y float64) Power {
	a, b := e.Of(x), e.Of(y)
	switch {
	case math.IsInf(e.P, 1):
		return e.Of(max(x, y))
	case math.IsInf(e.P, -1):
		return e.Of(min(x, y))
	case math.IsNaN(a.Pivot) || math.IsNaN(b.Pivot) || math.IsInf(a.Pivot, 0) && b.Pivot == -a.Pivot:
		return Power{Pivot: math.NaN()}
	case math.Abs(b.Pivot) > math.Abs(a.Pivot) == (e.P > 0):
		return b
	}
	return a
}

// Merge brings two partials to the pivot with the larger power, and mixes them.
func (e Exponent) Merge(a, b Power, shares Shares) Power {
	switch {
	case math.IsNaN(shares.Own):
		return Power{Pivot: math.NaN()}
	case shares.Own == 0:
		return b
	}
	both := e.Pivot(a.Pivot, b.Pivot)
	if math.IsNaN(both.Pivot) || math.IsInf(e.P, 0) {
		return both
	}
	a, b = e.about(both.Pivot, a), e.about(both.Pivot, b)
	return Power{both.Pivot, shares.mix(a.Mean, b.Mean), shares.mix(a.Excess, b.Excess)}
}

// about is a, measured from a pivot whose power is no smaller than its own.
func (e Exponent) about(pivot float64, a Power) Power {
	if a.Pivot == pivot {
		return a
	}
	factor, excess := e.ofRatio(a.Pivot, pivot)
	return Power{pivot, float64(a.Mean * factor), float64(a.Excess*factor) + excess}
}

// ofRatio is (x/pivot)ᵖ, and that less 1.
func (e Exponent) ofRatio(x, pivot float64) (power, excess float64) {
	log := float64(e.P * portable.LogRatio(math.Abs(x), math.Abs(pivot)))
	switch {
	case x < 0 != (pivot < 0):
		power = -portable.Exp(log)
	case log > -math.Ln2:
		excess = portable.Expm1(log)
		return 1 + excess, excess
	default:
		power = portable.Exp(log)
	}
	return power, power - 1
}

// Root is the power mean.
func (e Exponent) Root(a Power) float64 {
	var log float64
	switch {
	case a.Pivot == 0 || !arith.IsFinite(a.Pivot) || a.Excess == 0:
		return a.Pivot
	case e.P == 1:
		return a.Pivot * a.Mean
	case e.P == 2:
		return a.Pivot * math.Sqrt(a.Mean)
	case e.P == -1:
		return a.Pivot / a.Mean
	case a.Mean < 0.5:
		log = portable.Log(math.Abs(a.Mean))
	default:
		log = portable.Log1p(a.Excess)
	}
	half := portable.Exp(log / e.P / 2) // the whole ratio to the pivot can be out of range
	return a.Pivot * half * math.Copysign(half, a.Mean)
}

// Powers is the state of a PowerAccumulator. It has Σw for each item, which is NaN once a weight has been negative or not finite.
type Powers struct{ State[float64, Power] }

// AddPowers merges each kept position of b into s, in plain Go.
func AddPowers[F view.Float](s *Powers, b *view.Batch[F], weights []F) {
	if b.Dim == 0 {
		return
	}
	var room room[F]
	e := NewExponent(s.Parameter)
	for item := range s.Items {
		outputs := s.Of(item)
		for position := range kept(b, item) {
			w := CheckedWeight(weights, position)
			if w == 0 {
				continue
			}
			shares := SharesOf(s.Items[item], w)
			s.Items[item] += w
			for first := 0; first < b.Dim; first += len(room) {
				for c, x := range room.channels(b, position, first) {
					outputs[first+c] = e.Merge(outputs[first+c], e.Of(float64(x)), shares)
				}
			}
		}
	}
}

// Merge adds the positions of other to s.
func (s *Powers) Merge(fn check.Func, other *Powers) error {
	if err := s.sameParameter(fn, "PowerAccumulator", "p", &other.State); err != nil {
		return err
	}
	e := NewExponent(s.Parameter)
	return s.merge(fn, &other.State, func(item int, weight float64, outputs []Power) {
		if weight == 0 {
			return
		}
		shares, own := SharesOf(s.Items[item], weight), s.Of(item)
		s.Items[item] += weight
		for c, power := range outputs {
			own[c] = e.Merge(own[c], power, shares)
		}
	})
}

// PowerMeans finishes s into dst.
func PowerMeans[F view.Float](fn check.Func, dst []F, s *Powers) []F {
	dst = results(fn, dst, &s.State, "Count×Dim", len(s.Outputs), 0)
	e := NewExponent(s.Parameter)
	for i, power := range s.Outputs {
		dst[i] = rounded[F](e.Root(power))
	}
	return dst
}
