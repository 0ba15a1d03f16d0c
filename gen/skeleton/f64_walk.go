package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// rowsPerStep rows are combined with each other before they join a running entry, so that few operations wait for that.
const stepBits, rowsPerStep = 2, 1 << 2

// A walk64 writes the forms of a Fold64, for one kind of weights.
type walk64 struct {
	Fold64
	b       *simd.Builder
	weights Weights64
	number  func(name string) simd.Vec
}

// A row64 points to the values, the weights and the places in Out of one row.
type row64 struct{ x, weight, out simd.Ptr }

// each gives the row whose pointers are what change makes of those in use. Their names are those of the fields in loop.Block64.
func (w walk64) each(r row64, change func(name string, p simd.Ptr) simd.Ptr) row64 {
	r.x = change("X", r.x)
	if w.weights != NoWeights {
		r.weight = change("Weights", r.weight)
	}
	if w.Stores {
		r.out = change("Out", r.out)
	}
	return r
}

func variable(_ string, p simd.Ptr) simd.Ptr { return p.Var() }

// An item64 is one item of a block.
type item64 struct {
	first        row64 // variables
	rows, output simd.Int
	ofItem       func(name string) simd.Vec
}

func (w walk64) eachItem(form func(item64)) {
	b := w.b
	runs, count := b.Pointer("Runs").As(simd.U8).Var(), b.Len("Runs")
	item, output, packed := b.Int(0).Var(), b.Int(0).Var(), b.Int(0).Var()
	b.DoWhile(func() {
		lo, rows := simd.FieldOf[mask.Run](runs, "Lo").LoadInt().Sub(b.Arg("Origin")), simd.FieldOf[mask.Run](runs, "Kept").LoadInt()
		first := w.each(row64{}, func(name string, _ simd.Ptr) simd.Ptr {
			row := lo.Var()
			b.If(b.Arg(name+".Packed").IsZero().Not(), func() { row.Set(packed) })
			return b.Pointer(name + ".At").Add(row.Mul(b.Arg(name + ".Stride"))).Var()
		})
		form(item64{first, rows, output, simd.Hoist(b, func(name string) simd.Vec { return b.Field("Given." + name).Add(item).Splat() })})
		runs.Set(simd.Next[mask.Run](runs))
		packed.Set(packed.Add(rows))
		output.Set(output.Add(b.Arg("Width")))
		item.Step(1)
	}, item.Less(count))
}

// along folds an item of one channel, with the running entries in registers.
func (w walk64) along(it item64) {
	b, lanes := w.b, w.b.Lanes(simd.F64)
	ofOutput := simd.Hoist(b, func(name string) simd.Vec { return b.Field("Given." + name).Add(it.output).Splat() })
	terms := func(at Slot) []Term64 { return w.terms(it, it.first, at, at.Load, ofOutput) }
	entries, surplus := make([]simd.Wide, len(w.Planes)), make([]simd.Wide, len(w.Planes))
	for p, plane := range w.Planes {
		for range loop.Lanes64 / lanes {
			entries[p], surplus[p] = append(entries[p], neutral(b, plane).Var()), append(surplus[p], b.F64(0).Var())
		}
	}
	left := it.rows.Var()
	step := func(n int) {
		w.each(it.first, func(_ string, p simd.Ptr) simd.Ptr { p.Step(n * loop.Lanes64); return p })
		left.Step(-n * loop.Lanes64)
	}
	b.While(left.AtLeast(rowsPerStep*loop.Lanes64), func() {
		for r := range loop.Lanes64 / lanes {
			for p, joined := range w.join(rowsPerStep, func(row int) []Term64 { return terms(Slot{Offset: row*loop.Lanes64 + r*lanes}) }) {
				entry, over := w.add(w.Planes[p], entries[p][r], surplus[p][r], joined)
				surplus[p][r].Set(over)
				entries[p][r].Set(entry)
			}
		}
		if lanes == loop.Lanes64 && !w.Costly { // loads of whole cache lines outrun the hardware's prefetching
			Prefetch(it.first.x.As(simd.F32).At(16*loop.LineFloats), rowsPerStep*loop.LineFloats)
		}
		step(rowsPerStep)
	})
	b.While(left.AtLeast(1), func() {
		for r := range loop.Lanes64 / lanes {
			b.If(left.AtLeast(r*lanes+1), func() {
				at := Slot{r * lanes, b.Part(simd.F64, left, r*lanes)}
				for p, term := range terms(at) {
					entries[p][r].Set(at.Part.Select(term.onto(entries[p][r], w.Planes[p]), entries[p][r]))
				}
			})
		}
		step(1)
	})
	w.deliver(entries, b.Pointer("Partial").Add(it.output))
}

// deliver reduces the lanes of each plane's entries, and sets its place in the partial or combines them with it.
func (w walk64) deliver(entries []simd.Wide, partial simd.Ptr) {
	for p, plane := range w.Planes {
		result, place := entries[p].Reduce(combine(plane)).Var(), InPlane(partial, plane)
		w.b.If(w.b.Arg("Fresh").IsZero(), func() { result.Set(combine(plane)(place.Splat(), result)) })
		place.StoreFirst(result)
	}
}

