package legacy

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

func releasedPowerRoot() {
	defineWholeRoot("SquareRoot", simd.Vec.Sqrt)
	defineWholeRoot("CubeRoot", func(x simd.Vec) simd.Vec { return cubeRoot(x.Abs()).Or(x.Sign()) })
	defineWholeRoot("FourthRoot", func(x simd.Vec) simd.Vec { return x.Sqrt().Sqrt() })
}

// defineWholeRoot defines what Root is for a whole power, in float32. It is rare where Root is, and if the mean is beyond float32.
func defineWholeRoot(name string, root func(simd.Vec) simd.Vec) {
	defineResult(name, "is that root of Sum/Weight, and 0 where Bits has seen only zeros.", func(o outputs) simd.Vec {
		mean := o.in64(func(plane func(string) simd.Vec) simd.Vec {
			return rareIf(plane("Sum").Abs().Less(o.coefficient("Underflow")), plane("Sum").Div(plane("Weight")))
		})
		x := rareIf(vmath.NotFinite(mean).Or(mean.Abs().Less(mean.Const(loop.FaintestMean))), root(mean))
		seen := o.plane("Bits").Load().Shl(1).NotEq(o.b.U32(0))
		return rareIf(vmath.NotFinite(o.narrowed("Weight")), seen.Keep(x))
	})
}

// cubeRoot takes a positive normal x. Dividing its bits by −3 guesses x^(−⅓) within 4%, and Newton's method does the rest.
func cubeRoot(x simd.Vec) simd.Vec {
	bits, third := x.As(simd.U32), x.Const(1.0/3)
	inverse := bits.Const(0x54a21d2a).Sub(bits.Shr(16).Mul(bits.Const(1 << 16 / 3))).As(simd.F32)
	for range 2 {
		miss := x.Mul(inverse).NegMulAdd(inverse.Mul(inverse), x.Const(1))
		inverse = inverse.Mul(third).MulAdd(miss, inverse)
	}
	square := inverse.Mul(inverse)
	root := x.Mul(square)
	return root.Mul(root).NegMulAdd(root, x).MulAdd(square.Mul(third), root)
}
