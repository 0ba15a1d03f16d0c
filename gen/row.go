package main

import "github.com/wavg/wavg/gen/simd"

// A rowWalk goes along rows of one length in steps of a fixed number of lanes, the same on every target.
type rowWalk struct {
	b     *simd.Builder
	lanes int
	dim   simd.Int
	short bool // a row fits in one step
	tail  step
}

// A step is the slots, of F32 and of F64, that cover the lanes of a rowWalk.
type step struct{ narrow, wide []slot }

func newRowWalk(b *simd.Builder, dim simd.Int, lanes int, short bool) rowWalk {
	w, rest := rowWalk{b: b, lanes: lanes, dim: dim, short: short}, dim
	if !short {
		rest = dim.And(b.Int(lanes - 1))
	}
	w.tail = w.whole(0)
	for i, at := range w.tail.narrow {
		w.tail.narrow[i].part = b.Part(simd.F32, rest, at.offset)
	}
	for i, at := range w.tail.wide {
		w.tail.wide[i].part = b.Part(simd.F64, rest, at.offset)
	}
	return w
}

// byRowLength writes body three times, so that rows of up to 4 and of up to 8 values do not pay for 16 lanes.
func byRowLength(b *simd.Builder, dim simd.Int, body func(w rowWalk)) {
	b.IfElse(dim.AtLeast(9), func() { body(newRowWalk(b, dim, simd.WideLanes, false)) }, func() {
		b.IfElse(dim.AtLeast(5), func() { body(newRowWalk(b, dim, 8, true)) }, func() { body(newRowWalk(b, dim, 4, true)) })
	})
}

// whole is the n-th step from the cursors.
func (w rowWalk) whole(n int) step {
	slots := func(k simd.Kind) (slots []slot) {
		for lane := 0; lane < w.lanes; lane += w.b.Lanes(k) {
			slots = append(slots, slot{offset: n*w.lanes + lane})
		}
		return slots
	}
	return step{slots(simd.F32), slots(simd.F64)}
}

// along covers one row of each of the slices that start at starts. body gets a pointer into each, and a way below unroll.
func (w rowWalk) along(unroll int, starts []simd.Ptr, body func(p []simd.Ptr, at step, way int)) {
	if w.short {
		body(starts, w.tail, 0)
		return
	}
	cursors, left := make([]simd.Ptr, len(starts)), w.dim.Var()
	for i, p := range starts {
		cursors[i] = p.Var()
	}
	steps := func(n int) {
		w.b.While(left.AtLeast(n*w.lanes), func() {
			for way := range n {
				body(cursors, w.whole(way), way)
			}
			for _, p := range cursors {
				p.Step(n * w.lanes)
			}
			left.Step(-n * w.lanes)
		})
	}
	if unroll > 1 {
		steps(unroll)
	}
	steps(1)
	w.b.If(left.AtLeast(1), func() { body(cursors, w.tail, 0) })
}

// widened reads the i-th F64 slot of a step from float32. Lanes past the end are zero.
func (s step) widened(p simd.Ptr, i int) simd.Vec {
	if s.wide[i].part.Whole() {
		return p.At(s.wide[i].offset).LoadWidened()
	}
	lo, hi := s.narrow[i/2].load(p).Widen()
	return []simd.Vec{lo, hi}[i%2]
}

// sums makes variables of zero that hold the walk's lanes.
func (w rowWalk) sums(zero simd.Vec) []simd.Vec {
	sums := make([]simd.Vec, max(1, w.lanes/w.b.Lanes(zero.Kind())))
	for i := range sums {
		sums[i] = zero.Var()
	}
	return sums
}

// total adds up the lanes of sums, in the order of Wide.Reduce. Each of the walk's lanes gets the answer.
func (w rowWalk) total(sums []simd.Vec) simd.Vec {
	x := addAll(sums)
	return x.ReduceLanes(min(w.lanes, w.b.Lanes(x.Kind())), simd.Vec.Add)
}

// addAll adds the second half of xs to the first, until one is left.
func addAll(xs []simd.Vec) simd.Vec {
	for len(xs) > 1 {
		half := len(xs) / 2
		xs = append(addEach(xs[:half], xs[half:]), xs[2*half:]...)
	}
	return xs[0]
}

func addEach(xs, ys []simd.Vec) []simd.Vec {
	sums := make([]simd.Vec, len(xs))
	for i := range sums {
		sums[i] = xs[i].Add(ys[i])
	}
	return sums
}
