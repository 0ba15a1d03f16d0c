package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

const lineBytes = 4 * skeleton.LineFloats

// A sumStrip is the channels of a weighted sum that are in registers at one time.
type sumStrip struct {
	slots       []skeleton.Slot
	bytes       int      // that it covers in a row
	column, dst simd.Ptr // its place from the origin of the rows, and in the results
}

func (at sumStrip) store(sums []simd.Vec) {
	for i, slot := range at.slots {
		slot.Store(at.dst, sums[i])
	}
}

// strips covers the channels with strips of the widest number of vectors, and the rest with narrower ones.
func (s weightedSum) strips(widest int, origin, results simd.Ptr, body func(at sumStrip)) {
	lanes, left := s.Lanes(simd.F32), s.Arg("Channels").Var()
	column, dst := origin.As(s.stored.kind).Var(), results.Var()
	strip := func(slots ...skeleton.Slot) { body(sumStrip{slots, len(slots) * lanes * s.stored.size, column, dst}) }
	whole := func(vectors int) func() {
		return func() {
			slots := make([]skeleton.Slot, vectors)
			for i := range slots {
				slots[i].Offset = i * lanes
			}
			strip(slots...)
			column.Step(vectors * lanes)
			dst.Step(vectors * lanes)
			left.Step(-vectors * lanes)
		}
	}
	if s.stored.kind != simd.F32 { // these load only whole vectors, so the odd channels come first
		odd := left.And(s.Int(lanes - 1))
		s.If(odd.AtLeast(1), func() {
			strip(skeleton.Slot{Part: s.Part(simd.F32, odd, 0)})
			column.Advance(odd)
			dst.Advance(odd)
			left.Set(left.Sub(odd))
		})
	}
	s.While(left.AtLeast(widest*lanes), whole(widest))
	s.If(left.AtLeast(1), func() {
		s.If(left.AtLeast(widest/2*lanes), whole(widest/2))
		s.If(left.AtLeast(1), func() {
			for vectors := widest / 4; vectors > 0; vectors /= 2 {
				s.If(left.AtLeast(vectors*lanes), whole(vectors))
			}
			if s.stored.kind == simd.F32 {
				s.If(left.AtLeast(1), func() { strip(skeleton.Slot{Part: s.Part(simd.F32, left, 0)}) })
			}
		})
	})
}

// addRows adds up a strip of the rows of a block. If the call has weights, weights gives a variable that goes along them.
func (s weightedSum) addRows(at sumStrip, weights func() simd.Ptr, eachRow func(sumStrip, func(row simd.Ptr))) []simd.Vec {
	sums := make([]simd.Vec, len(at.slots))
	for i := range sums {
		sums[i] = s.F32(0).Var()
	}
	load := func(row simd.Ptr, i int) simd.Vec {
		if s.stored.kind == simd.F32 {
			return at.slots[i].Load(row)
		}
		return s.stored.convert(row.At(at.slots[i].Offset).Load())
	}
	weighted := func() {
		next := weights()
		eachRow(at, func(row simd.Ptr) {
			unlessWeightless(s.Builder, next, func(weight simd.Vec) {
				for i, sum := range sums {
					sum.Set(load(row, i).MulAdd(weight, sum))
				}
			})
			next.Step(1)
		})
	}
	if s.stored.kind == simd.I8 {
		weighted()
		return sums
	}
	s.IfElse(s.IsNil("Weights").Not(), weighted, func() {
		eachRow(at, func(row simd.Ptr) {
			for i, sum := range sums {
				sum.Set(sum.Add(load(row, i)))
			}
		})
	})
	return sums
}

// unlessWeightless skips a weight of +0, but not one of −0.
func unlessWeightless(b *simd.Builder, weight simd.Ptr, body func(weight simd.Vec)) {
	b.If(weight.LoadInt().IsZero().Not(), func() { body(weight.Splat()) })
}

// walk takes steps until at reaches end, each after a prefetch if the call asks for that.
// Without prefetching the inner loop takes them all, so either way a step costs a single jump.
func (s weightedSum) walk(at, end simd.Int, prefetch, step func()) {
	innerEnd := end.And(s.withoutPrefetch)
	s.While(at.Less(end), func() {
		s.If(innerEnd.IsZero(), prefetch)
		s.DoWhile(step, at.Less(innerEnd))
	})
}

// listedRow is the start of a strip in the row of a given number.
func (s weightedSum) listedRow(at sumStrip, number simd.Int) simd.Ptr {
	return number.Mul(s.stride).Add(at.column.Address()).Ptr(s.stored.kind)
}

// prefetchListed asks for the strip of a later row, which may be one of another run.
func (s weightedSum) prefetchListed(at sumStrip, entry simd.Ptr) {
	later := s.listedRow(at, entry.At(loop.SumAhead).LoadInt()).As(simd.U8)
	for offset := 0; offset < at.bytes; offset += lineBytes {
		later.At(offset).Prefetch()
	}
	later.At(at.bytes - 1).Prefetch() // a row need not start a line
}

// divideSums multiplies by the reciprocal and then adds what that left over, which rounds as a division does.
// It returns the total of the quotients, which is finite only if they all are.
func divideSums(sums []simd.Vec, divisor, reciprocal simd.Vec) simd.Vec {
	for _, sum := range sums {
		rough := sum.Mul(reciprocal)
		sum.Set(rough.NegMulAdd(divisor, sum).MulAdd(reciprocal, rough))
	}
	return skeleton.AddAll(sums)
}
