package main

import (
	"fmt"
	"math"
)

// expectation is the true value of one output, and the scale that the kernel's bound multiplies.
type expectation struct {
	want, scale float64
	exact       bool
	// distance, if set, replaces |got − want|/scale.
	distance func(got float64, all results) float64
}

// expectations has the layout of results.
type expectations [][]expectation

// unspecified accepts any value. The SIMD paths must still agree on it.
var unspecified = expectation{distance: func(float64, results) float64 { return 0 }}

// spoiled accepts NaN and either infinity.
var spoiled = expectation{want: nan, distance: func(got float64, _ results) float64 {
	if finite(got) {
		return inf
	}
	return 0
}}

func exactly(want float64) expectation { return expectation{want: want, exact: true} }

func near(want number, scale float64) expectation {
	return expectation{want: want.float(), scale: scale}
}

func relative(want number) expectation { return near(want, want.abs()) }

// floor is the absolute error that every bound allows.
const floor = 0x1p-126

// errorOf is the error of got[o][i] in units of the scale. It is never NaN.
func (e expectation) errorOf(got results, o, i int, bound float64) float64 {
	v := got[o][i]
	if math.IsInf(v, 0) && finite(e.want) && !e.exact {
		// Overflow is right beyond float32's range, and where cancellation makes the bound itself that wide.
		reach := math.Copysign(1, v) * e.want
		if reach > math.MaxFloat32 || e.scale > math.MaxFloat32 && reach+bound*e.scale > math.MaxFloat32 {
			return 0
		}
	}
	off := math.Abs(v-e.want) - floor
	switch {
	case e.distance != nil:
		off = e.distance(v, got)
	case sameFloat(v, e.want):
		return 0
	case e.exact || !finite(e.want) || !finite(v):
		return inf
	case off > 0:
		off /= e.scale
	}
	if math.IsNaN(off) {
		return inf
	}
	return max(0, off)
}

// check returns the largest error, or the first output that is beyond the bound.
func (want expectations) check(got results, bound float64) (worst float64, err error) {
	if len(got) != len(want) {
		return inf, fmt.Errorf("%d outputs, want %d", len(got), len(want))
	}
	for o := range want {
		if len(got[o]) != len(want[o]) {
			return inf, fmt.Errorf("output %d has %d values, want %d", o, len(got[o]), len(want[o]))
		}
		for i, e := range want[o] {
			off := e.errorOf(got, o, i, bound)
			if off > bound {
				return off, fmt.Errorf("output %d[%d] is %.9g, want %.9g: off by %.3g of the scale %.3g, bound %.3g",
					o, i, got[o][i], e.want, off, e.scale, bound)
			}
			worst = max(worst, off)
		}
	}
	return worst, nil
}

// withSecond adds the optional output, if the call asks for it.
func (p *problem) withSecond(first, second []expectation) expectations {
	if p.skipSecond {
		return expectations{first}
	}
	return expectations{first, second}
}
