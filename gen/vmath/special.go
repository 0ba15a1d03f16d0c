package vmath

import "github.com/wavg/wavg/gen/simd"

// These find and replace the special values: subnormals, infinities and NaN.

// FlushedUnless is x with zero for its subnormals, except where spared holds.
func FlushedUnless(spared simd.Cond, x simd.Vec) simd.Vec {
	return Subnormal(x).AndNot(spared).Select(x.Const(0), x)
}

// Flushed is x with zero for its subnormals, in which a decay would stall.
func Flushed(x simd.Vec) simd.Vec {
	leastNormal := 0x1p-126
	if x.Kind() == simd.F64 {
		leastNormal = 0x1p-1022
	}
	return x.Abs().Less(x.Const(leastNormal)).Select(x.Const(0), x)
}

// Subnormal holds in the lanes where x is. Zero is not.
func Subnormal(x simd.Vec) simd.Cond { return AnySubnormal([]simd.Vec{x}) }

// AnySubnormal holds in the lanes where one of xs is subnormal. Zero is not.
func AnySubnormal(xs []simd.Vec) simd.Cond {
	if xs[0].Kind() == simd.F64 {
		return anySubnormal64(xs)
	}
	// Times −2, the bits lose their sign, zero stays at the bottom of uint32 and the subnormals go to the top.
	const keyOfLeastNormal = 1<<32 - 1<<24
	b := xs[0].Builder()
	minusTwo := b.I32(-2).As(simd.U32).Var()
	key := func(x simd.Vec) simd.Vec {
		bits := x.As(simd.U32)
		if b.Name == "NEON" { // where multiplying integers is slow
			return b.U32(0).Sub(bits.Add(bits))
		}
		return bits.Mul(minusTwo)
	}
	top := key(xs[0])
	for _, x := range xs[1:] {
		top = top.Max(key(x))
	}
	signed := top.Xor(b.U32(1 << 31)).As(simd.I32)
	return signed.Greater(b.I32(keyOfLeastNormal - 1<<31))
}

// anySubnormal64 compares the number just below each size. Below zero, the bits wrap round to a NaN.
func anySubnormal64(xs []simd.Vec) simd.Cond {
	x := xs[0]
	below := x.Abs().As(simd.I64).Sub(x.Builder().I64(1)).As(simd.F64)
	subnormal := below.Less(x.Const(0x1p-1022 - 0x1p-1074))
	if len(xs) > 1 {
		return subnormal.Or(anySubnormal64(xs[1:]))
	}
	return subnormal
}

// NotFinite holds in the lanes where x is NaN or infinite.
func NotFinite(x simd.Vec) simd.Cond { return x.Sub(x).IsNaN() }

// AnyNotFinite holds in the lanes where one of xs is NaN or infinite. It may also hold where they are huge.
func AnyNotFinite(xs []simd.Vec) simd.Cond {
	all := xs[0]
	for xs = xs[1:]; len(xs) >= 2; xs = xs[2:] {
		all = xs[0].MulAdd(xs[1], all) // takes in two at once
	}
	if len(xs) == 1 {
		all = all.Add(xs[0])
	}
	return NotFinite(all)
}

// ImmoderateTest returns a test, at two operations for each of xs, whose constants stay in registers. It holds in the lanes
// where one of them is NaN or outside the middle half of the exponents, 2⁻⁶³ to 2⁶⁵ in float32, as zeros and infinities are.
func ImmoderateTest(like simd.Vec) func(xs []simd.Vec) simd.Cond {
	// The top two bits of such an exponent are equal, so adding 1 to the lower of them clears the upper.
	integer, lowerBit := simd.I32, like.Const(0x1p-63)
	if like.Kind() == simd.F64 {
		integer, lowerBit = simd.I64, like.Const(0x1p-511)
	}
	lowerBit, upperBit := lowerBit.As(integer).Var(), like.Const(2).Var()
	return func(xs []simd.Vec) simd.Cond {
		return upperBit.And(allSums(xs, lowerBit)).NotEq(upperBit)
	}
}

// allSums is the bits that are set in each of xs plus an integer. It halves xs, so that few operations wait for each other.
func allSums(xs []simd.Vec, addend simd.Vec) simd.Vec {
	if half := len(xs) / 2; half > 0 {
		return allSums(xs[:half], addend).And(allSums(xs[half:], addend))
	}
	return xs[0].As(addend.Kind()).Add(addend)
}
