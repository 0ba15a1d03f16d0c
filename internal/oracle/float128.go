package oracle

import (
	"math"
	"math/bits"
)

// float128 is a finite number with 128 bits of mantissa, and an exponent that no formula overflows.
// It does what a big.Float of that precision does, without allocating, so that calls of any size can be checked with it.
// Results are cut off rather than rounded, which makes the last few bits unreliable.
type float128 struct {
	hi, lo   uint64 // the fraction 0.hi lo, whose first bit is set unless the number is 0
	exp      int32
	negative bool
}

func toFloat128(f float64) float128 {
	fraction, exp := math.Frexp(math.Abs(f))
	return float128{hi: uint64(int64(fraction*(1<<53))) << 11, exp: int32(exp), negative: math.Signbit(f)}
}

// float rounds to float64, which may overflow or underflow.
func (a float128) float() float64 {
	f := math.Ldexp(float64(a.hi|min(a.lo, 1)), int(a.exp)-64)
	if a.negative {
		return -f
	}
	return f
}

// scaled is a·2ⁿ.
func (a float128) scaled(n int32) float128 {
	a.exp += n
	return a
}

func (a float128) negated() float128 {
	a.negative = !a.negative
	return a
}

// normalised moves the first set bit to the front.
func (a float128) normalised() float128 {
	if a.hi == 0 {
		a.hi, a.lo, a.exp = a.lo, 0, a.exp-64
	}
	if a.hi == 0 {
		return float128{negative: a.negative}
	}
	n := uint(bits.LeadingZeros64(a.hi))
	return float128{a.hi<<n | a.lo>>(64-n), a.lo << n, a.exp - int32(n), a.negative}
}

func (a float128) add(b float128) float128 {
	switch {
	case b.hi == 0:
		a.negative = a.negative && (a.hi != 0 || b.negative)
		return a
	case a.hi == 0:
		return b
	case a.exp < b.exp || a.exp == b.exp && (a.hi < b.hi || a.hi == b.hi && a.lo < b.lo):
		a, b = b, a
	}
	// Now a is the larger in magnitude, and b is shifted to line up with it.
	shift := uint(a.exp - b.exp)
	if shift >= 64 {
		b.hi, b.lo, shift = 0, b.hi, shift-64
	}
	b.hi, b.lo = b.hi>>shift, b.lo>>shift|b.hi<<(64-shift)
	if a.negative != b.negative {
		lo, borrow := bits.Sub64(a.lo, b.lo, 0)
		hi := a.hi - b.hi - borrow
		return float128{hi, lo, a.exp, a.negative && hi|lo != 0}.normalised()
	}
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, carry := bits.Add64(a.hi, b.hi, carry)
	if carry != 0 {
		return float128{1<<63 | hi>>1, hi<<63 | lo>>1, a.exp + 1, a.negative}
	}
	return float128{hi, lo, a.exp, a.negative}
}

func (a float128) mul(b float128) float128 {
	hi, lo := bits.Mul64(a.hi, b.hi)
	left, leftRest := bits.Mul64(a.hi, b.lo)
	right, rightRest := bits.Mul64(a.lo, b.hi)
	rest, carry := bits.Add64(leftRest, rightRest, 0)
	lo, first := bits.Add64(lo, left, carry)
	lo, second := bits.Add64(lo, right, 0)
	if hi += first + second; hi>>63 == 0 {
		return float128{hi<<1 | lo>>63, lo<<1 | rest>>63, a.exp + b.exp - 1, a.negative != b.negative}
	}
	return float128{hi, lo, a.exp + b.exp, a.negative != b.negative}
}

// div is long division with two digits of about 64 bits. b is not 0.
func (a float128) div(b float128) float128 {
	digit := func(a float128) float128 {
		q, _ := bits.Div64(a.hi>>1, a.hi<<63|a.lo>>1, b.hi)
		return float128{hi: q, exp: a.exp - b.exp + 1, negative: a.negative != b.negative}.normalised()
	}
	first := digit(a)
	return first.add(digit(a.add(first.mul(b).negated())))
}

// sqrt improves float64's root by Newton's method. a is above 0.
func (a float128) sqrt() float128 {
	half := a.exp / 2
	root := toFloat128(math.Sqrt(a.scaled(-2 * half).float())).scaled(half)
	for range 2 {
		root = root.add(a.div(root)).scaled(-1)
	}
	return root
}
