package skeleton

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
)

// Along a row, each of 16 lanes adds up a group of 4 terms in float32, and then a round of 8 groups.
// The lanes are then added together, and the sum goes on in float64.
const (
	groupWides = 4
	groupLen   = groupWides * simd.WideLanes
	roundLen   = 8 * groupLen
)

// shortRow is the longest row that a light fold takes as one group: along its lane and then across the lanes, a sum rounds 16 times.
const shortRow = 13 * simd.WideLanes

// alongRows is the form of a fold in which the lanes take consecutive positions.
func (f Fold) alongRows(b *simd.Builder) {
	r := rowFold{Fold: f, b: b, constants: hoistConstants(b)}
	r.origin = simd.Hoist(b, func(offset int) simd.Vec { return b.Field("Origin").Splat().Add(b.F32(float32(offset))) })
	if f.Light && !f.Stores && f.Weights != Always {
		r.abreastIfShort()
	}
	r.ahead = b.Arg("Ahead")
	eachItem(b, func(it item) {
		r.streams, r.weights = streamsAt(b, it.first, it.first), b.Pointer("Weights").Add(it.first).Var()
		r.param = simd.Hoist(b, func(plane string) simd.Vec { return b.Pointer(plane).Add(it.output).Splat() })
		results := r.row(it)
		b.Rarely(b.Arg("Resume").IsZero().Not(), func() {
			for i, reduction := range f.Reductions {
				results[i].Set(reduction.combine(results[i], reduction.at(b, it.output).Splat()))
			}
		})
		for i, reduction := range f.Reductions {
			reduction.at(b, it.output).StoreFirst(results[i])
		}
	})
}

// A rowFold is the state of a fold along one item.
type rowFold struct {
	Fold
	b         *simd.Builder
	constants Constants
	weighted  bool

	streams streams
	weights simd.Ptr
	ahead   simd.Int
	indices simd.Wide                 // count from the start of the block, so that they stay exact
	origin  func(offset int) simd.Vec // the block's Origin plus an offset
	param   func(plane string) simd.Vec
}

// startIndices is variables that number the lanes of a Wide.
func startIndices(b *simd.Builder) simd.Wide {
	return b.Wide(simd.F32, func(first int) simd.Vec {
		return b.Table(simd.F32, func(lane int) float64 { return float64(first + lane) }).Var()
	})
}

func (r rowFold) stepIndices(n int) {
	for _, index := range r.indices {
		index.Set(index.Add(r.constants.Constant(float64(n))))
	}
}

// index numbers the positions of the Vec that lies offset positions on. Past 2²⁴ it rounds, and alike on every target.
func (r rowFold) index(offset int) simd.Vec {
	inWide := offset % simd.WideLanes
	return r.indices[inWide/r.b.Lanes(simd.F32)].Add(r.origin(offset - inWide))
}

// row folds an item, and returns a variable with the value of each reduction.
func (r rowFold) row(it item) []simd.Vec {
	b, size := r.b, roundLen
	if r.RoundsOnce {
		size *= 2
	}
	r.indices = startIndices(b)
	lanes, totals := make([]simd.Wide, len(r.Reductions)), make([]simd.Vec, len(r.Reductions))
	for i, reduction := range r.Reductions {
		lanes[i], totals[i] = runningLanes(b, reduction), b.F64(0).Var()
	}
	left := it.length.Var()
	b.While(left.AtLeast(1), func() {
		for i, reduction := range r.Reductions {
			if reduction.isSum32() {
				lanes[i] = runningLanes(b, reduction)
			}
		}
		n := left.Min(b.Int(size)).Var()
		r.eitherWay(b, it, func(weighted bool) {
			form := r
			form.weighted = weighted
			if !weighted && !r.Light && b.Registers < 32 { // constants shared with the other form would be spilled for its sake
				form.constants = hoistConstants(b)
			}
			form.round(form.tallies(lanes), n)
		})
		for i, reduction := range r.Reductions {
			if reduction.isSum32() {
				totals[i].Set(totals[i].Add(reduction.asStored(lanes[i].Reduce(reduction.combine))[0]))
			}
		}
		left.Step(-size)
	})
	for i, reduction := range r.Reductions {
		if !reduction.isSum32() {
			totals[i] = lanes[i].Reduce(reduction.combine).Var()
		}
	}
	return totals
}

// runningLanes are the variables of a reduction along one row. Only a sum needs all 16 lanes.
func runningLanes(b *simd.Builder, reduction Reduction) simd.Wide {
	if reduction.isSum() {
		return b.Wide(reduction.kind, func(int) simd.Vec { return reduction.start(b) })
	}
	return simd.Wide{reduction.start(b)}
}

// tallies arranges the lanes of each reduction as one tally for each Vec of a Wide.
func (r rowFold) tallies(lanes []simd.Wide) []tally {
	tallies := make([]tally, r.b.Vecs(simd.F32))
	for vec := range tallies {
		tallies[vec] = newTally(r.Reductions, func(reduction Reduction, i, half int) simd.Vec {
			return lanes[i][(vec*reduction.terms()+half)%len(lanes[i])]
		})
	}
	return tallies
}