// across folds an item of several channels, with the running entries in the partial. It cuts the rows into rowsPerStep pieces
// and takes one row of each at a time, so that each piece is read in the order of its addresses.
func (w walk64) across(it item64) {
	b := w.b
	if len(w.Planes) > 0 {
		b.If(b.Arg("Fresh").IsZero().Not(), func() { w.start(it) })
	}
	sweeps := func(count simd.Int, rows ...row64) {
		b.Repeat(count, func() {
			w.sweep(it, rows)
			for _, r := range rows {
				w.each(r, func(name string, p simd.Ptr) simd.Ptr { p.Advance(b.Arg(name + ".Stride")); return p })
			}
		})
	}
	piece, last := it.rows.Shr(stepBits), it.first
	b.If(piece.AtLeast(1), func() {
		rows := make([]row64, rowsPerStep)
		for i := range rowsPerStep - 1 {
			rows[i] = w.each(last, variable)
			w.each(last, func(name string, p simd.Ptr) simd.Ptr { p.Advance(piece.Mul(b.Arg(name + ".Stride"))); return p })
		}
		rows[rowsPerStep-1] = last
		sweeps(piece, rows...)
	})
	sweeps(it.rows.And(b.Int(rowsPerStep-1)), last)
}

// start gives an item's outputs their entries before any term. It may write past them, over those of later items.
func (w walk64) start(it item64) {
	b := w.b
	partial, left := b.Pointer("Partial").Add(it.output).Var(), b.Arg("Width").Var()
	b.DoWhile(func() {
		for p, plane := range w.Planes {
			InPlane(partial, plane).Store(neutral(b, plane))
			if w.Compensated {
				surplusOf(partial, p).Store(b.F64(0))
			}
		}
		partial.Step(b.Lanes(simd.F64))
		left.Step(-b.Lanes(simd.F64))
	}, left.AtLeast(1))
}

// sweep folds some rows of an item, from their first channel to their last.
func (w walk64) sweep(it item64, rows []row64) {
	b, lanes := w.b, w.b.Lanes(simd.F64)
	shared := make([]simd.Vec, len(rows))
	if w.weights == WeightPerPosition {
		for i, r := range rows {
			shared[i] = r.weight.Splat()
		}
	}
	partials, given := b.Pointer("Partial").Add(it.output), b.Pointer("Given").As(simd.F64).Add(it.output)
	channel := b.Int(0).Var()
	column := func(at Slot) {
		ofOutput := simd.Hoist(b, func(name string) simd.Vec {
			return simd.FieldOf[loop.Parameters64](given, name).Indexed(channel).Load()
		})
		joined := w.join(len(rows), func(i int) []Term64 {
			weight := at.Load
			if w.weights == WeightPerPosition {
				weight = func(simd.Ptr) simd.Vec { return shared[i] }
			}
			return w.terms(it, w.each(rows[i], func(_ string, p simd.Ptr) simd.Ptr { return p.Indexed(channel) }), at, weight, ofOutput)
		})
		partial := partials.Indexed(channel)
		for p, plane := range w.Planes {
			entry, over := w.add(plane, InPlane(partial, plane).Load(), surplusOf(partial, p).Load(), joined[p])
			if InPlane(partial, plane).Store(entry); w.Compensated {
				surplusOf(partial, p).Store(over)
			}
		}
	}
	if !w.Costly {
		whole := b.Arg("Width").And(b.Int(-lanes))
		b.While(channel.Less(whole), func() {
			column(Slot{})
			channel.Step(lanes)
		})
	}
	b.While(channel.Less(b.Arg("Width")), func() {
		column(Slot{Part: b.Part(simd.F64, b.Arg("Width").Sub(channel), 0)})
		channel.Step(lanes)
	})
}

// InPlane turns a pointer into the first plane of a partial to the same place in another.
func InPlane(partial simd.Ptr, plane loop.Reduction64) simd.Ptr {
	return partial.At(int(plane) * len(loop.Plane64{}))
}

// surplusOf is the surplus of a fold's p-th plane.
func surplusOf(partial simd.Ptr, p int) simd.Ptr {
	return InPlane(partial, []loop.Reduction64{loop.FirstSurplus, loop.SecondSurplus}[p%2])
}

// terms are those of one slot of a row.
func (w walk64) terms(it item64, r row64, at Slot, weight func(simd.Ptr) simd.Vec, ofOutput func(string) simd.Vec) []Term64 {
	position := Position64{
		X: at.Load(r.x), Weight: w.b.F64(1), Weighted: w.weights != NoWeights,
		Number: w.number, OfOutput: ofOutput, OfItem: it.ofItem, Store: func(x simd.Vec) { at.Store(r.out, x) },
	}
	if position.Weighted {
		position.Weight = weight(r.weight)
	}
	return w.Terms(position)
}

// join combines the terms of n rows, in their order, into one for each plane.
func (w walk64) join(n int, terms func(row int) []Term64) []simd.Vec {
	joined, ways := make([]simd.Vec, len(w.Planes)), min(n, w.b.Registers/8)
	for first := 0; first < n; first += ways {
		rows := make([][]Term64, ways)
		w.b.Interleave(ways, func(i int) { rows[i] = terms(first + i) })
		for i, row := range rows {
			for p, term := range row {
				if first+i == 0 {
					joined[p] = term.Value()
				} else {
					joined[p] = term.onto(joined[p], w.Planes[p])
				}
			}
		}
	}
	return joined
}

// add combines x with a running entry. A compensated sum is Kahan's, whose surplus is what rounding has added to it.
func (w walk64) add(plane loop.Reduction64, entry, surplus, x simd.Vec) (next, nextSurplus simd.Vec) {
	if !w.Compensated {
		return combine(plane)(entry, x), surplus
	}
	added := x.Sub(surplus)
	next = entry.Add(added)
	return next, next.Sub(entry).Sub(added)
}
