package main

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/fuzz/internal/approximation"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/oracle"
)

var exhaustive = flag.Bool("exhaustive", false, "sweep the approximations over every float32, not a sample")

// approximations are judged by relative error, beyond the floor. Each bound lies just above the error of the full sweep.
var approximations = []struct {
	name   string
	loop   func(isa.Path, *loop.Approximation)
	truth  func(float64) float64
	lo, hi float64
	bound  float64
}{
	{"Exp2", func(p isa.Path, a *loop.Approximation) { approximation.On(p).Exp2(a) }, math.Exp2, -inf, 127, 2e-7},
	{"Log2", func(p isa.Path, a *loop.Approximation) { approximation.On(p).Log2(a) }, func(x float64) float64 { return math.Log(x) * math.Log2E }, 0x1p-149, math.MaxFloat32, 5.5e-7},
	{"Tanh", func(p isa.Path, a *loop.Approximation) { approximation.On(p).Tanh(a) }, math.Tanh, -inf, inf, 2e-7},
}

func TestApproximations(t *testing.T) {
	paths := slices.DeleteFunc(isa.Supported(), func(p isa.Path) bool { return !p.SIMD() })
	if len(paths) == 0 {
		t.Skip("no SIMD path")
	}
	stride := uint64(16411) // a prime, so that the sample meets every pattern of low bits
	if *exhaustive {
		stride = 1
	}
	const chunk = 1 << 12
	x, got, other := make([]float32, chunk), make([]float32, chunk), make([]float32, chunk)
	for _, a := range approximations {
		t.Run(a.name, func(t *testing.T) {
			var worst float64
			var worstAt float32
			for bits := uint64(0); bits < 1<<32; {
				for x = x[:0]; len(x) < chunk && bits < 1<<32; bits += stride {
					if v := math.Float32frombits(uint32(bits)); a.lo <= float64(v) && float64(v) <= a.hi {
						x = append(x, v)
					}
				}
				a.loop(paths[0], &loop.Approximation{Dst: got[:len(x)], X: x})
				a.loop(paths[len(paths)-1], &loop.Approximation{Dst: other[:len(x)], X: x})
				for i, v := range x {
					if math.Float32bits(got[i]) != math.Float32bits(other[i]) {
						t.Fatalf("the paths give %v and %v at %v", got[i], other[i], v)
					}
					want := a.truth(float64(v))
					if off := math.Abs(float64(got[i])-want) - oracle.Floor; !(off <= worst*math.Abs(want)) {
						if worst, worstAt = off/math.Abs(want), v; !(worst <= a.bound) {
							t.Fatalf("got %v at %v, want %v within %g of it", got[i], v, want, a.bound)
						}
					}
				}
			}
			t.Logf("largest relative error %.3g, at %v", worst, worstAt)
		})
	}
}
