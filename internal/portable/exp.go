// Package portable has elementary functions that give the same bits on every architecture, within two ulps of the truth.
//
// Those of package math do not: some are assembly, and the compiler fuses the products and sums of the others
// where the CPU allows. Here every product is converted explicitly, which forbids that.
package portable

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// ln2Hi has 32 significant bits, so its product with any exponent is exact.
const (
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = math.Ln2 - ln2Hi
)

// rounder, added to a small number, leaves the nearest integer in the low bits of the sum.
const rounder = 0x1.8p52

// mulAdd is a·b + c, rounded twice.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// expParts writes exp(x + tail) as 2ᵏ·(1 + f), for |x| < 2¹⁰ and a tail far below 1.
func expParts(x, tail float64) (k int, f float64) {
	n := mulAdd(x, math.Log2E, rounder) - rounder
	hi, lo := mulAdd(n, -ln2Hi, x), mulAdd(n, -ln2Lo, tail)
	r := hi + lo
	r2 := float64(r * r)
	r4 := float64(r2 * r2)
	// Taylor's series from r² to r¹³, in three chains that run side by side.
	a := mulAdd(mulAdd(r, 1./120, 1./24), r2, mulAdd(r, 1./6, 1./2))
	b := mulAdd(mulAdd(r, 1./362880, 1./40320), r2, mulAdd(r, 1./5040, 1./720))
	c := mulAdd(mulAdd(r, 1./6227020800, 1./479001600), r2, mulAdd(r, 1./39916800, 1./3628800))
	return int(n), hi + mulAdd(mulAdd(mulAdd(c, r4, b), r4, a), r2, lo)
}

// rootsOfTwo holds 2^(j/128).
var rootsOfTwo = func() (roots [128]float64) {
	for j := range roots {
		roots[j] = exp(float64(float64(j)*(ln2Hi/128)), float64(float64(j)*(ln2Lo/128)))
	}
	return roots
}()

// Exp is eˣ.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 690) {
		return exp(x, 0)
	}
	rounded := mulAdd(x, 128*math.Log2E, rounder)
	n, steps := rounded-rounder, math.Float64bits(rounded)
	r := mulAdd(n, -ln2Lo/128, mulAdd(n, -ln2Hi/128, x))
	r2 := float64(r * r)
	root := math.Float64frombits(math.Float64bits(rootsOfTwo[steps%128]) + steps/128<<52)
	return mulAdd(root, mulAdd(mulAdd(mulAdd(r, 1./120, 1./24), r2, mulAdd(r, 1./6, 1./2)), r2, r), root)
}

// exp is exp(x + tail) over the whole range, without a table.
func exp(x, tail float64) float64 {
	switch {
	case math.Abs(x) < 708:
		k, f := expParts(x, tail)
		return float64((1 + f) * arith.PowerOfTwo(k))
	case x < -746:
		return 0
	case x > 710:
		return math.Inf(1)
	case math.IsNaN(x):
		return x
	}
	k, f := expParts(x, tail)
	return float64((1 + f) * arith.PowerOfTwo(k/2) * arith.PowerOfTwo(k-k/2))
}

// Expm1 is eˣ − 1, accurate near 0 too.
func Expm1(x float64) float64 {
	if x == 0 {
		return x
	}
	if !(math.Abs(x) < 40) {
		return Exp(x) - 1
	}
	k, f := expParts(x, 0)
	return mulAdd(f, arith.PowerOfTwo(k), arith.PowerOfTwo(k)-1)
}

// Tanh is the hyperbolic tangent, within three ulps.
func Tanh(x float64) float64 {
	twice := float64(2 * math.Abs(x))
	if twice > 1.1 {
		return math.Copysign(1-2/(Exp(twice)+1), x)
	}
	e := Expm1(twice)
	return math.Copysign(e/(e+2), x)
}
