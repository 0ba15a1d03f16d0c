package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// These loops give the gradients of a weighted mean and of a softmax pooling.
var (
	WeightShares   = define[loop.WeightShares]("WeightShares", "widens Weights to Shares, and adds them up.", weightShares)
	ScoreShares    = define[loop.ScoreShares]("ScoreShares", "sets Shares to 2^(Scale·(score − Top)), and adds them up.", scoreShares)
	RowDots        = define[loop.RowDots]("RowDots", "adds x·V to Dots for each row x, in float64.", rowDots)
	CentreDots     = define[loop.CentreDots]("CentreDots", "subtracts Origin from Dots, and adds them up by their Shares.", centreDots)
	ShareGradients = define[loop.ShareGradients]("ShareGradients", "sets Dst to Factor·(dot − Origin).", shareGradients)
	Outer          = define[loop.Outer]("Outer", "sets each row of Dst to Factor·share·V, or to zeros if its share is 0.", outer)
)

// sumLanes is the number of float64 partial sums along positions or channels: one register of the widest target.
const sumLanes = 8

func weightShares(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), sumLanes, false)
	sums, gross := w.Sums(b.F64(0)), w.Sums(b.F64(0))
	w.Along(1, []simd.Ptr{b.Pointer("Shares"), b.Pointer("Weights")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		for i, s := range at.F64 {
			weight := at.Widened(p[1], i)
			s.Store(p[0], weight)
			sums[i].Set(sums[i].Add(weight))
			gross[i].Set(gross[i].Add(weight.Abs()))
		}
	})
	b.Field("Sum").StoreFirst(w.Total(sums))
	b.Field("Gross").StoreFirst(w.Total(gross))
}

// scoreShare is 0 only for a score of −Inf, or for one that +Inf beats. So a share that underflows hides no NaN.
func scoreShare(score, top, scale simd.Vec) simd.Vec {
	const leastExponent = -800 // leaves room for a product with any dot
	gap := score.NotEq(top).Keep(score.Sub(top))
	power, excess := vmath.Exp2Parts(gap.Mul(scale).Max(gap.Const(leastExponent)))
	return gap.NotEq(gap.Const(math.Inf(-1))).Keep(power.MulAdd(excess, power))
}

// shareGradient is the gradient by a weight, or else that times its share, which is the gradient by a score.
func shareGradient(byWeight, share simd.Vec, ofWeights simd.Cond) simd.Vec {
	share = ofWeights.Select(share.Const(1), share)
	return nonzero(share).Keep(byWeight.Mul(share))
}

// timesShares returns the function that multiplies float32 by two halves of scaled shares, and gives 0 where a share is 0.
func timesShares(shares, scaled [2]simd.Vec) func(v simd.Vec) simd.Vec {
	// No significant weight is −0, so that can mark a share of 0 through the narrowing.
	b := shares[0].Builder()
	marked := func(i int) simd.Vec {
		return nonzero(shares[i]).Select(significant(scaled[i]), b.F64(math.Copysign(0, -1)))
	}
	weight := simd.Narrow(marked(0), marked(1))
	kept := weight.As(simd.I32).Greater(b.I32(math.MinInt32))
	return func(v simd.Vec) simd.Vec { return kept.Keep(v.Mul(weight)) }
}

func scoreShares(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), sumLanes, false)
	sums, top, scale := w.Sums(b.F64(0)), b.Field("Top").Splat(), b.Field("Scale").Splat()
	w.Along(1, []simd.Ptr{b.Pointer("Shares"), b.Pointer("Scores")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		for i, s := range at.F64 {
			share := s.Part.Keep(scoreShare(at.Widened(p[1], i), top, scale))
			s.Store(p[0], share)
			sums[i].Set(sums[i].Add(share))
		}
	})
	b.Field("Sum").StoreFirst(w.Total(sums))
}