// round folds n positions into the tallies.
func (r rowFold) round(tallies []tally, n simd.Int) {
	b := r.b
	// Where one Wide is work enough to fill the pipeline, the loop for a short group serves for whole ones too.
	if !r.Light && !r.takesPairs() && (len(tallies) >= r.ways(b) || r.in64()) {
		b.DoWhile(func() {
			r.shortGroup(tallies, n.Min(b.Int(groupLen)).Var())
			n.Step(-groupLen)
		}, n.AtLeast(1))
		return
	}
	least := groupLen
	if r.Light {
		least = shortRow + 1
	}
	used := tallies
	if !slices.ContainsFunc(r.Reductions, Reduction.isSum) { // the order is free, and one tally takes the fewest operations
		used = tallies[:1]
	}
	b.If(n.AtLeast(least), func() {
		b.DoWhile(func() {
			group := r.newGroup(used, func(Reduction) (absent simd.Vec) { return })
			r.endGroup(used, r.addWides(group, groupWides, n))
		}, n.AtLeast(groupLen))
	})
	b.If(n.AtLeast(1), func() { r.shortGroup(tallies, n) })
}

func (r rowFold) takesPairs() bool { return r.Pair != nil && !r.weighted }

// shortGroup folds n positions as one group, a Wide at a time.
func (r rowFold) shortGroup(tallies []tally, n simd.Int) {
	b := r.b
	group := r.newGroup(tallies, func(reduction Reduction) simd.Vec { return reduction.start(b) })
	b.While(n.AtLeast(simd.WideLanes), func() {
		for vec, t := range r.addWides(group, 1, n) {
			group[vec].set(t)
		}
	})
	b.If(n.AtLeast(1), func() {
		for vec, t := range group {
			offset := vec * b.Lanes(simd.F32)
			at, g := r.position(offset, b.Part(simd.F32, n, offset))
			t.set(t.plus(b, r.Terms(at), g))
		}
	})
	r.endGroup(tallies, group)
}

// newGroup starts afresh, which keeps a group off the chain of dependencies of the round. Only float64 sums run straight on.
func (r rowFold) newGroup(tallies []tally, start func(Reduction) simd.Vec) (group []tally) {
	for _, t := range tallies {
		group = append(group, newTally(r.Reductions, func(reduction Reduction, i, half int) simd.Vec {
			if reduction.kind == simd.F64 {
				return t.values[i][half]
			}
			return start(reduction)
		}))
	}
	return group
}

func (r rowFold) endGroup(tallies, group []tally) {
	for vec, t := range tallies {
		t.set(newTally(r.Reductions, func(reduction Reduction, i, half int) simd.Vec {
			if reduction.kind == simd.F64 {
				return group[vec].values[i][half]
			}
			return reduction.combine(t.values[i][half], group[vec].values[i][half])
		}))
	}
}

// addWides returns the tallies with the next few Wides added, and takes their positions off n.
func (r rowFold) addWides(tallies []tally, wides int, n simd.Int) []tally {
	b, lanes, length := r.b, r.b.Lanes(simd.F32), wides*simd.WideLanes
	if r.SecondPass {
		Prefetch(r.streams.x.Add(r.ahead), length)
	} else if !r.Light { // such a loop is too slow for the CPU to fetch far ahead by itself
		Prefetch(r.streams.x.At(4096), length)
	}
	vecs, inPairs := length/lanes, r.takesPairs() && wides == groupWides
	if inPairs { // each Vec of the group's first half goes with one of its second
		vecs /= 2
	}
	tallies = slices.Clone(tallies)
	ways := r.ways(b)
	if len(tallies) == 4 && len(r.Reductions) > 1 { // NEON's four Vecs for each reduction leave fewer registers for the terms
		ways /= 2
	}
	for first := 0; first < vecs; first += ways {
		count := min(ways, vecs-first)
		terms, gates := make([][]Term, count), make([]gate, count)
		b.Interleave(count, func(i int) {
			offset := (first + i) * lanes
			at, g := r.position(offset, simd.Part{})
			if inPairs {
				second, _ := r.position(offset+length/2, simd.Part{})
				terms[i] = r.Pair(at, second)
			} else {
				terms[i], gates[i] = r.Terms(at), g
			}
		})
		for i := range count {
			t := &tallies[(first+i)%len(tallies)]
			*t = t.plus(b, terms[i], gates[i])
		}
	}
	r.streams.step(length)
	r.weights.Step(length)
	r.stepIndices(length)
	n.Step(-length)
	return tallies
}

// position reads the part of the Vec that lies offset positions on, and gives the gate of the lanes that count.
func (r rowFold) position(offset int, part simd.Part) (Position, gate) {
	var weights simd.Vec
	if r.weighted {
		weights = part.Load(r.weights.At(offset))
	}
	at, g := r.read(r.streams, offset, part, weights)
	if !r.weighted && !part.Whole() && !r.ZeroAddsNothing {
		g = part.Select
	}
	at.Param, at.Constants = r.param, r.constants
	at.Index = func() simd.Vec { return r.index(offset) }
	return at, g
}
