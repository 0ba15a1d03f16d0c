package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// inStrips takes a run in blocks of rows, and a block in strips of channels whose sums stay in registers.
// That is the quicker order for short runs and narrow rows. The results hold the total of the blocks so far.
func (s weightedSum) inStrips(r sumRun, rows sumRows) {
	resumes, left := s.Int(0).Var(), r.length.Var()
	s.DoWhile(func() {
		n := s.Int(loop.SumBlock).Min(left)
		left.Set(left.Sub(n))
		end := rows.next.Add(rows.distance(n))
		column, dst := rows.origin().Var(), r.results.Var() // copies, to be in registers: loading them for each strip slows a short run
		widest := max(8, 64/s.Lanes(simd.F32))
		stream := s.streamAhead(r, rows, left)
		var c cover
		c = s.newCover(advancing(column, dst), func(slots []skeleton.Slot) {
			at := sumStrip{rows: rows, slots: slots, column: column, stream: stream}
			if len(slots) >= widest {
				isLast := c.left.AtLeast(len(slots)*s.Lanes(simd.F32) + 1).Not()
				at.isLast = &isLast
			}
			sums := s.addRows(at, r.weights.Var, func(visit func(place simd.Int)) { s.walk(at, end, visit) })
			s.If(resumes.AtLeast(1), func() {
				for i, slot := range slots {
					sums[i].Set(sums[i].Add(slot.Load(dst)))
				}
			})
			s.If(left.IsZero(), func() { r.divide(sums) })
			storeAll(dst, slots, sums)
		})
		if s.stored == storedFloat32 && 4*widest <= s.Registers {
			// A wider strip reads memory more nearly in order. It takes longer to finish, which only a whole block repays,
			// and only without a prefetch.
			s.If(n.AtLeast(loop.SumBlock), func() { s.If(s.Arg("Ahead").IsZero(), func() { c.asManyAsFit(2 * widest) }) })
		}
		c.finish(halvings(widest))
		rows.next.Set(end)
		r.weights.Advance(n)
		resumes.Set(s.Int(1))
	}, left.AtLeast(1))
}

// streamAhead finds where a block of rows in order starts to prefetch: a block further on, or after the last block at the next run,
// since padding may lie before that. left is how many rows follow the block.
func (s weightedSum) streamAhead(r sumRun, rows sumRows, left simd.Int) *simd.Ptr {
	if rows.listing != inOrder || s.stored != storedFloat32 {
		return nil
	}
	stream := s.Int(0).Var().Ptr(simd.U8)
	s.Rarely(s.Arg("Streams").IsZero().Not(), func() {
		place := rows.next.Add(rows.distance(s.Arg("Ahead"))).Var()
		s.If(left.IsZero(), func() {
			next := simd.Next[loop.SumRun](r.record)
			s.If(next.Address().Less(endOfRuns(s.Builder)), func() { place.Set(rows.distance(ofRun(next, "First").LoadInt())) })
		})
		stream.Set(rows.inRow(rows.origin(), place).As(simd.U8))
	})
	return &stream
}

// A sumStrip is the channels that are in registers at one time.
type sumStrip struct {
	rows   sumRows
	slots  []skeleton.Slot
	column simd.Ptr   // where it starts in row 0
	stream *simd.Ptr  // a variable with the next line to prefetch, if the rows are one stream
	isLast *simd.Test // whether it ends the row, or nil if that is likely
}

// addRows adds up a strip of the rows that eachRow visits. If the call has weights, weights gives a variable that goes along them.
func (s weightedSum) addRows(at sumStrip, weights func() simd.Ptr, eachRow func(visit func(place simd.Int))) []simd.Vec {
	sums, scaled := zeroVariables(s.Builder, len(at.slots)), s.stored == storedInt8
	add := func(number simd.Int, to func(sum, x simd.Vec) simd.Vec) {
		row := at.rows.inRow(at.column, number)
		for i, sum := range sums {
			sum.Set(to(sum, s.load(row, at.slots[i])))
		}
	}
	times := func(weight simd.Vec) func(sum, x simd.Vec) simd.Vec {
		return func(sum, x simd.Vec) simd.Vec { return x.MulAdd(weight, sum) }
	}
	s.IfElse(s.IsNil("Weights").Not(), func() {
		next := weights()
		eachRow(func(place simd.Int) {
			unlessWeightless(s.Builder, next, func(weight simd.Vec) {
				number := at.rows.number(place)
				if scaled {
					weight = weight.Mul(at.rows.scale(number).Splat())
				}
				add(number, times(weight))
			})
			next.Step(1)
		})
	}, func() {
		eachRow(func(place simd.Int) {
			if number := at.rows.number(place); scaled {
				add(number, times(at.rows.scale(number).Splat()))
			} else {
				add(number, simd.Vec.Add)
			}
		})
	})
	return sums
}

// walk visits the rows from the next one up to end, each after a prefetch if the call asks for that.
// Without prefetching the inner loop takes them all, so either way a row costs a single jump.
func (s weightedSum) walk(at sumStrip, end simd.Int, visit func(place simd.Int)) {
	place, innerEnd := at.rows.next.Var(), end.Var()
	s.Rarely(s.Arg("Ahead").IsZero().Not(), func() { innerEnd.Set(s.Int(0)) })
	s.While(place.Less(end), func() {
		s.If(innerEnd.IsZero(), func() {
			strip := func() { s.prefetchStrip(at, place.Add(at.rows.distance(s.Arg("Ahead")))) }
			if at.stream == nil {
				strip()
				return
			}
			s.IfElse(s.Arg("Streams").IsZero(), strip, func() {
				for offset := 0; offset < s.bytesOf(at); offset += loop.LineBytes {
					at.stream.At(offset).PrefetchFar()
				}
				at.stream.Step(s.bytesOf(at))
			})
		})
		s.DoWhile(func() {
			visit(place)
			place.Set(place.Add(at.rows.step))
		}, place.Less(innerEnd))
	})
}

// bytesOf is the size of a strip of one row.
func (s weightedSum) bytesOf(at sumStrip) int {
	return len(at.slots) * s.Lanes(simd.F32) * s.stored.size
}

// prefetchStrip asks for the strip of a later row, which may be one of another run.
func (s weightedSum) prefetchStrip(at sumStrip, place simd.Int) {
	later := at.rows.laterNumber(place)
	row, bytes := at.rows.inRow(at.column, later).As(simd.U8), s.bytesOf(at)
	for offset := 0; offset < bytes; offset += loop.LineBytes {
		row.At(offset).Prefetch()
	}
	endOfRow := func() {
		row.At(bytes - 1).Prefetch() // a row need not start a line, and no later strip will ask for its end
		if s.stored == storedInt8 {
			at.rows.scale(later).Prefetch()
		}
	}
	if at.isLast == nil {
		endOfRow()
	} else {
		s.If(*at.isLast, endOfRow)
	}
}
