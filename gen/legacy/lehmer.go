package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
)

func releasedLehmer() {
	defineSweep("ContraharmonicSums", "folds x into Weight, x² into Sum and x's bits into UnsignedMax.",
		lehmerSums(func(at spot) simd.Vec { return at.x }))

	defineSweep("LehmerSums", "is ContraharmonicSums with the weights x² for Scale = 3, and x³ for Scale = 4.",
		lehmerSums(func(at spot) simd.Vec {
			x := at.x
			return at.coefficient("Scale").Eq(x.Const(4)).Select(x, x.Const(1)).Mul(x.Mul(x))
		}))

	defineResult("WholeLehmer", "is Sum/Weight after LehmerSums. It is rare for a negative value or a sum out of range.", func(o outputs) simd.Vec {
		b, bits := o.b, o.plane("UnsignedMax").Load().As(simd.I32)
		x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
			sum, weight := plane("Sum"), plane("Weight")
			return rareIf(sum.Less(o.coefficient("Underflow")).Or(vmath.NotFinite(weight)), sum.Div(weight))
		})
		negative := bits.Xor(b.I32(math.MinInt32)).Greater(b.I32(0))
		return bits.NotEq(b.I32(0)).Keep(rareIf(negative.Or(vmath.NotFinite(x)), x))
	})

	defineSweep("ScaledLehmerSums", "folds e = (x/pivot)^Scale into Weight, and e·x into Sum.", sweep{
		folds: []fold{sum32("Sum"), sum32("Weight")},
		terms: func(at spot) []term {
			power, mantissa := ratioPower(at, at.x, vmath.Log2OfSubnormals)
			e := at.x.NotEq(at.x.Const(0)).Keep(power.Mul(mantissa))
			return []term{{e, at.x}, {x: e}}
		},
	})

	defineResult("ScaledLehmer", "is Sum/Weight, unless the pivot in Result is 0 or rare.", func(o outputs) simd.Vec {
		b, pivot := o.b, o.plane("Result").Load()
		// Far above a pivot that is the minimum, a weight too small for float32 still makes e·x count.
		stretched := o.lower().And(o.span().max.Mul(b.F32(0x1p-60)).Greater(pivot))
		return pivot.Greater(b.F32(0)).Select(rareIf(stretched, quotient(o)), pivot)
	})
}

func lehmerSums(weight func(at spot) simd.Vec) sweep {
	return sweep{
		folds: []fold{sum32("Sum"), sum32("Weight"), unsignedMax("UnsignedMax")}, light: true,
		terms: func(at spot) []term {
			e := weight(at)
			return []term{{e, at.x}, {x: e}, {x: at.x}}
		},
	}
}
