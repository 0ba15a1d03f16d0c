package legacy

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// Along a row, each of 16 lanes adds up a group of 4 terms, then a block of 8 groups, and then goes on in float64.
const (
	groupWides = 4
	rowGroup   = groupWides * simd.WideLanes
	rowBlock   = 8 * rowGroup
)

func (s sweep) foldsAlongRows(weighted bool) []fold {
	if !weighted || !s.totals {
		return s.folds
	}
	total, heaviest := sum32("Total"), unsignedMax("Heaviest")
	total.ungated, heaviest.ungated = true, true
	return append(slices.Clone(s.folds), total, heaviest)
}

// rows is the form of a sweep for Dim = 1.
func (s sweep) rows(b *simd.Builder, weighted bool) {
	if s.goesAbreast(weighted) {
		b.If(b.Arg("Resume").Add(b.Pointer("Lengths").Address()).IsZero(), func() {
			ifAbreast(b, b.Arg("Len"), func() { s.abreast(b) })
		})
	}
	r := s.row(b, weighted)
	r.ahead = b.Arg("Ahead")
	eachItem(b, func(it item) {
		r.streams, r.weights = streamsAt(b, it.start), it.weights.Var()
		r.param = simd.Hoist(b, func(plane string) simd.Vec { return b.Field(plane).Add(it.output).Splat() })
		results := r.fold(it.length)
		plane := func(i int) simd.Ptr { return b.Field(r.folds[i].plane).Add(it.output) }
		for i := range results {
			results[i] = results[i].Var()
		}
		b.Rarely(b.Arg("Resume").IsZero().Not(), func() {
			for i, result := range results {
				result.Set(r.folds[i].combine(result, plane(i).Splat()))
			}
		})
		for i, result := range results {
			plane(i).StoreFirst(result)
		}
	})
}

// defineRow defines a sweep along a lone row. It gives the same bits as defineSweep, for less overhead.
func defineRow(name, doc string, s sweep) {
	register[loop.Row](name, doc, func(b *simd.Builder) {
		s.either(b, func(b *simd.Builder, weighted bool) {
			r := s.row(b, weighted)
			x := b.Cursor("X")
			r.streams, r.weights, r.ahead = streams{x, b.Cursor("Second"), x.Var()}, b.Cursor("Weights"), b.Int(0)
			if s.goesAbreast(weighted) {
				ifAbreast(b, b.Len("X"), func() {
					for i, lanes := range foldAbreast([]row{r}, b.Len("X"), tailOf(b, b.Len("X"))) {
						f := r.folds[i]
						b.Field(f.plane).StoreFirst(f.asStored(lanes[0].Reduce(f.combine))[0])
					}
				})
			}
			for i, result := range r.fold(b.Len("X")) {
				b.Field(r.folds[i].plane).StoreFirst(result)
			}
		})
	})
}

func (s sweep) row(b *simd.Builder, weighted bool) row {
	s.folds = s.foldsAlongRows(weighted)
	return row{sweep: s, b: b, constants: hoistConstants(b), weighted: weighted, ways: s.ways(b), first: s.origin(b)}
}

// A row is the state of a sweep along one item.
type row struct {
	sweep
	b         *simd.Builder
	constants constants
	weighted  bool
	ways      int

	streams         streams
	weights         simd.Ptr
	ahead           simd.Int
	first, position simd.Vec // the second counts from the first, so that it stays exact
	param           func(plane string) simd.Vec
}

// fold goes along n positions, and returns the value of each fold.
func (r *row) fold(n simd.Int) (results []simd.Vec) {
	b := r.b
	r.position = b.Table(simd.F32, func(lane int) float64 { return float64(lane) }).Var()
	totals := make([]simd.Wide, len(r.folds))
	for i, f := range r.folds {
		totals[i] = b.Wide(f.stored(), func(int) simd.Vec { return f.none(b, f.stored()).Var() })
	}
	left := n.Var()
	b.While(left.AtLeast(1), func() {
		// Only float32 sums start afresh in each block. The other folds run in their totals.
		block := r.tallies(func(f fold, i, index int) simd.Vec {
			if f.kind == simd.F32 {
				return f.none(b, f.kind).Var()
			}
			return totals[i][index]
		})
		r.block(block, left.Min(b.Int(rowBlock)).Var())
		for i, f := range r.folds {
			for part := range block {
				for half, sum := range block[part].stored(i) {
					if f.kind == simd.F32 {
						totals[i][2*part+half].Set(totals[i][2*part+half].Add(sum))
					}
				}
			}
		}
		left.Step(-rowBlock)
	})
	for i, f := range r.folds {
		results = append(results, totals[i].Reduce(f.combine))
	}
	return results
}

