package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that prepare the weights of the runs of a weighted sum.
var (
	SumWeights = define[loop.SumWeights]("SumWeights", "copies weights and adds them up.", sumWeights)
	SumScores  = define[loop.SumScores]("SumScores", "finds the top score, and the weight of each score beside it.", sumScores)
)

// eachSide calls body with each run, a walk along it, and where its weights go and come from.
func eachSide(b *simd.Builder, body func(run simd.Ptr, walk skeleton.RowWalk, weights, side simd.Ptr)) {
	eachRun(b, func(run, _ simd.Ptr) {
		weights := b.Pointer("Weights").Add(ofRun(run, "Slot").LoadInt())
		side := weights.Var()
		b.IfGiven("Side", func() { side.Set(b.Pointer("Side").Add(ofRun(run, "First").LoadInt())) })
		body(run, skeleton.NewRowWalk(b, ofRun(run, "Len").LoadInt(), simd.WideLanes, false), weights, side)
	})
}

func sumWeights(b *simd.Builder) {
	factor, offset := b.Field("Factor").Splat(), b.Field("Offset").Splat()
	eachSide(b, func(run simd.Ptr, walk skeleton.RowWalk, weights, side simd.Ptr) {
		totals, largest := walk.Sums(b.F64(0)), b.U32(0).Var()
		walk.Along(1, []simd.Ptr{weights, side}, func(p []simd.Ptr, step skeleton.Step, _ int) {
			for i, at := range step.Narrow {
				w := at.Part.Keep(at.Load(p[1]).MulAdd(factor, offset))
				at.Store(p[0], w)
				addWidened(totals[2*i:], w)
				largest.Set(largest.Max(w.Abs().As(simd.U32)))
			}
		})
		ofRun(run, "Total").StoreFirst(walk.Total(totals))
		ofRun(run, "Largest").StoreFirst(largest.ReduceLanes(b.Lanes(simd.U32), simd.Vec.Max).As(simd.F32))
	})
}

// addWidened adds the halves of x to the first two of sums.
func addWidened(sums []simd.Vec, x simd.Vec) {
	lo, hi := x.Widen()
	sums[0].Set(sums[0].Add(lo))
	sums[1].Set(sums[1].Add(hi))
}

func sumScores(b *simd.Builder) {
	eachSide(b, func(run simd.Ptr, walk skeleton.RowWalk, weights, scores simd.Ptr) {
		totals := walk.Sums(b.F64(0))
		top := topOfScores(b, walk, scores, func() { totals[0].Set(b.F64(math.NaN())) })
		ofRun(run, "Largest").StoreFirst(top)
		b.If(b.Arg("Factor").IsZero().Not(), func() {
			coefficient := func(name string) simd.Vec { return b.Field(name).Splat() }
			shrink, stretch, scale, rest, least := coefficient("Shrink"), coefficient("Stretch"), coefficient("Scale"), coefficient("ScaleRest"), coefficient("Least")
			shift, factor := top.Mul(shrink).Neg(), coefficient("Factor")
			floor := top.Greater(b.F32(math.MaxFloat32)).Select(top, coefficient("Floor"))
			walk.Along(1, []simd.Ptr{weights, scores}, func(p []simd.Ptr, step skeleton.Step, _ int) {
				for i, at := range step.Narrow {
					score := at.Load(p[1])
					gap := score.MulAdd(shrink, shift).Mul(stretch).Max(least)
					w := gap.Greater(least).Select(vmath.Exp2(gap, scale, [2]simd.Vec{gap, rest}).Mul(factor), b.U32(1<<31).As(simd.F32))
					w = at.Part.Keep(score.Eq(top).Select(factor, score.Greater(floor).Keep(w)))
					at.Store(p[0], w)
					addWidened(totals[2*i:], w)
				}
			})
			ofRun(run, "Total").StoreFirst(walk.Total(totals))
		})
	})
}

// topOfScores has the greatest of Top and the scores in every lane. If one of them is NaN it is that, and ifNaN runs.
func topOfScores(b *simd.Builder, walk skeleton.RowWalk, scores simd.Ptr, ifNaN func()) simd.Vec {
	before := b.Field("Top").Splat()
	top, nans := before.Var(), b.F32(0).Var()
	walk.Along(1, []simd.Ptr{scores}, func(p []simd.Ptr, step skeleton.Step, _ int) {
		for _, at := range step.Narrow {
			score := at.Part.Select(at.Load(p[0]), before)
			top.Set(top.Max(score))
			nans.Set(nans.Or(score.IsNaN().Keep(score)))
		}
	})
	top.Set(top.ReduceLanes(b.Lanes(simd.F32), simd.Vec.Max).Add(b.F32(0))) // adding 0 settles the sign of a zero
	b.Rarely(nans.IsNaN().Any(), func() {
		top.Set(b.F32(float32(math.NaN())))
		ifNaN()
	})
	return top
}
