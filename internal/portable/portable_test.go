package portable_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/testkit"
)

func TestFunctionsAgreeWithMathAndKeepTheirBits(t *testing.T) {
	for name, f := range map[string]struct {
		ours, theirs func(float64) float64
		digest       uint64
	}{
		"Exp":   {portable.Exp, math.Exp, 0x3597f39de748d734},
		"Expm1": {portable.Expm1, math.Expm1, 0xcc4f16b48dce4220},
		"Tanh":  {portable.Tanh, math.Tanh, 0x933abe5219272041},
		"Log":   {portable.Log, math.Log, 0x36ac160dd059cbce},
		"Log1p": {portable.Log1p, math.Log1p, 0xbedc38481cd8e37},
		"Sqrt":  {func(x float64) float64 { return portable.Pow(x, 0.5) }, math.Sqrt, 0xda9638177296b6eb},
		"Exp2":  {func(x float64) float64 { return portable.Pow(2, x) }, math.Exp2, 0xbc1263aa71ed8f13},
	} {
		inputs := []float64{0, 1, -1, 709, -708.5, -800, 1e-300, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
		random := rand.New(rand.NewPCG(1, 2))
		for range 20000 {
			inputs = append(inputs, math.Ldexp(float64(random.Int64()-1<<62), random.IntN(24)-76))
		}
		var digest uint64
		for _, x := range inputs {
			got, want := f.ours(x), f.theirs(x)
			if !testkit.Near(got, want, 0x1p-50*math.Abs(want)+1e-323) {
				t.Fatalf("%s(%v) is %v, want %v", name, x, got, want)
			}
			if !math.IsNaN(got) {
				digest = digest*1099511628211 + math.Float64bits(got)
			}
		}
		if digest != f.digest {
			t.Errorf("%s has the digest %#x, want %#x", name, digest, f.digest)
		}
	}
}

func TestLogOfSubnormal(t *testing.T) {
	testkit.AllNear(t, []float64{portable.Log(5e-324)}, []float64{-1074 * math.Ln2}, 0, 0x1p-52)
}
