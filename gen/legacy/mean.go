package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

func releasedMean() {
	sum := sweep{
		folds: []fold{sum32("Sum")}, light: true, totals: true,
		terms: func(at spot) []term { return []term{at.weighted(at.x, simd.Vec{})} },
	}
	defineSweep("Sum", "folds w·x into Sum.", sum)
	defineRow("RowSum", "is Sum for a lone row.", sum)

	positionSum := sweep{
		folds: []fold{sum32("Sum")}, light: true, neverWeighs: true, firstPosition: 1,
		terms: func(at spot) []term { return []term{{at.x, at.position}} },
	}
	defineSweep("PositionSum", "folds x times its position, counted from 1, into Sum.", positionSum)
	defineRow("RowPositionSum", "is PositionSum for a lone row.", positionSum)

	register[loop.OldBlock]("BlockMean", "is Sum and Quotient in one, for items of a single block.", blockMean)

	defineResult("Quotient", "is Sum/Weight, and 0 where Weight is.", quotient)

	register[loop.Sweep]("ItemQuotient", "is Quotient by the Total of each item, with one division for all its channels.", itemQuotient)

	defineResult("Rounded", "is Sum. It is rare if that has overflowed.", func(o outputs) simd.Vec {
		x := o.narrowed("Sum")
		return rareIf(vmath.NotFinite(x), x)
	})
}

// blockMean divides in float32. For a sum that is a float32, that rounds just as float64 and then float32 does.
func blockMean(b *simd.Builder) {
	dst, x, dim, divisor := b.Cursor("Dst"), b.Cursor("X"), b.Arg("Dim"), b.Field("Divisor").Splat()
	b.Repeat(b.Arg("Count"), func() {
		out, top := dst.Var(), x.Var()
		skeleton.ElementwiseGroups(b, dim, 4, []simd.Ptr{out, top}, func(group []skeleton.Slot) {
			sums, row := make([]simd.Vec, len(group)), top.Var()
			for i := range sums {
				sums[i] = b.F32(0).Var()
			}
			b.Repeat(b.Arg("Len"), func() {
				for i, at := range group {
					sums[i].Set(sums[i].Add(at.Load(row)))
				}
				row.Advance(dim)
			})
			b.Rarely(vmath.AnyNotFinite(sums).Any(), func() {
				b.Field("Rare").StoreInt(b.Int(1))
				b.Return()
			})
			for i, at := range group {
				at.Store(out, sums[i].Div(divisor))
			}
		})
		dst.Advance(dim)
		x.Advance(dim.Mul(b.Arg("Len")))
	})
}

// quotient is rare if a sum has overflowed, or if what its terms lost to underflow could show.
func quotient(o outputs) simd.Vec {
	x := o.in64(func(plane func(string) simd.Vec) simd.Vec { return plane("Sum").Div(plane("Weight")) })
	weight := o.narrowed("Weight")
	// Each term loses up to 2⁻¹⁵⁰. That is harmless beside a sum of Len·2⁻¹²⁶, or under a weight of Len·2⁻²³.
	underflowed := x.Abs().MulAdd(x.Const(0x1p103), x.Const(1)).Mul(weight.Abs()).Less(o.coefficient("Lightest"))
	x = x.MulAdd(weight.Sub(weight), x) // NaN unless both are finite
	return weight.NotEq(x.Const(0)).Keep(rareIf(underflowed, x))
}

// itemQuotient multiplies by the reciprocal, and then by the remainder, which rounds as a division does.
// It may set Rare for what lies past the last output.
func itemQuotient(b *simd.Builder) {
	total, first, channels := b.Field("Total").Var(), b.Int(0).Var(), b.Arg("Channels")
	seen := b.F32(0).Var() // turns NaN beside a rare output
	b.Repeat(b.Arg("Items"), func() {
		weight := total.Splat()
		reciprocal, narrow := weight.Const(1).Div(weight), simd.Narrow(weight, weight)
		weighs := narrow.NotEq(b.F32(0))
		// This is the test of quotient, solved for x. An infinite weight fails it too.
		least := b.Field("Lightest").Splat().Div(narrow.Abs()).Sub(b.F32(1)).MulAdd(b.F32(0x1p-103), narrow.Sub(narrow))
		o, end := outputs{b, first.Var()}, first.Add(channels)
		b.DoWhile(func() {
			x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
				sum := plane("Sum")
				rough := sum.Mul(reciprocal)
				return rough.NegMulAdd(weight, sum).MulAdd(reciprocal, rough)
			})
			x = weighs.Keep(x.Abs().GreaterEq(least).Select(x.MulAdd(b.F32(0), x), b.F32(float32(math.NaN()))))
			o.plane("Result").Store(x)
			seen.Set(seen.Or(x.Sub(x)))
			o.index.Step(b.Lanes(simd.F32))
		}, o.index.Less(end))
		first.Set(end)
		total.Step(1)
	})
	b.Field("Rare").StoreInt(b.Int(0))
	b.Rarely(seen.IsNaN().Any(), func() { b.Field("Rare").StoreInt(b.Int(1)) })
}
