package portable

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// logParts writes a positive finite x as 2ᵏ·(1 + f), with 1 + f between √½ and √2.
func logParts(x float64) (k, f float64) {
	if x < 0x1p-1022 {
		x, k = x*0x1p54, -54
	}
	const sqrtHalf = 0x3fe6a09e667f3bcd
	bits := math.Float64bits(x)
	e := int64(bits-sqrtHalf) >> 52
	return k + float64(e), math.Float64frombits(bits-uint64(e)<<52) - 1
}

// atanhTail is (2·atanh(s) − 2s − ⅔s³)/s⁵ at z = s², for |s| < 0.172.
func atanhTail(z float64) float64 {
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	a := mulAdd(mulAdd(z, 2./11, 2./9), z2, mulAdd(z, 2./7, 2./5))
	b := mulAdd(mulAdd(z, 2./19, 2./17), z2, mulAdd(z, 2./15, 2./13))
	return mulAdd(mulAdd(mulAdd(z, 2./23, 2./21), z4, b), z4, a)
}

// knots holds the inverse and the logarithm of 1 + j/128, for j from −64 to 63, at j modulo 128.
var knots = func() (knots [128]struct{ inverse, log, logLo float64 }) {
	for j := -64; j < 64; j++ {
		knot, c := &knots[j&127], float64(128+j)/128
		knot.inverse = 1 / c
		knot.log, knot.logLo = wideLog(c)
	}
	return knots
}()

// Log is the natural logarithm.
func Log(x float64) float64 { return log(x, 0) }

// log is ln(x) + tail, for a tail far below 1.
func log(x, tail float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x) // infinite or NaN
	}
	k, f := logParts(x)
	rounded := f + rounder/128
	knot := &knots[math.Float64bits(rounded)%128]
	r := float64((f - (rounded - rounder/128)) * knot.inverse)
	r2 := float64(r * r)
	series := mulAdd(mulAdd(mulAdd(r, 1./7, -1./6), r2, mulAdd(r, 1./5, -1./4)), r2, mulAdd(r, 1./3, -1./2))
	return mulAdd(k, ln2Hi, knot.log) + (r + mulAdd(series, r2, mulAdd(k, ln2Lo, knot.logLo+tail)))
}

// Log1p is ln(1 + x), accurate near 0 too.
func Log1p(x float64) float64 {
	if math.Abs(x) < 0x1p-53 {
		return x
	}
	u := 1 + x
	return log(u, (x-(u-1))/u)
}

// Pow is xʸ for x ≥ 0, and NaN for a negative x. As in package math, x⁰ and 1ʸ are always 1.
func Pow(x, y float64) float64 {
	if y == 0 || x == 1 {
		return 1
	}
	if y == 1 && x >= 0 {
		return x
	}
	if rough := float64(y * Log(x)); !(math.Abs(rough) < 750) {
		return Exp(rough)
	}
	hi, lo := wideLog(x)
	product, rest := twoProduct(y, hi)
	return exp(product, mulAdd(y, lo, rest))
}

// wideLog is ln(x) to about 64 bits, as hi + lo.
func wideLog(x float64) (hi, lo float64) {
	k, f := logParts(x)
	d, dLo := arith.TwoSum(2, f)
	s := f / d
	sLo := mulAdd(-s, dLo, math.FMA(-s, d, f)) / d
	z, zLo := twoProduct(s, s)
	cube, cubeLo := twoProduct(z, s)
	third := cube / 1.5
	thirdLo := (math.FMA(third, -1.5, cube) + mulAdd(zLo, s, cubeLo)) / 1.5

	hi, lo1 := arith.TwoSum(s+s, third)
	hi, lo2 := arith.TwoSum(float64(k*ln2Hi), hi)
	lo = mulAdd(sLo, 2/(1-z), thirdLo+lo1+lo2)
	return arith.TwoSum(hi, mulAdd(cube*z, atanhTail(z), mulAdd(k, ln2Lo, lo)))
}

// twoProduct is a·b, and what rounding took from it.
func twoProduct(a, b float64) (product, rest float64) {
	product = float64(a * b)
	return product, math.FMA(a, b, -product)
}

// LogRatio is ln(a/b), even where a/b is out of range.
func LogRatio(a, b float64) float64 {
	if r := a / b; 0x1p-1022 <= r && r <= math.MaxFloat64 {
		return Log(r)
	}
	return Log(a) - Log(b)
}
