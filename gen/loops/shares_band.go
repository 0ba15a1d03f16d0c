package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// BandBackward is all of the other loops on shares at once, for short items of one channel that each have a lane.
var BandBackward = define[loop.BandBackward]("BandBackward", "replaces X and Weights by their gradients.", bandBackward)

func bandBackward(b *simd.Builder) {
	const band = loop.TransposeBlock
	half := b.Lanes(simd.F64)
	eachLaneGroup(b, 2*half, func(at func(string) simd.Ptr) {
		// down visits so many rows at a time. The pointers are those of the first.
		down := func(unroll int, body func(x, weights, shares simd.Ptr)) {
			cursors := []simd.Ptr{at("X").Var(), at("Weights").Var(), at("Shares").Var()}
			inSteps(b, b.Arg("Rows"), unroll, func() {
				body(cursors[0], cursors[1], cursors[2])
				for _, p := range cursors {
					p.Step(unroll * band)
				}
			})
		}
		zeros := func() []simd.Vec { return []simd.Vec{b.F64(0).Var(), b.F64(0).Var()} }
		addProduct := func(sum, share, x simd.Vec) { sum.Set(nonzero(share).Keep(x).MulAdd(share, sum)) }
		sums, totals := zeros(), zeros()
		add := func(i int, share simd.Vec, x simd.Ptr) {
			addProduct(sums[i], share, x.At(i*half).LoadWidened())
			totals[i].Set(totals[i].Add(share))
		}

		b.IfElse(b.Arg("OfScores").IsZero(), func() {
			gross := zeros()
			down(1, func(x, weights, shares simd.Ptr) {
				for i, sum := range gross {
					weight := weights.At(i * half).LoadWidened()
					shares.At(i * half).Store(weight)
					sum.Set(sum.Add(weight.Abs()))
					add(i, weight, x)
				}
			})
			at("Gross").Store(gross[0])
			at("Gross").At(half).Store(gross[1])
		}, func() {
			top, scale := b.F32(-math.MaxFloat32).Var(), b.Field("Coldness").Splat().Mul(b.F64(math.Log2E))
			down(1, func(_, scores, _ simd.Ptr) { top.Set(scores.Load().Greater(top).Select(scores.Load(), top)) })
			tops := simd.Wide{top}.Widen()
			down(2, func(_, scores, shares simd.Ptr) {
				b.Interleave(4, func(i int) {
					offset := i/2*band + i%2*half
					shares.At(offset).Store(scoreShare(scores.At(offset).LoadWidened(), tops[i%2], scale))
				})
			})
			down(1, func(x, _, shares simd.Ptr) {
				for i := range sums {
					add(i, shares.At(i*half).Load(), x)
				}
			})
		})

		// The rest is what the mean has lost to rounding, which is all there is to a share near 1.
		means, rests := []simd.Vec{sums[0].Div(totals[0]), sums[1].Div(totals[1])}, zeros()
		down(1, func(x, _, shares simd.Ptr) {
			for i, rest := range rests {
				addProduct(rest, shares.At(i*half).Load(), x.At(i*half).LoadWidened().Sub(means[i]))
			}
		})
		dy, ofWeights := at("Dy").Load(), b.Arg("OfScores").Splat(simd.I64).Eq(b.I64(0))
		inverses, factors := make([]simd.Vec, 2), simd.Wide{dy}.Widen()
		for i, total := range totals {
			at("Totals").At(i * half).Store(total)
			inverses[i], rests[i] = b.F64(1).Div(total), rests[i].Div(total)
			factors[i] = factors[i].Mul(b.Field("Coldness").Splat()).Mul(inverses[i])
		}
		down(1, func(x, weights, shares simd.Ptr) {
			var share, scaled, gradients [2]simd.Vec
			for i := range 2 {
				share[i] = shares.At(i * half).Load()
				scaled[i] = share[i].Mul(inverses[i])
				gradients[i] = shareGradient(x.At(i*half).LoadWidened().Sub(means[i]).Sub(rests[i]).Mul(factors[i]), share[i], ofWeights)
			}
			weights.Store(simd.Narrow(gradients[0], gradients[1]))
			x.Store(timesShares(share, scaled)(dy))
		})
	})
}
