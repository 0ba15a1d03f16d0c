package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

var (
	Blend            = define[loop.Blend]("Blend", "sets Dst = Near + Share·(Far − Near).", blend)
	BlendTensors     = define[loop.BlendTensors]("BlendTensors", "is Blend of each of several tensors.", blendTensors)
	BlendCompensated = define[loop.BlendCompensated]("BlendCompensated", "moves Avg + Residual by Rate of the way to X.", blendCompensated)
)

func blend(b *simd.Builder) {
	blendSlices(b, b.Arg("N"), b.Field("Share").Splat(), b.Cursor("Dst"), b.Cursor("Near"), b.Cursor("Far"))
}

func blendTensors(b *simd.Builder) {
	const headerWords = 3 // of a slice: its address, length and capacity
	data := func(header simd.Ptr) simd.Ptr { return header.LoadInt().Ptr(simd.F32).Var() }
	dst, near, far := b.Cursor("Dst"), b.Cursor("Near"), b.Cursor("Far")
	share, left := b.Field("Share").Splat(), b.Len("Dst").Var()
	b.While(left.AtLeast(1), func() {
		left.Step(-1)
		// The hardware cannot guess where a later tensor lies.
		later := left.Min(b.Int(2)).Times(headerWords)
		blendSlices(b, dst.At(1).LoadInt(), share, data(dst), data(near), data(far), data(near.Add(later)), data(far.Add(later)))
		for _, header := range []simd.Ptr{dst, near, far} {
			header.Step(headerWords)
		}
	})
}

// blendSlices blends n elements, and prefetches about as many from each of the upcoming cursors.
func blendSlices(b *simd.Builder, n simd.Int, share simd.Vec, dst, near, far simd.Ptr, upcoming ...simd.Ptr) {
	skeleton.ElementwiseGroups(b, n, min(4*b.Parts(simd.F32), 8), append(upcoming, dst, near, far), func(group []skeleton.Slot) {
		for _, p := range upcoming {
			skeleton.Prefetch(p, len(group)*b.Lanes(simd.F32))
		}
		next := make([]simd.Vec, len(group))
		b.Interleave(len(group), func(i int) {
			x := group[i].Load(near)
			next[i] = share.NegMulAdd(x.Sub(group[i].Load(far)), x).Var() // this way round, −0 stays −0
		})
		// Where the difference is not finite, weighting each end keeps an infinity, and cannot overflow.
		b.Rarely(vmath.AnySubnormal(next).Or(vmath.AnyNotFinite(next)).Any(), func() {
			for i, at := range group {
				x, y := at.Load(near), at.Load(far)
				weighted := share.MulAdd(y, x.Const(1).Sub(share).Mul(x))
				next[i].Set(vmath.NotFinite(next[i]).Select(weighted, vmath.FlushedUnless(x.Eq(y), next[i])))
			}
		})
		for i, at := range group {
			at.Store(dst, next[i])
		}
	})
}

// blendCompensated subtracts the whole move, residual included, from the average. What that rounds away is the next residual.
func blendCompensated(b *simd.Builder) {
	avg, residual, target := b.Cursor("Avg"), b.Cursor("Residual"), b.Cursor("X")
	rate := b.Field("Rate").Splat()
	skeleton.ElementwiseGroups(b, b.Arg("N"), 4, []simd.Ptr{avg, residual, target}, func(group []skeleton.Slot) {
		next, lost := make([]simd.Vec, len(group)), make([]simd.Vec, len(group))
		b.Interleave(len(group), func(i int) {
			a, r := group[i].Load(avg), group[i].Load(residual)
			fall := rate.MulAdd(a.Sub(group[i].Load(target)).Add(r), r.Neg())
			next[i] = a.Sub(fall).Var()
			lost[i] = a.Sub(next[i]).Sub(fall).Var()
		})
		b.Rarely(vmath.AnySubnormal(append(next, lost...)).Or(vmath.AnyNotFinite(lost)).Any(), func() {
			decay := b.Field("Decay").Splat()
			for i, at := range group {
				a, r, x := at.Load(avg), at.Load(residual), at.Load(target)
				failed, frozen := vmath.NotFinite(lost[i]), a.Eq(x).And(r.Eq(r.Const(0)))
				weighted := decay.MulAdd(a, rate.MulAdd(x, decay.Mul(r)))
				next[i].Set(vmath.FlushedUnless(frozen, failed.Select(weighted, next[i])))
				lost[i].Set(failed.Or(vmath.Subnormal(lost[i])).Select(r.Const(0), lost[i]))
			}
		})
		for i, at := range group {
			at.Store(avg, next[i])
			at.Store(residual, lost[i])
		}
	})
}
