package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that prepare the weights of some runs.
var (
	HighestScore   = define[loop.HighestScore]("HighestScore", "raises Top to the largest of Scores that is not NaN.", highestScore)
	CopyWeights    = define[loop.CopyWeights]("CopyWeights", "copies weights and adds them up.", copyWeights)
	SoftmaxWeights = define[loop.SoftmaxWeights]("SoftmaxWeights", "turns scores into weights and adds those up.", softmaxWeights)
)

// A weighedRun is a run whose weights are being made from values.
type weighedRun struct {
	run, weights, values simd.Ptr
	walk                 skeleton.RowWalk
}

func eachWeighedRun(b *simd.Builder, body func(r weighedRun)) {
	eachRun(b, func(run simd.Ptr) {
		weights := b.Pointer("Weights").Add(ofRun(run, "Slot").LoadInt())
		values := weights.Var()
		b.IfGiven("Values", func() { values.Set(b.Pointer("Values").Add(ofRun(run, "First").LoadInt())) })
		body(weighedRun{run, weights, values, skeleton.NewRowWalk(b, ofRun(run, "Len").LoadInt(), simd.WideLanes, false)})
	})
}

// fill stores the weight of each value, and their total in float64. weigh is told which register of a Wide it has.
func (r weighedRun) fill(b *simd.Builder, weigh func(register int, value simd.Vec) simd.Vec) (total simd.Vec) {
	totals := r.walk.Sums(b.F64(0))
	r.walk.Along(1, []simd.Ptr{r.weights, r.values}, func(p []simd.Ptr, step skeleton.Step, _ int) {
		for i, at := range step.F32 {
			weight := at.Part.Keep(weigh(i, at.Load(p[1])))
			at.Store(p[0], weight)
			lo, hi := weight.Widen()
			totals[2*i].Set(totals[2*i].Add(lo))
			totals[2*i+1].Set(totals[2*i+1].Add(hi))
		}
	})
	total = r.walk.Total(totals)
	ofRun(r.run, "Total").StoreFirst(total)
	return total
}

func copyWeights(b *simd.Builder) {
	offset := b.Field("Offset").Splat()
	eachWeighedRun(b, func(r weighedRun) {
		gross := r.walk.Sums(b.F32(0))
		r.fill(b, func(i int, weight simd.Vec) simd.Vec {
			gross[i].Set(gross[i].Add(weight.Abs()))
			return weight.Add(offset)
		})
		ofRun(r.run, "Gross").StoreFirst(r.walk.Total(gross))
	})
}

// softmaxWeights works out the exponents in float64, where no temperature makes them overflow.
// A weight under 2⁻⁶⁰ becomes −0: it is far below any bound, and its products could be subnormal, which is slow.
func softmaxWeights(b *simd.Builder) {
	const leastExponent = -60
	rate, before := b.Field("Rate").Splat(), b.Field("Top").Splat()
	eachWeighedRun(b, func(r weighedRun) {
		top := before.Var() // the targets may disagree on it beside a NaN, but then the total is NaN on all of them
		r.walk.Along(1, []simd.Ptr{r.values}, func(p []simd.Ptr, step skeleton.Step, _ int) {
			for _, at := range step.F32 {
				top.Set(top.Max(at.Part.Select(at.Load(p[0]), before)))
			}
		})
		top.Set(top.ReduceLanes(b.Lanes(simd.F32), simd.Vec.Max))
		wideTop, _ := top.Widen()
		floor := top.Greater(b.F32(math.MaxFloat32)).Select(top, b.Field("Floor").Splat())
		total := r.fill(b, func(_ int, score simd.Vec) simd.Vec {
			lo, hi := score.Widen()
			exponent := simd.Narrow(lo.Sub(wideTop).Mul(rate), hi.Sub(wideTop).Mul(rate))
			weight := vmath.Exp2(exponent.Max(b.F32(leastExponent)), b.F32(1))
			weight = exponent.Less(b.F32(leastExponent)).Select(b.U32(1<<31).As(simd.F32), weight)
			return score.Eq(top).Select(b.F32(1), score.LessEq(floor).Not().Keep(weight))
		})
		ofRun(r.run, "Gross").StoreFirst(simd.Narrow(total, total))
	})
}

func highestScore(b *simd.Builder) {
	scores, top := b.Cursor("Scores"), b.Field("Top").Splat().Var()
	skeleton.Elementwise(b, b.Arg("N"), 1, []simd.Ptr{scores}, func(at skeleton.Slot) {
		score := at.Load(scores)
		top.Set(at.Part.And(score.Greater(top)).Select(score, top))
	})
	b.Field("Top").StoreFirst(top.ReduceLanes(b.Lanes(simd.F32), simd.Vec.Max))
}
