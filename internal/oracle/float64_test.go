package oracle

import (
	"math"
	"slices"
	"testing"
)

// TestJudgesFloat64 takes cases that plain float64 gets wrong, and whose answers are known.
// The oracle must accept each answer, and nothing that is off by a part in 10⁹.
func TestJudgesFloat64(t *testing.T) {
	const huge, tiny = 0x1p1023, 0x1p-1000
	a := Arithmetic{Big: true, Float64: true}
	absorbed := append([]float64{1}, slices.Repeat([]float64{0x1p-54}, 1<<18)...)
	inverseMean, inverseVariance := a.InverseVarianceMean([]float64{tiny, 4 * tiny}, []float64{huge / 2, huge})
	for name, c := range map[string]struct {
		e    Expectation
		want float64
	}{
		"a sum that overflows on the way":   {a.WeightedSum([]float64{huge, huge, -huge}, nil), huge},
		"a sum of terms that are absorbed":  {a.WeightedSum(absorbed, nil), 1 + 0x1p-36},
		"products that overflow":            {a.WeightedMean([]float64{huge, huge / 4}, []float64{huge, huge / 2}), 0.75 * huge},
		"products that underflow":           {a.WeightedMean([]float64{tiny, 4 * tiny}, []float64{2 * tiny, tiny}), 2 * tiny},
		"weights that cancel":               {a.WeightedMean([]float64{0, 3, 0}, []float64{0x1p900, 1, -0x1p900}), 3},
		"ranks times the largest values":    {a.PositionMean([]float64{huge / 4, huge}), 0.75 * huge},
		"a running sum that overflows":      {a.CumulativeMean([]float64{huge, huge, huge / 4})[2], 0.75 * huge},
		"a mean 10¹² times the spread":      {a.Variance([]float64{1e12 + 1, 1e12 + 2, 1e12 + 4}, nil, 0), 14.0 / 9},
		"a variance that overflows":         {a.StdDev([]float64{huge, -huge}, nil, 0), huge},
		"a variance that underflows":        {a.StdDev([]float64{tiny, 3 * tiny}, []float64{tiny, tiny}, 0), tiny},
		"squares that overflow":             {a.PowerMean([]float64{huge / 8, 7 * (huge / 8)}, nil, 2), 5 * (huge / 8)},
		"cubes of both signs":               {a.PowerMean([]float64{6 * tiny, -5 * tiny, -4 * tiny}, nil, 3), math.Cbrt(9) * tiny},
		"a ratio that underflows":           {a.PowerMean([]float64{9 * tiny, 1 / tiny}, nil, 0), 3},
		"a ratio that underflows in Lehmer": {a.LehmerMean([]float64{9 * tiny, 1 / tiny}, 0.5), 3},
		"scores whose gap overflows":        {a.Softmax([]float64{-huge, huge}, huge)[0], 1 / (1 + math.E*math.E)},
		"a scale that overflows":            {a.LogSumExp([]float64{huge, huge}, 2, huge), (1 + math.Ln2) * huge},
		"a mean by the largest variances":   {inverseMean, 2 * tiny},
		"the variance of that mean":         {inverseVariance, huge / 3},
	} {
		if off := a.ErrorOf(c.e, c.want, nil, 0); !(off < 1e-15) {
			t.Errorf("%s: want %v, and the oracle has %v", name, c.want, c.e.Want)
		}
		// Among the smallest values the floor is the wider allowance.
		for _, wrong := range []float64{c.want*(1+1e-9) + 2*a.floor(), c.want*(1-1e-9) - 2*a.floor(), 0, inf, -inf, nan} {
			if bound := Modelled * Float64Share; a.ErrorOf(c.e, wrong, nil, bound) <= bound {
				t.Errorf("%s: the oracle accepts %v for %v", name, wrong, c.want)
			}
		}
	}
}

func TestASumBeyondFloat64IsInfinite(t *testing.T) {
	a := Arithmetic{Big: true, Float64: true}
	e := a.WeightedSum([]float64{math.MaxFloat64, 1e300}, nil)
	for got, right := range map[float64]bool{inf: true, -inf: false, math.MaxFloat64: false, nan: false} {
		if bound := Averaged * Float64Share; a.ErrorOf(e, got, nil, bound) <= bound != right {
			t.Errorf("accepting %v is %t, want %t", got, !right, right)
		}
	}
}
