package main

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Blend]("Blend", "sets Dst = Near + Share·(Far − Near).", blend)
	define[loop.BlendCompensated]("BlendCompensated", "moves Avg + Residual by Rate of the way to X.", blendCompensated)
	define[loop.Scale]("Scale", "sets Dst = Factor·X.", scale)
}

func blend(b *simd.Builder) {
	dst, near, far := cursor(b, "Dst"), cursor(b, "Near"), cursor(b, "Far")
	share := b.Field("Share").Splat()
	elementwiseGroups(b, b.Arg("N"), 4, []simd.Ptr{dst, near, far}, func(group []slot) {
		next := make([]simd.Vec, len(group))
		b.Interleave(len(group), func(i int) {
			x := group[i].load(near)
			next[i] = share.NegMulAdd(x.Sub(group[i].load(far)), x).Var() // this way round, −0 stays −0
		})
		b.Rarely(anySubnormal(next).Or(anyNotFinite(next)).Any(), func() {
			for i, at := range group {
				x, y := at.load(near), at.load(far)
				weighted := share.MulAdd(y, x.Const(1).Sub(share).Mul(x))
				next[i].Set(notFinite(next[i]).Select(weighted, flushedUnless(x.Eq(y), next[i])))
			}
		})
		for i, at := range group {
			at.store(dst, next[i])
		}
	})
}

func blendCompensated(b *simd.Builder) {
	avg, residual, target := cursor(b, "Avg"), cursor(b, "Residual"), cursor(b, "X")
	rate := b.Field("Rate").Splat()
	elementwiseGroups(b, b.Arg("N"), 2, []simd.Ptr{avg, residual, target}, func(group []slot) {
		next, lost := make([]simd.Vec, len(group)), make([]simd.Vec, len(group))
		b.Interleave(len(group), func(i int) {
			a, r := group[i].load(avg), group[i].load(residual)
			fall := rate.MulAdd(a.Sub(group[i].load(target)).Add(r), r.Neg())
			next[i] = a.Sub(fall).Var()
			lost[i] = a.Sub(next[i]).Sub(fall).Var()
		})
		b.Rarely(anySubnormal(append(next, lost...)).Or(anyNotFinite(lost)).Any(), func() {
			decay := b.Field("Decay").Splat()
			for i, at := range group {
				a, r, x := at.load(avg), at.load(residual), at.load(target)
				failed, frozen := notFinite(lost[i]), a.Eq(x).And(r.Eq(r.Const(0)))
				weighted := decay.MulAdd(a, rate.MulAdd(x, decay.Mul(r)))
				next[i].Set(flushedUnless(frozen, failed.Select(weighted, next[i])))
				lost[i].Set(failed.Or(subnormal(lost[i])).Select(r.Const(0), lost[i]))
			}
		})
		for i, at := range group {
			at.store(avg, next[i])
			at.store(residual, lost[i])
		}
	})
}

func scale(b *simd.Builder) {
	dst, x := cursor(b, "Dst"), cursor(b, "X")
	factor := b.Field("Factor").Splat()
	elementwise(b, b.Arg("N"), 4, []simd.Ptr{dst, x}, func(at slot) { at.store(dst, at.load(x).Mul(factor)) })
}

// flushedUnless is x with zero for its subnormals, except where spared holds.
func flushedUnless(spared simd.Cond, x simd.Vec) simd.Vec {
	return subnormal(x).AndNot(spared).Select(x.Const(0), x)
}

func subnormal(x simd.Vec) simd.Cond { return anySubnormal([]simd.Vec{x}) }

// anySubnormal holds in the lanes where one of xs is subnormal. Zero is not.
func anySubnormal(xs []simd.Vec) simd.Cond {
	// Doubling the bits drops the sign, and the offset wraps every magnitude but zero's round to the bottom of int32.
	const offset, firstNormal = math.MaxInt32, math.MinInt32 + 1<<24 - 1
	keys := make([]simd.Vec, len(xs))
	for i, x := range xs {
		bits := x.As(simd.I32)
		keys[i] = bits.Add(bits).Add(bits.Const(offset))
	}
	return pairwise(keys, simd.Vec.Min).Less(keys[0].Const(firstNormal))
}

func notFinite(x simd.Vec) simd.Cond { return x.Sub(x).IsNaN() }

// anyNotFinite holds in the lanes where one of xs is NaN or infinite, or their sum is.
func anyNotFinite(xs []simd.Vec) simd.Cond { return notFinite(pairwise(xs, simd.Vec.Add)) }

// pairwise combines xs as a balanced tree.
func pairwise(xs []simd.Vec, combine func(x, y simd.Vec) simd.Vec) simd.Vec {
	if len(xs) == 1 {
		return xs[0]
	}
	return combine(pairwise(xs[:len(xs)/2], combine), pairwise(xs[len(xs)/2:], combine))
}
