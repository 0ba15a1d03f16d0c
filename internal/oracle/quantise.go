package oracle

import "math"

// Quantised is the bound of ToInt8: on a scale, relative to itself, and on how far x/scale was beyond half a step from its int8, in units of 127.
const Quantised = 1e-7

// Int8Scale is that of a block. It is good to half of its last bit, or to one bit where 127 times it would overflow.
func Int8Scale(block []float64) Expectation {
	largest := 0.0
	for _, x := range block {
		if !finite(x) {
			return Exactly(nan)
		}
		largest = max(largest, math.Abs(x))
	}
	if largest == 0 {
		return Exactly(0)
	}
	return Expectation{Want: largest / 127, Scale: largest / 127}
}

// Int8 is what x becomes, given the scale that the call has made for its block, which is in its second output.
func Int8(x float64, block int) Expectation {
	return Expectation{distance: func(got float64, all [][]float64) float64 {
		want := max(-127, min(x/all[1][block], 127))
		if !(all[1][block] > 0) {
			want = 0
		}
		if isTie := math.Abs(want-math.Trunc(want)) == 0.5; isTie || want == math.Trunc(want) {
			return math.Abs(got - math.RoundToEven(want))
		}
		return (math.Abs(got-want) - 0.5) / 127
	}}
}
