// Package draw makes the kinds of values and masks on which the fuzzer checks the kernels and bench/cliffs times them.
// A seed gives the same draws on every machine.
package draw

import (
	"math"
	"math/rand/v2"
)

// Random is the source of all draws.
type Random struct{ *rand.Rand }

// New starts from a seed.
func New(seed uint64) Random { return Random{rand.New(rand.NewPCG(seed, 0))} }

// OneIn is true once in n times.
func (r Random) OneIn(n int) bool { return r.IntN(n) == 0 }

// Uniform is a multiple of 2⁻²⁴ in [0, 1). Its products with small constants are exact, so fusing cannot change a draw.
func (r Random) Uniform() float64 { return float64(r.Float32()) }

// Magnitude is spread evenly over the binades from 2^lo to 2^hi.
func (r Random) Magnitude(lo, hi int) float64 {
	return math.Ldexp(1+float64(r.IntN(1<<23))/(1<<23), lo+r.IntN(hi-lo))
}

// AnyOf picks one of the options.
func AnyOf[E any](r Random, options ...E) E { return options[r.IntN(len(options))] }
