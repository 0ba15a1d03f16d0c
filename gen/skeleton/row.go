package skeleton

import "github.com/wavg/wavg/gen/simd"

// A RowWalk goes along rows of one length in steps of a fixed number of lanes, the same on every target.
type RowWalk struct {
	b     *simd.Builder
	lanes int
	dim   simd.Int
	short bool // a row fits in one step
	tail  Step
}

// A Step is the slots, of F32 and of F64, that cover the lanes of a RowWalk.
type Step struct{ F32, F64 []Slot }

// NewRowWalk is a walk along rows of dim values. short promises that they fit in one step.
func NewRowWalk(b *simd.Builder, dim simd.Int, lanes int, short bool) RowWalk {
	w, rest := RowWalk{b: b, lanes: lanes, dim: dim, short: short}, dim
	if !short {
		rest = dim.And(b.Int(lanes - 1))
	}
	w.tail = w.whole(0)
	for i, at := range w.tail.F32 {
		w.tail.F32[i].Part = b.Part(simd.F32, rest, at.Offset)
	}
	for i, at := range w.tail.F64 {
		w.tail.F64[i].Part = b.Part(simd.F64, rest, at.Offset)
	}
	return w
}

// ByRowLength writes body three times, so that rows of up to 4 and of up to 8 values do not pay for 16 lanes.
func ByRowLength(b *simd.Builder, dim simd.Int, body func(w RowWalk)) {
	b.IfElse(dim.AtLeast(9), func() { body(NewRowWalk(b, dim, simd.WideLanes, false)) }, func() {
		b.IfElse(dim.AtLeast(5), func() { body(NewRowWalk(b, dim, 8, true)) }, func() { body(NewRowWalk(b, dim, 4, true)) })
	})
}

// whole is the n-th step from the cursors.
func (w RowWalk) whole(n int) Step {
	slots := func(k simd.Kind) (slots []Slot) {
		for lane := 0; lane < w.lanes; lane += w.b.Lanes(k) {
			slots = append(slots, Slot{Offset: n*w.lanes + lane})
		}
		return slots
	}
	return Step{slots(simd.F32), slots(simd.F64)}
}

// Along covers one row of each of the slices that start at starts. body gets a pointer into each, and which of the unrolled steps it is.
func (w RowWalk) Along(unroll int, starts []simd.Ptr, body func(p []simd.Ptr, at Step, way int)) {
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

// Widened reads the i-th F64 slot of a step from float32. Lanes past the end are zero.
func (s Step) Widened(p simd.Ptr, i int) simd.Vec {
	if s.F64[i].Part.Whole() {
		return p.At(s.F64[i].Offset).LoadWidened()
	}
	lo, hi := s.F32[i/2].Load(p).Widen()
	return []simd.Vec{lo, hi}[i%2]
}

// Sums makes variables of zero that hold the walk's lanes.
func (w RowWalk) Sums(zero simd.Vec) []simd.Vec {
	sums := make([]simd.Vec, max(1, w.lanes/w.b.Lanes(zero.Kind())))
	for i := range sums {
		sums[i] = zero.Var()
	}
	return sums
}

// Total adds up the lanes of sums, in the order of Wide.Reduce. Each of the walk's lanes gets the answer.
func (w RowWalk) Total(sums []simd.Vec) simd.Vec {
	x := AddAll(sums)
	return x.ReduceLanes(min(w.lanes, w.b.Lanes(x.Kind())), simd.Vec.Add)
}

// AddAll adds the second half of xs to the first, until one is left.
func AddAll(xs []simd.Vec) simd.Vec {
	for len(xs) > 1 {
		half := len(xs) / 2
		xs = append(AddEach(xs[:half], xs[half:]), xs[2*half:]...)
	}
	return xs[0]
}

// AddEach adds xs and ys, pair by pair.
func AddEach(xs, ys []simd.Vec) []simd.Vec {
	sums := make([]simd.Vec, len(xs))
	for i := range sums {
		sums[i] = xs[i].Add(ys[i])
	}
	return sums
}
