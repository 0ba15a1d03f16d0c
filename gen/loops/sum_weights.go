package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that prepare the weights of one run of a weighted sum.
var (
	SumWeights = define[loop.SumWeights]("SumWeights", "copies weights and adds them up.", sumWeights)
	SumScores  = define[loop.SumScores]("SumScores", "finds the top score, and the weight of each score beside it.", sumScores)
)

func sumWeights(b *simd.Builder) {
	factor, offset := b.Field("Factor").Splat(), b.Field("Offset").Splat()
	walk := skeleton.NewRowWalk(b, b.Arg("Len"), simd.WideLanes, false)
	totals, magnitudes := walk.Sums(b.F64(0)), walk.Sums(b.F64(0))
	walk.Along(1, []simd.Ptr{b.Pointer("Dst"), b.Pointer("Weights")}, func(p []simd.Ptr, step skeleton.Step, _ int) {
		for i, at := range step.Narrow {
			w := at.Part.Keep(at.Load(p[1]).MulAdd(factor, offset))
			at.Store(p[0], w)
			addWidened(totals[2*i:], w)
			addWidened(magnitudes[2*i:], w.Abs())
		}
	})
	b.Field("Total").StoreFirst(walk.Total(totals))
	b.Field("Magnitude").StoreFirst(walk.Total(magnitudes))
}

// addWidened adds the halves of x to the first two of sums.
func addWidened(sums []simd.Vec, x simd.Vec) {
	lo, hi := x.Widen()
	sums[0].Set(sums[0].Add(lo))
	sums[1].Set(sums[1].Add(hi))
}

func sumScores(b *simd.Builder) {
	walk := skeleton.NewRowWalk(b, b.Arg("Len"), simd.WideLanes, false)
	top := topOfScores(b, walk)
	b.Field("Top").StoreFirst(top)
	b.If(b.IsNil("Dst"), b.Return)

	temperature := b.Pointer("Temperature")
	coefficient := func(name string) simd.Vec { return simd.FieldOf[loop.SumTemperature](temperature, name).Splat() }
	shrink, stretch, scale, rest, least := coefficient("Shrink"), coefficient("Stretch"), coefficient("Scale"), coefficient("ScaleRest"), coefficient("Least")
	shift, factor := top.Mul(shrink).Neg(), b.Field("Factor").Splat()
	floor := top.Greater(b.F32(math.MaxFloat32)).Select(top, coefficient("Floor"))
	totals := walk.Sums(b.F64(0))
	walk.Along(1, []simd.Ptr{b.Pointer("Dst"), b.Pointer("Scores")}, func(p []simd.Ptr, step skeleton.Step, _ int) {
		for i, at := range step.Narrow {
			score := at.Load(p[1])
			gap := score.MulAdd(shrink, shift).Mul(stretch).Max(least)
			w := gap.Greater(least).Select(vmath.Exp2(gap, scale, [2]simd.Vec{gap, rest}).Mul(factor), b.U32(1<<31).As(simd.F32))
			w = at.Part.Keep(score.Eq(top).Select(factor, score.Greater(floor).Keep(w)))
			at.Store(p[0], w)
			addWidened(totals[2*i:], w)
		}
	})
	b.Field("Total").StoreFirst(walk.Total(totals))
}

// topOfScores has the greatest of Top and the scores in every lane, or NaN if one of them is.
func topOfScores(b *simd.Builder, walk skeleton.RowWalk) simd.Vec {
	before := b.Field("Top").Splat()
	tops, nans := walk.Sums(before), before.IsNaN().Keep(before).Var()
	walk.Along(1, []simd.Ptr{b.Pointer("Scores")}, func(p []simd.Ptr, step skeleton.Step, _ int) {
		for i, at := range step.Narrow {
			score := at.Part.Select(at.Load(p[0]), before)
			tops[i].Set(tops[i].Max(score))
			nans.Set(nans.Or(score.IsNaN().Keep(score)))
		}
	})
	top := simd.Wide(tops).Reduce(simd.Vec.Max).Add(b.F32(0)).Var() // adding 0 settles the sign of a zero
	b.Rarely(nans.IsNaN().Any(), func() { top.Set(b.F32(float32(math.NaN()))) })
	return top
}
