package skeleton

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
)

// Along a row, each of 16 lanes adds up a group of 4 terms and then a block of 8 groups. The lanes are then added together,
// and the sum goes on in float64.
const (
	groupWides = 4
	rowGroup   = groupWides * simd.WideLanes
	rowBlock   = 8 * rowGroup
)

// shortRow is the longest row of a light fold that is one group: along its lane and then across the lanes, a sum rounds 16 times.
const shortRow = 13 * simd.WideLanes

// rows is the form of a fold in which the lanes take consecutive positions.
func (f Fold) rows(b *simd.Builder) {
	r := rowFold{Fold: f, b: b, constants: hoistConstants(b)}
	if f.Effort == Light && !f.Stores && f.Weighted != Always {
		b.If(b.Arg("Resume").Add(b.Pointer("Runs").Address()).Add(b.Pointer("Weights").Address()).IsZero(), func() {
			b.If(b.Arg("Len").AtLeast(shortRow+1).Not(), func() { b.If(b.Arg("Items").AtLeast(2), r.abreast) })
		})
	}
	r.ahead = b.Arg("Ahead")
	eachItem(b, func(it item) {
		r.streams, r.weights = streamsAt(b, it.first, it.first), b.Pointer("Weights").Add(it.first).Var()
		r.param = simd.Hoist(b, func(plane string) simd.Vec { return b.Pointer(plane).Add(it.output).Splat() })
		r.wideParam = simd.Hoist(b, func(plane string) simd.Wide { return slices.Repeat(simd.Wide{r.param(plane)}.Widen()[:1], 2) })
		results := r.fold(it.first, it.length)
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
	constants constants
	weighted  bool
	bits      *Bits // or nil, if this form has none

	streams   streams
	weights   simd.Ptr
	ahead     simd.Int
	index     simd.Vec // counts from the start of the block, so that it stays exact
	param     func(plane string) simd.Vec
	wideParam func(plane string) simd.Wide
}

func (r *rowFold) laneIndices() simd.Vec {
	return r.b.Table(simd.F32, func(lane int) float64 { return float64(lane) + float64(r.FirstIndex) })
}

// fold goes along n positions from first on, and returns a variable with the value of each reduction.
func (r *rowFold) fold(first, n simd.Int) (results []simd.Vec) {
	b := r.b
	r.index = r.laneIndices().Var()
	totals := make([]simd.Wide, len(r.Reductions))
	for i, reduction := range r.Reductions {
		if totals[i] = runningLanes(b, reduction); reduction.kind == simd.F32 {
			totals[i] = simd.Wide{b.F64(0).Var()}
		}
	}
	left, end, size := n.Var(), first.Add(n), either(r.Linear, 2*rowBlock, rowBlock)
	b.While(left.AtLeast(1), func() {
		// Only float32 sums start afresh in each block. The other reductions run in their totals.
		block := slices.Clone(totals)
		for i, reduction := range r.Reductions {
			if reduction.kind == simd.F32 {
				block[i] = b.Wide(reduction.kind, func(int) simd.Vec { return b.F32(0).Var() })
			}
		}
		n := left.Min(b.Int(size)).Var()
		form := func(weighted bool, bits *Bits) {
			own := *r
			own.weighted, own.bits = weighted, bits
			// With few registers, the constants that both forms share are spilled for the sake of that with weights.
			if !weighted && r.Weighted == EitherWay && r.Effort == Heavy && b.Registers < 32 {
				own.constants = hoistConstants(b)
			}
			own.block(own.tallies(block), n)
		}
		if r.Weighted == Gated {
			b.IfElse(b.IsNil("Kept"), func() { form(false, nil) }, func() {
				bits := BitsFrom(b, b.Arg("First").Add(end).Sub(left))
				form(false, &bits)
			})
		} else {
			r.eitherWay(b, func(weighted bool) { form(weighted, nil) })
		}
		for i, reduction := range r.Reductions {
			if reduction.kind == simd.F32 {
				totals[i][0].Set(totals[i][0].Add(reduction.asStored(block[i].Reduce(reduction.combine))[0]))
			}
		}
		left.Step(-size)
	})
	for i, reduction := range r.Reductions {
		if reduction.kind == simd.F32 {
			results = append(results, totals[i][0])
		} else {
			results = append(results, totals[i].Reduce(reduction.combine).Var())
		}
	}
	return results
}

// runningLanes are the variables of a reduction along one row. Only a sum depends on its order, and so needs all 16 lanes.
func runningLanes(b *simd.Builder, reduction Reduction) simd.Wide {
	if reduction.kind == simd.F32 || reduction.kind == simd.F64 {
		return b.Wide(reduction.kind, func(int) simd.Vec { return reduction.start(b) })
	}
	return simd.Wide{reduction.start(b)}
}

// tallies arranges the lanes of each reduction as one tally for each part of a Wide.
func (r *rowFold) tallies(lanes []simd.Wide) []tally {
	parts := make([]tally, r.b.Parts(simd.F32))
	for part := range parts {
		parts[part] = newTally(r.Reductions, func(reduction Reduction, i, half int) simd.Vec {
			return lanes[i][(part*reduction.terms()+half)%len(lanes[i])]
		})
	}
	return parts
}

// block folds n positions into the tallies. A short last group adds up as if it were filled with skipped positions.
func (r *rowFold) block(block []tally, n simd.Int) {
	b := r.b
	// A group starts afresh, which keeps it off the block's chain of dependencies. Float64 sums run straight on.
	group := func(start func(reduction Reduction) simd.Vec) (parts []tally) {
		for _, t := range block {
			parts = append(parts, newTally(r.Reductions, func(reduction Reduction, i, half int) simd.Vec {
				if reduction.kind == simd.F64 {
					return t.values[i][half]
				}
				return start(reduction)
			}))
		}
		return parts
	}
	merge := func(group []tally) {
		for part, t := range block {
			t.set(newTally(r.Reductions, func(reduction Reduction, i, half int) simd.Vec {
				if reduction.kind == simd.F64 {
					return group[part].values[i][half]
				}
				return reduction.combine(t.values[i][half], group[part].values[i][half])
			}))
		}
	}
	looped := func(size simd.Int) {
		sums := group(func(reduction Reduction) simd.Vec { return reduction.start(b) })
		step := func(partial bool) {
			for part, t := range r.step(sums, 1, size, partial) {
				sums[part].set(t)
			}
		}
		if r.Effort == Careful && !r.Linear {
			b.While(size.AtLeast(1), func() { step(true) })
		} else {
			b.While(size.AtLeast(simd.WideLanes), func() { step(false) })
			b.If(size.AtLeast(1), func() { step(true) })
		}
		merge(sums)
	}
	// Where one Wide is work enough to fill the pipeline, the loop for a short group serves for whole ones too.
	if r.Effort != Light && (len(block) >= r.ways(b) || r.in64()) {
		b.DoWhile(func() {
			looped(n.Min(b.Int(rowGroup)).Var())
			n.Step(-rowGroup)
		}, n.AtLeast(1))
		return
	}
	least := rowGroup
	if r.Effort == Light {
		least = shortRow + 1
	}
	b.If(n.AtLeast(least), func() {
		b.DoWhile(func() {
			merge(r.step(group(func(reduction Reduction) (absent simd.Vec) {
				if reduction.seed != 0 {
					return b.F32(float32(reduction.seed))
				}
				return absent
			}), groupWides, n, false))
		}, n.AtLeast(rowGroup))
	})
	b.If(n.AtLeast(1), func() { looped(n) })
}

// step returns the tallies with the next few Wides added, or if partial the n positions left, and moves on.
func (r *rowFold) step(tallies []tally, wides int, n simd.Int, partial bool) []tally {
	b, lanes := r.b, r.b.Lanes(simd.F32)
	tallies = slices.Clone(tallies)
	if r.Effort == Heavy && !partial { // arithmetic leaves the memory bus idle
		Prefetch(r.streams.x.Add(r.ahead), wides*simd.WideLanes)
	}
	index := r.index.Add(r.constants.Number("Origin"))
	for first, vecs := 0, wides*len(tallies); first < vecs; first += r.ways(b) {
		count := min(r.ways(b), vecs-first)
		terms, gates := make([][]Term, count), make([]gate, count)
		b.Interleave(count, func(i int) {
			var part simd.Part
			if partial {
				part = b.Part(simd.F32, n, (first+i)*lanes)
			}
			terms[i], gates[i] = r.visit((first+i)*lanes, part, index)
		})
		for i := range count {
			t := &tallies[(first+i)%len(tallies)]
			*t = t.plus(b, terms[i], gates[i])
		}
	}
	if !partial || r.Effort == Careful {
		done := wides * simd.WideLanes
		r.streams.step(done)
		r.weights.Step(done)
		if r.bits != nil {
			r.bits.Step(done)
		}
		r.index.Set(r.index.Add(b.F32(float32(done))))
		n.Step(-done)
	}
	return tallies
}

// visit gives the terms of the Vec that lies offset positions on, and the gate of the lanes that count.
func (r *rowFold) visit(offset int, part simd.Part, index simd.Vec) (terms []Term, g gate) {
	var weight simd.Vec
	if r.weighted {
		weight = part.Load(r.weights.At(offset))
		g = skipping(weight)
	}
	at := r.streams.read(offset, part, g)
	at.Weight, at.Param, at.constants = weight, r.param, r.constants
	at.Index = func() simd.Vec {
		if offset == 0 {
			return index
		}
		return index.Add(r.b.F32(float32(offset)))
	}
	if r.bits != nil {
		g = part.And(r.bits.Kept(offset)).Select
	} else if !r.weighted && !part.Whole() {
		g, at.isTail = part.Select, true
	}
	at.skip = g
	at.Halves = func() [2]Half {
		var weights simd.Wide
		if r.weighted {
			weights = widened(weight, r.weights.At(offset), part)
		}
		return halves(widened(at.X, r.streams.x.At(offset), part), weights, r.wideParam, g)
	}
	return r.Terms(at), g
}