// rowDots takes four rows at a time, which share the loads of V. Rows of one value go side by side instead.
func rowDots(b *simd.Builder) {
	b.If(b.Arg("Stride").Eq(b.Int(1)), func() {
		v, _ := b.Pointer("V").Splat().Widen()
		w := skeleton.NewRowWalk(b, b.Arg("Rows"), b.Lanes(simd.F64), false)
		w.Along(1, []simd.Ptr{b.Pointer("Dots"), b.Pointer("X")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
			at.F64[0].Store(p[0], at.Widened(p[1], 0).MulAdd(v, at.F64[0].Load(p[0])))
		})
		b.Return()
	})
	x, dots, stride, left := b.Cursor("X"), b.Cursor("Dots"), b.Arg("Stride"), b.Arg("Rows").Var()
	w := skeleton.NewRowWalk(b, b.Arg("Dim"), sumLanes, false)
	for _, count := range []int{4, 1} {
		b.While(left.AtLeast(count), func() {
			rows, sums := make([]simd.Ptr, count), make([][]simd.Vec, count)
			for r := range rows {
				rows[r], sums[r] = x.Var(), w.Sums(b.F64(0))
				x.Advance(stride)
			}
			ahead := x.Var()
			w.Along(1, append(rows, b.Pointer("V")), func(p []simd.Ptr, at skeleton.Step, _ int) {
				for i := range at.F64 {
					v := at.Widened(p[count], i)
					for r, sum := range sums {
						sum[i].Set(at.Widened(p[r], i).MulAdd(v, sum[i]))
					}
				}
				skeleton.Prefetch(ahead, count*sumLanes)
				ahead.Step(count * sumLanes)
			})
			for r, sum := range sums {
				dots.At(r).StoreFirst(w.Total(sum).Add(dots.At(r).Splat()))
			}
			dots.Step(count)
			left.Step(-count)
		})
	}
}

func centreDots(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), sumLanes, false)
	sums, origin := w.Sums(b.F64(0)), b.Field("Origin").Splat()
	w.Along(1, []simd.Ptr{b.Pointer("Dots"), b.Pointer("Shares")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		for i, s := range at.F64 {
			dot, share := s.Load(p[0]).Sub(origin), s.Load(p[1])
			s.Store(p[0], dot)
			sums[i].Set(nonzero(share).Keep(dot).MulAdd(share, sums[i]))
		}
	})
	b.Field("Sum").StoreFirst(w.Total(sums))
}

func shareGradients(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), b.Lanes(simd.F32), false)
	origin, factor := b.Field("Origin").Splat(), b.Field("Factor").Splat()
	ofWeights := b.Arg("OfScores").Splat(simd.I64).Eq(b.I64(0))
	w.Along(1, []simd.Ptr{b.Pointer("Dst"), b.Pointer("Dots"), b.Pointer("Shares")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		half := func(s skeleton.Slot) simd.Vec {
			return shareGradient(s.Load(p[1]).Sub(origin).Mul(factor), s.Load(p[2]), ofWeights)
		}
		at.F32[0].Store(p[0], simd.Narrow(half(at.F64[0]), half(at.F64[1])))
	})
}

func outer(b *simd.Builder) {
	factor := b.Field("Factor").Splat()
	times := func(lo, hi simd.Vec) func(v simd.Vec) simd.Vec {
		return timesShares([2]simd.Vec{lo, hi}, [2]simd.Vec{lo.Mul(factor), hi.Mul(factor)})
	}
	b.If(b.Arg("Stride").Eq(b.Int(1)), func() {
		w, v := skeleton.NewRowWalk(b, b.Arg("Rows"), b.Lanes(simd.F32), false), b.Pointer("V").Splat()
		w.Along(1, []simd.Ptr{b.Pointer("Dst"), b.Pointer("Shares")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
			at.F32[0].Store(p[0], times(at.F64[0].Load(p[1]), at.F64[1].Load(p[1]))(v))
		})
		b.Return()
	})
	dst, shares, rows, dim := b.Cursor("Dst"), b.Cursor("Shares"), b.Arg("Rows").Var(), b.Arg("Dim")
	// Narrow rows are stored as whole Vecs, for as long as later rows will overwrite the excess.
	if lanes := b.Lanes(simd.F32); !skeleton.PartsAreFree(b) {
		b.If(dim.Less(b.Int(lanes)), func() {
			b.If(b.Arg("Stride").Eq(dim), func() {
				v := b.Part(simd.F32, dim, 0).Load(b.Pointer("V"))
				b.While(rows.AtLeast(lanes), func() {
					share := shares.Splat()
					dst.Store(times(share, share)(v))
					dst.Advance(dim)
					shares.Step(1)
					rows.Step(-1)
				})
			})
		})
	}
	w := skeleton.NewRowWalk(b, dim, b.Lanes(simd.F32), false)
	b.Repeat(rows, func() {
		share := shares.Splat()
		weighted := times(share, share)
		w.Along(4, []simd.Ptr{dst, b.Pointer("V")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
			const ahead = 512 // without a prefetch, the stores wait for few lines at once
			s := at.F32[0]
			if s.Offset%loop.LineFloats == 0 {
				p[0].At(s.Offset + ahead).Prefetch()
			}
			s.Store(p[0], weighted(s.Load(p[1])))
		})
		dst.Advance(b.Arg("Stride"))
		shares.Step(1)
	})
}
