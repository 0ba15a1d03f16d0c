// Package draw makes the kinds of values and masks on which the fuzzer checks the kernels.
// A seed gives the same draws on every machine.
package draw

import (
	"math"
	"math/rand/v2"
)

// Random is the source of all draws.
type Random struct {
	*rand.Rand
	Precision Precision // of the values and magnitudes
}

// New starts from a seed, and draws for float32.
func New(seed uint64) Random { return Random{Rand: rand.New(rand.NewPCG(seed, 0))} }

// OneIn is true once in n times.
func (r Random) OneIn(n int) bool { return r.IntN(n) == 0 }

// Uniform lies in [0, 1), and has as many bits as the precision.
// Multiply it only by powers of two before adding to it, or a compiler that fuses the two would change the draw.
func (r Random) Uniform() float64 {
	if r.Precision == Float64 {
		return r.Float64()
	}
	return float64(r.Float32())
}

// Magnitude is spread evenly over the binades from 2^lo to 2^hi.
func (r Random) Magnitude(lo, hi int) float64 {
	steps := uint64(1) << r.Precision.limits().fractionBits
	return math.Ldexp(1+float64(r.Uint64N(steps))/float64(steps), lo+r.IntN(hi-lo))
}

// AnyOf picks one of the options.
func AnyOf[E any](r Random, options ...E) E { return options[r.IntN(len(options))] }
