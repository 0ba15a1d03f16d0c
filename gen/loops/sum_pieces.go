package loops

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

const (
	pieces = 4

	// passesAhead is how long before its pass a row is prefetched.
	passesAhead = 4
)

// inPieces cuts a run into four pieces. Each pass takes one row of every piece through all channels, into totals in the first cache.
// So each load instruction goes straight through memory, which is what a CPU prefetches best.
//
// The passes after the first SumBlock go into a second set of totals, which keeps the roundings few.
func (s weightedSum) inPieces(r sumRun) {
	passes, done := r.length.Plus(pieces-1).Shr(2), s.Int(0).Var()
	s.DoWhile(func() {
		p := sumPass{weightedSum: s, run: r, done: done, passes: passes}
		p.takeRows()
		s.IfElse(s.Arg("PrefetchPieces").IsZero(), func() { p.add(nil) }, func() { p.add(p.laterRows()) })
		done.Step(1)
	}, done.Less(passes))
	r.rows.next.Set(r.rows.next.Add(r.rows.distance(r.length)))
	r.weights.Advance(r.length)

	dst, first, second := r.results.Var(), s.Cursor("Totals"), s.Cursor("Zeros")
	s.If(done.AtLeast(loop.SumBlock+1), func() { second.Set(first.At(loop.SumChannels)) })
	skeleton.ElementwiseGroups(s.Builder, s.Arg("Channels"), 4, []simd.Ptr{dst, first, second}, func(slots []skeleton.Slot) {
		var sums []simd.Vec
		for _, at := range slots {
			sums = append(sums, at.Load(first).Add(at.Load(second)).Var())
		}
		r.divide(sums)
		storeAll(dst, slots, sums)
	})
}

// A sumPass adds one weighted row of each piece to the totals.
type sumPass struct {
	weightedSum
	run          sumRun
	done, passes simd.Int // how many passes came before it, and how many the run takes

	rows    [pieces]simd.Ptr
	weights [pieces]simd.Vec
	scales  [pieces]simd.Ptr // of each row, if they change along it
}

// eachPiece visits a row of the first piece and those that go with it, with their indices in the run and their places.
func (p *sumPass) eachPiece(rows sumRows, index simd.Int, visit func(i int, index, place simd.Int)) {
	place, gap := rows.next.Add(rows.distance(index)), rows.distance(p.passes)
	for i := range pieces {
		visit(i, index, place)
		index, place = index.Add(p.passes), place.Add(gap)
	}
}

// takeRows finds the rows of the pass. Zeros stand in for one that has no weight, or lies beyond the run.
func (p *sumPass) takeRows() {
	for i := range pieces {
		p.rows[i], p.scales[i], p.weights[i] = p.Cursor("Zeros").As(p.stored.kind), p.Cursor("Zeros"), p.F32(1).Var()
	}
	p.run.rows.eitherListing(func(rows sumRows) {
		origin := rows.origin()
		take := func(i int, _, place simd.Int) {
			number := rows.number(place)
			p.rows[i].Set(rows.inRow(origin, number))
			if p.grouped {
				p.scales[i].Set(p.Pointer("Scales").Add(rows.scaleIndex(number)))
			} else if p.stored == storedInt8 {
				p.weights[i].Set(p.weights[i].Mul(rows.scale(number).Splat()))
			}
		}
		takeWeighted := func(i int, index, place simd.Int) {
			unlessWeightless(p.Builder, p.run.weights.Indexed(index), func(weight simd.Vec) {
				p.weights[i].Set(weight)
				take(i, index, place)
			})
		}
		eachRow := func(visit func(i int, index, place simd.Int)) {
			p.eachPiece(rows, p.done, func(i int, index, place simd.Int) {
				if i < pieces-1 && !p.grouped { // the run is too long to end before its last piece
					visit(i, index, place)
				} else {
					p.If(index.Less(p.run.length), func() { visit(i, index, place) })
				}
			})
		}
		p.IfElse(p.IsNil("Weights"), func() { eachRow(take) }, func() { eachRow(takeWeighted) })
	})
}

// laterRows finds the rows of a later pass. The last passes of a run look into the next, and guess that it is as long.
func (p *sumPass) laterRows() []simd.Ptr {
	later, index := make([]simd.Ptr, pieces), p.done.Plus(passesAhead).Var()
	p.If(index.Less(p.passes).Not(), func() { index.Set(index.Sub(p.passes).Add(p.run.length)) })
	for i := range later {
		later[i] = p.run.rows.origin().Var()
	}
	p.run.rows.eitherListing(func(rows sumRows) {
		p.eachPiece(rows, index, func(i int, _, place simd.Int) {
			number := rows.laterNumber(place)
			later[i].Set(rows.inRow(later[i], number))
			if p.stored == storedInt8 {
				rows.scale(number).Prefetch()
			}
		})
	})
	return later
}

// add goes along the channels a cache line at a time, and prefetches as much of some later rows.
func (p *sumPass) add(later []simd.Ptr) {
	after := p.Pointer("Totals").Add(p.done.And(p.Int(loop.SumBlock)).Times(loop.SumChannels / loop.SumBlock))
	before := after.Var()
	p.If(p.done.And(p.Int(loop.SumBlock-1)).IsZero(), func() { before.Set(p.Pointer("Zeros")) })
	channel := p.Int(0).Var()
	advance := func(n simd.Int) { channel.Set(channel.Add(n)) }
	add := func(slots []skeleton.Slot, weights [pieces]simd.Vec) {
		for _, row := range later {
			row.Indexed(channel).Prefetch()
		}
		var rows [pieces]simd.Ptr
		for i, row := range p.rows {
			rows[i] = row.Indexed(channel)
		}
		from, to := before.Indexed(channel), after.Indexed(channel)
		for _, at := range slots {
			sum := p.load(rows[0], at).Mul(weights[0])
			for i := 1; i < pieces; i++ {
				sum = p.load(rows[i], at).MulAdd(weights[i], sum)
			}
			at.Store(to, sum.Add(at.Load(from)))
		}
	}
	if !p.grouped {
		line := loop.LineBytes / p.stored.size / p.Lanes(simd.F32)
		p.newCover(advance, func(slots []skeleton.Slot) { add(slots, p.weights) }).finish(slices.Compact([]int{line, 1}))
		return
	}
	group := p.Int(0).Var()
	p.DoWhile(func() {
		var weights [pieces]simd.Vec
		for i, scales := range p.scales {
			weights[i] = p.weights[i].Mul(scales.Indexed(group).Splat())
		}
		group.Step(1)
		end := channel.Add(p.Arg("Group")).Min(p.Arg("Channels"))
		p.DoWhile(func() {
			add(skeleton.WholeSlots(loop.LeastGroup/p.Lanes(simd.F32), p.Lanes(simd.F32)), weights)
			channel.Step(loop.LeastGroup)
		}, channel.Less(end))
	}, channel.Less(p.Arg("Channels")))
}
