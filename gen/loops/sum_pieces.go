package loops

import (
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
// The first SumBlock passes have totals of their own, which keeps the roundings few.
func (s weightedSum) inPieces(r sumRun) {
	passes, done := r.length.Plus(pieces-1).Shr(2), s.Int(0).Var()
	from, to := s.Cursor("Zeros"), s.Cursor("Totals")
	s.DoWhile(func() {
		s.Rarely(done.Eq(s.Int(loop.SumBlock)), func() {
			from.Set(s.Pointer("Zeros"))
			to.Set(s.Pointer("Totals").At(loop.SumChannels))
		})
		p := sumPass{weightedSum: s, from: from, to: to}
		p.takeRows(r, done, passes)
		s.IfElse(s.Arg("Prefetch").IsZero(), func() { p.run(nil) }, func() { p.run(s.laterRows(r, done, passes)) })
		from.Set(to)
		done.Step(1)
	}, done.Less(passes))
	r.rows.next.Set(r.rows.next.Add(r.rows.distance(r.length)))
	r.weights.Advance(r.length)

	s.If(done.Less(s.Int(loop.SumBlock+1)), func() { from.Set(s.Pointer("Zeros")) })
	dst, first := r.results.Var(), s.Cursor("Totals")
	skeleton.ElementwiseGroups(s.Builder, s.Arg("Channels"), 4, []simd.Ptr{dst, first, from}, func(slots []skeleton.Slot) {
		var sums []simd.Vec
		for _, at := range slots {
			sums = append(sums, at.Load(first).Add(at.Load(from)).Var())
		}
		r.divide(sums)
		storeAll(dst, slots, sums)
	})
}

// A sumPass adds one weighted row of each piece to the totals at from, and stores those at to.
type sumPass struct {
	weightedSum
	from, to simd.Ptr
	rows     [pieces]simd.Ptr
	weights  [pieces]simd.Vec
	scales   [pieces]simd.Ptr // of each row, if they change along it
}

// takeRows finds the rows of a pass. Zeros stand in for one that has no weight, or lies beyond the run.
func (p *sumPass) takeRows(r sumRun, done, passes simd.Int) {
	for i := range pieces {
		p.rows[i], p.scales[i], p.weights[i] = p.Cursor("Zeros").As(p.stored.kind), p.Cursor("Zeros"), p.F32(1).Var()
	}
	eachRow := func(visit func(i int, index simd.Int)) {
		for i, index := 0, done; i < pieces; i, index = i+1, index.Add(passes) {
			if i < pieces-1 && !p.grouped { // the run is too long to end before its last piece
				visit(i, index)
			} else {
				p.If(index.Less(r.length), func() { visit(i, index) })
			}
		}
	}
	origin := r.rows.origin(p.stored)
	take := func(i int, index simd.Int) {
		number := r.rows.number(r.rows.next.Add(r.rows.distance(index)))
		p.rows[i].Set(r.rows.inRow(origin, p.stored, number))
		if p.grouped {
			p.scales[i].Set(r.rows.scale(number))
		} else if p.stored == storedInt8 {
			p.weights[i].Set(p.weights[i].Mul(r.rows.scale(number).Splat()))
		}
	}
	p.IfElse(p.IsNil("Weights"), func() { eachRow(take) }, func() {
		eachRow(func(i int, index simd.Int) {
			unlessWeightless(p.Builder, r.weights.Indexed(index), func(weight simd.Vec) {
				p.weights[i].Set(weight)
				take(i, index)
			})
		})
	})
}

// laterRows finds the rows of a later pass. The last passes of a run look into the next, and guess that it is as long.
func (s weightedSum) laterRows(r sumRun, done, passes simd.Int) (rows []simd.Ptr) {
	index := done.Plus(passesAhead).Var()
	s.If(index.Less(passes).Not(), func() { index.Set(index.Sub(passes).Add(r.length)) })
	for range pieces {
		number := r.rows.toPrefetch(r.rows.next.Add(r.rows.distance(index)))
		rows = append(rows, r.rows.inRow(r.rows.origin(s.stored), s.stored, number))
		if s.stored == storedInt8 {
			r.rows.scale(number).Prefetch()
		}
		index.Set(index.Add(passes))
	}
	return rows
}

// run goes along the channels a cache line at a time, and prefetches as much of some later rows.
func (p *sumPass) run(later []simd.Ptr) {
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
		from, to := p.from.Indexed(channel), p.to.Indexed(channel)
		for _, at := range slots {
			sum := p.load(rows[0], at).Mul(weights[0])
			for i := 1; i < pieces; i++ {
				sum = p.load(rows[i], at).MulAdd(weights[i], sum)
			}
			at.Store(to, sum.Add(at.Load(from)))
		}
	}
	if !p.grouped {
		p.cover(lineBytes/p.stored.size/p.Lanes(simd.F32), advance, func(slots []skeleton.Slot) { add(slots, p.weights) })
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
			add(wholeSlots(p.Builder, loop.LeastGroup/p.Lanes(simd.F32)), weights)
			channel.Step(loop.LeastGroup)
		}, channel.Less(end))
	}, channel.Less(p.Arg("Channels")))
}
