package main

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/gen/simd"
)

func init() {
	for p := 2; p <= 4; p++ {
		defineSweep(fmt.Sprint("LehmerSums", p), fmt.Sprintf("folds x^%d into Sum, x^%d into Weight and x's bits into UnsignedMax.", p, p-1), sweep{
			folds: []fold{sum32("Sum"), sum32("Weight"), unsignedMax("UnsignedMax")}, light: true,
			terms: func(*simd.Builder) func(spot) []term {
				return func(at spot) []term { return []term{wholePower(at.x, p), wholePower(at.x, p-1), {x: at.x}} }
			},
		})
	}

	defineResult("WholeLehmer", "is Sum/Weight after LehmerSums. It is rare for a negative value or a sum out of range.", func(o outputs) simd.Vec {
		b, bits := o.b, o.plane("UnsignedMax").Load().As(simd.I32)
		x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
			sum, weight := plane("Sum"), plane("Weight")
			return rareIf(sum.Less(o.coefficient("Underflow")).Or(notFinite(weight)), sum.Div(weight))
		})
		negative := bits.Xor(b.I32(math.MinInt32)).Greater(b.I32(0))
		return bits.NotEq(b.I32(0)).Keep(rareIf(negative.Or(notFinite(x)), x))
	})

	// Float64 has the range for one scale to serve both sums.
	defineSweep("ScaledLehmerSums", "folds e = (x/pivot)^Power into Weight, and e·x into Sum.", sweep{
		folds: []fold{sum64("Sum"), sum64("Weight")},
		terms: func(b *simd.Builder) func(spot) []term {
			power := b.Field("Power").Splat()
			return func(at spot) []term {
				e, x := powers64(at, at.x.Abs(), power, b.F64(0)), simd.Wide{at.x}.Widen()
				return []term{{e[0], x[0]}, {e[1], x[1]}, {x: e[0]}, {x: e[1]}}
			}
		},
	})

	defineResult("ScaledLehmer", "is Sum/Weight, unless the pivot in Result is 0 or rare.", func(o outputs) simd.Vec {
		pivot := o.plane("Result").Load()
		x := o.in64(func(plane func(string) simd.Vec) simd.Vec { return plane("Sum").Div(plane("Weight")) })
		return pivot.Greater(o.b.F32(0)).Select(x, pivot)
	})
}
