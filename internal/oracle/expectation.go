package oracle

import "math"

// Expectation is the true value of one output, and the scale that the kernel's bound multiplies.
// The zero Expectation accepts 0 of either sign.
type Expectation struct {
	Want, Scale float64

	exact bool
	// distance, if set, replaces |got − Want|/Scale. It may look at the call's other outputs.
	distance func(got float64, all [][]float64) float64
}

// The bounds that the documentation states, in units of the scale.
const (
	Averaged = 2e-6
	Stepped  = 3e-7
	Modelled = 1e-5
)

// Float64Share is how much of each bound is left in float64.
const Float64Share = 1e-6

// Floor is the absolute error that every bound allows in float32.
const Floor = 0x1p-126

func (a Arithmetic) floor() float64 {
	if a.Float64 {
		return 0x1p-1022
	}
	return Floor
}

// Unspecified accepts any value.
var Unspecified = Expectation{distance: func(float64, [][]float64) float64 { return 0 }}

// spoiled accepts NaN and either infinity.
var spoiled = Expectation{Want: nan, distance: func(got float64, _ [][]float64) float64 {
	if finite(got) {
		return inf
	}
	return 0
}}

// orSpoiled accepts NaN and either infinity as well.
func (a Arithmetic) orSpoiled(e Expectation) Expectation {
	return Expectation{Want: e.Want, Scale: e.Scale, distance: func(got float64, all [][]float64) float64 {
		if !finite(got) {
			return 0
		}
		return a.ErrorOf(e, got, all, 0)
	}}
}

// Exactly accepts the bits of want, or any NaN for a NaN.
func Exactly(want float64) Expectation { return Expectation{Want: want, exact: true} }

func near(want number, scale float64) Expectation {
	return Expectation{Want: want.float(), Scale: scale}
}

// onScale is near for a scale that may be beyond float64's range. Only then can the wanted value be too.
func onScale(want, scale number) Expectation {
	e := near(want, scale.abs())
	if want.finite() && scale.finite() && !finite(e.Scale) {
		e.distance = func(got float64, _ [][]float64) float64 {
			if got == e.Want {
				return 0
			}
			// An infinity is as far off as the least number that rounds to it.
			return rough(max(-math.MaxFloat64, min(got, math.MaxFloat64))).sub(want).div(scale).abs()
		}
	}
	return e
}

func relative(want number) Expectation { return onScale(want, want) }

// ErrorOf is the error of got, one of all the outputs of a call, in units of the scale. It is never NaN.
func (a Arithmetic) ErrorOf(e Expectation, got float64, all [][]float64, bound float64) float64 {
	if !a.Float64 && math.IsInf(got, 0) && finite(e.Want) && !e.exact {
		// Overflow is right beyond float32's range, and where cancellation makes the bound itself that wide.
		reach := math.Copysign(1, got) * e.Want
		if reach > math.MaxFloat32 || e.Scale > math.MaxFloat32 && reach+bound*e.Scale > math.MaxFloat32 {
			return 0
		}
	}
	off := math.Abs(got-e.Want) - a.floor()
	switch {
	case e.distance != nil:
		off = e.distance(got, all)
	case math.Float64bits(got) == math.Float64bits(e.Want) || math.IsNaN(got) && math.IsNaN(e.Want):
		return 0
	case e.exact || !finite(e.Want) || !finite(got):
		return inf
	case off > 0:
		off /= e.Scale
	}
	if math.IsNaN(off) {
		return inf
	}
	return max(0, off)
}
