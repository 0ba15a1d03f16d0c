package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

var (
	Blend            = define[loop.Blend]("Blend", "sets Dst = Near + Share·(Far − Near).", blend)
	Blend64          = define[loop.Blend64]("Blend64", "is Blend in float64.", blend)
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
	step := func(at skeleton.Slot, near, far simd.Ptr) simd.Vec {
		x := at.Load(near)
		return share.NegMulAdd(x.Sub(at.Load(far)), x) // this way round, −0 stays −0
	}
	steps := func(group []skeleton.Slot) []simd.Vec {
		for _, p := range upcoming {
			skeleton.Prefetch(p, len(group)*b.Lanes(simd.F32))
		}
		next := make([]simd.Vec, len(group))
		b.Interleave(len(group), func(i int) { next[i] = step(group[i], near, far).Var() })
		return next
	}
	store := func(group []skeleton.Slot, next []simd.Vec) {
		for i, at := range group {
			at.Store(dst, next[i])
		}
	}
	unroll, cursors := min(4*b.Vecs(simd.F32), 8), append(upcoming, dst, near, far)
	// Moderate results need only the cheaper test. From the first that is not, such as a zero, the rest get the full one.
	immoderate := vmath.ImmoderateTest(share)
	left := skeleton.GroupsUntil(share.Kind(), b, n, unroll, cursors, func(group []skeleton.Slot) (simd.Test, func()) {
		next := steps(group)
		return immoderate(next).Any(), func() { store(group, next) }
	})
	skeleton.GroupsOf(share.Kind(), b, left, unroll, cursors, func(group []skeleton.Slot) {
		next := steps(group)
		// Where the difference is not finite, weighting each end keeps an infinity, and cannot overflow.
		b.Rarely(vmath.AnySubnormal(next).Or(vmath.AnyNotFinite(next)).Any(), func() {
			eachSlot(b, group, []simd.Ptr{dst, near, far}, func(at skeleton.Slot, p []simd.Ptr) {
				x, y, stepped := at.Load(p[1]), at.Load(p[2]), step(at, p[1], p[2])
				weighted := share.MulAdd(y, x.Const(1).Sub(share).Mul(x))
				at.Store(p[0], vmath.NotFinite(stepped).Select(weighted, vmath.FlushedUnless(x.Eq(y), stepped)))
			})
			for i, at := range group {
				next[i].Set(at.Load(dst))
			}
		})
		store(group, next)
	})
}

// eachSlot covers a group one slot at a time, in a loop that keeps rare code short. body gets a pointer into each slice.
func eachSlot(b *simd.Builder, group []skeleton.Slot, slices []simd.Ptr, body func(at skeleton.Slot, p []simd.Ptr)) {
	if len(group) == 1 {
		body(group[0], slices)
		return
	}
	lanes, offset := group[1].Offset, b.Int(0).Var()
	b.DoWhile(func() {
		var moved []simd.Ptr
		for _, p := range slices {
			moved = append(moved, p.Add(offset))
		}
		body(group[0], moved)
		offset.Step(lanes)
	}, offset.Less(b.Int(len(group)*lanes)))
}

// blendCompensated subtracts the whole move, residual included, from the average. What that rounds away is the next residual.
func blendCompensated(b *simd.Builder) {
	avg, residual, target := b.Cursor("Avg"), b.Cursor("Residual"), b.Cursor("X")
	rate := b.Field("Rate").Splat()
	step := func(a, r, x simd.Vec) (next, lost simd.Vec) {
		fall := rate.MulAdd(a.Sub(x).Add(r), r.Neg())
		next = a.Sub(fall)
		return next, a.Sub(next).Sub(fall)
	}
	cursors := []simd.Ptr{avg, residual, target}
	skeleton.ElementwiseGroups(b, b.Arg("N"), 4, cursors, func(group []skeleton.Slot) {
		next, lost := make([]simd.Vec, len(group)), make([]simd.Vec, len(group))
		b.Interleave(len(group), func(i int) {
			stepped, rest := step(group[i].Load(avg), group[i].Load(residual), group[i].Load(target))
			next[i], lost[i] = stepped.Var(), rest.Var()
		})
		b.Rarely(vmath.AnySubnormal(append(next, lost...)).Or(vmath.AnyNotFinite(lost)).Any(), func() {
			decay := b.Field("Decay").Splat()
			eachSlot(b, group, cursors, func(at skeleton.Slot, p []simd.Ptr) {
				a, r, x := at.Load(p[0]), at.Load(p[1]), at.Load(p[2])
				stepped, rest := step(a, r, x)
				failed, frozen := vmath.NotFinite(rest), a.Eq(x).And(r.Eq(r.Const(0)))
				weighted := decay.MulAdd(a, rate.MulAdd(x, decay.Mul(r)))
				at.Store(p[0], vmath.FlushedUnless(frozen, failed.Select(weighted, stepped)))
				at.Store(p[1], failed.Or(vmath.Subnormal(rest)).Select(r.Const(0), rest))
			})
			for i, at := range group {
				next[i].Set(at.Load(avg))
				lost[i].Set(at.Load(residual))
			}
		})
		for i, at := range group {
			at.Store(avg, next[i])
			at.Store(residual, lost[i])
		}
	})
}