// tallies makes one tally for each part of a Wide. index counts a fold's values across the parts.
func (r *row) tallies(value func(f fold, i, index int) simd.Vec) []tally {
	parts := make([]tally, r.b.Parts(simd.F32))
	for part := range parts {
		t := newTally(r.folds)
		t.each(func(f fold, i, half int) { t.values[i][half] = value(f, i, part*len(t.values[i])+half) })
		parts[part] = t
	}
	return parts
}

// block folds n positions into the tallies. A short last group adds up as if it were filled with skipped positions.
func (r *row) block(block []tally, n simd.Int) {
	b := r.b
	// A group starts from nothing, which keeps it off the block's chain of dependencies. Float64 sums run straight on.
	group := func(start func(f fold) simd.Vec) []tally {
		return r.tallies(func(f fold, i, index int) simd.Vec {
			if f.kind == simd.F64 {
				return block[index/2].values[i][index%2]
			}
			return start(f)
		})
	}
	merge := func(group []tally) {
		for part, t := range block {
			t.each(func(f fold, i, half int) {
				value := group[part].values[i][half]
				if f.kind != simd.F64 {
					value = f.combine(t.values[i][half], value)
				}
				t.values[i][half].Set(value)
			})
		}
	}
	// A short group is a loop. Where one Wide is work enough to fill the pipeline, it serves for whole groups too.
	looped := func() {
		sums, size := group(func(f fold) simd.Vec { return f.none(b, f.kind).Var() }), n.Min(b.Int(rowGroup)).Var()
		step := func(partial bool) {
			for part, t := range r.step(sums, 1, size, partial) {
				sums[part].set(t)
			}
		}
		b.While(size.AtLeast(simd.WideLanes), func() { step(false) })
		b.If(size.AtLeast(1), func() { step(true) })
		merge(sums)
		n.Step(-rowGroup)
	}
	if len(block) >= r.ways && !r.light || r.in64() {
		b.DoWhile(looped, n.AtLeast(1))
		return
	}
	b.While(n.AtLeast(rowGroup), func() {
		merge(r.step(group(func(fold) simd.Vec { return simd.Vec{} }), groupWides, n, false))
	})
	b.If(n.AtLeast(1), looped)
}

// step returns the tallies with the next few Wides added, or if partial the n positions left, and moves on.
func (r *row) step(tallies []tally, wides int, n simd.Int, partial bool) []tally {
	b, lanes := r.b, r.b.Lanes(simd.F32)
	tallies = slices.Clone(tallies)
	if !r.light && !partial { // arithmetic leaves the memory bus idle
		next := r.streams.x.Add(r.ahead)
		for i := range wides {
			next.At(i * simd.WideLanes).Prefetch()
		}
	}
	position := r.position.Add(r.first)
	for batch := range slices.Chunk(sequence(wides*len(tallies)), r.ways) {
		terms, gates := make([][]term, len(batch)), make([]gate, len(batch))
		b.Interleave(len(batch), func(i int) {
			var part simd.Part
			if partial {
				part = b.Part(simd.F32, n, batch[i]*lanes)
			}
			terms[i], gates[i] = r.visit(batch[i]*lanes, part, position)
		})
		for i, index := range batch {
			tallies[index%len(tallies)] = tallies[index%len(tallies)].plus(b, terms[i], gates[i])
		}
	}
	if !partial {
		done := wides * simd.WideLanes
		r.streams.step(done)
		r.weights.Step(done)
		r.position.Set(r.position.Add(b.F32(float32(done))))
		n.Step(-done)
	}
	return tallies
}

// visit gives the terms of the Vec that lies offset positions on, and the gate of the lanes that count.
func (r *row) visit(offset int, part simd.Part, position simd.Vec) (terms []term, g gate) {
	var weight simd.Vec
	if r.weighted {
		weight = part.Load(r.weights.At(offset))
		g = skipping(weight, r.constants.coefficient("Significant"))
	}
	at := r.streams.spot(offset, part, g)
	at.weight, at.param, at.position, at.constants = weight, r.param, position, r.constants
	if offset > 0 {
		at.position = position.Add(r.b.F32(float32(offset)))
	}
	terms = r.terms(at)
	if r.weighted && r.totals {
		terms = append(terms, term{x: weight}, term{x: weight})
	}
	if !r.weighted && !part.Whole() {
		g = part.Select
	}
	return terms, g
}

// sequence is 0, 1, … n−1.
func sequence(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}
