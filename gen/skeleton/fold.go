package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// A Fold gathers the positions of a loop.Block into planes. It is written as the terms of one position,
// and comes out for each loop.Layout, with weights and without. A position of weight 0 adds nothing, whatever its terms are.
type Fold struct {
	Reductions []Reduction
	Terms      func(at Position) []Term // one for each reduction, and two for a Sum64

	// Pair, unless nil, gives the terms of two positions in fewer operations than Terms. It serves long rows without weights.
	Pair func(first, second Position) []Term

	Weights         Weighting
	Light           bool // the terms take so few instructions that reading bounds the loop
	RoundsOnce      bool // a term is rounded once at most, which leaves the error bound room for longer float32 sums
	ZeroAddsNothing bool // the terms of a value of 0 are 0, so a value can be skipped by making it 0, which is the cheapest way
	ReadsSecond     bool
	SecondPass      bool // its block is in cache already, so it fetches the next one
	Stores          bool // Terms calls Position.Store
}

// Weighting says which blocks a fold is given, so that it has only the forms that it needs.
type Weighting int

// The blocks may have weights, always have them, or never have any.
const (
	Optional Weighting = iota
	Always
	Never
)

// Write is the body of the fold's loop.
func (f Fold) Write(b *simd.Builder) {
	b.Rarely(b.IsNil("Part").Not(), func() {
		f.mergePart(b)
		b.Return()
	})
	b.IfElse(hasLayout(b, loop.AlongRow), func() { f.alongRows(b) }, func() { f.acrossChannels(b) })
}

func hasLayout(b *simd.Builder, layout loop.Layout) simd.Test {
	return b.Arg("Layout").Eq(b.Int(int(layout)))
}

// mergePart adds the planes of another part of an item to the fold's own.
func (f Fold) mergePart(b *simd.Builder) {
	for _, r := range f.Reductions {
		theirs := simd.FieldOf[loop.Planes](b.Pointer("Part"), r.plane).LoadInt().Ptr(r.stored)
		ours, output := b.Pointer(r.plane), b.Int(0).Var()
		b.DoWhile(func() {
			ours.Add(output).Store(r.combine(ours.Add(output).Load(), theirs.Add(output).Load()))
			output.Step(b.Lanes(r.stored))
		}, output.Less(b.Arg("Channels")))
	}
}

// eitherWay writes the forms for an item without weights and with them, or the one that the fold needs.
func (f Fold) eitherWay(b *simd.Builder, it item, form func(weighted bool)) {
	if f.Weights != Optional {
		form(f.Weights == Always)
		return
	}
	b.IfElse(it.weights.Address().IsZero(), func() { form(false) }, func() { form(true) })
}

// ways is how many Vecs of terms there are registers to work on at once.
func (f Fold) ways(b *simd.Builder) int {
	if f.in64() || !f.Light && b.Lanes(simd.F32) == 4 { // NEON takes no constant from memory, so each needs a register
		return b.Registers / 16
	}
	return b.Registers / 8
}

func (f Fold) in64() bool { return len(f.Reductions) > 0 && f.Reductions[0].kind == simd.F64 }

// A Position is one Vec of values: consecutive positions of a row, or consecutive outputs at one position.
type Position struct {
	X, Second simd.Vec
	Weight    simd.Vec                    // absent without weights
	WideX     func() simd.Wide            // X in float64
	Index     func() simd.Vec             // counts positions, from the block's Origin
	Param     func(plane string) simd.Vec // each lane's entry in a plane of float32
	Store     func(simd.Vec)              // to Out; a skipped position gets 0
	Constants
	wideWeight simd.Wide
}

// Constants are what the terms of all positions share. Each is loaded once, before the fold.
type Constants struct {
	Number   func(field string) simd.Vec
	Table    func(field string) func(index simd.Vec) simd.Vec
	Constant func(value float64) simd.Vec // a float32, in a register if one is to spare
}

func hoistConstants(b *simd.Builder) Constants {
	return Constants{
		simd.Hoist(b, func(field string) simd.Vec { return b.Field(field).Splat() }),
		simd.Hoist(b, func(field string) func(simd.Vec) simd.Vec { return b.Field(field).Lookup() }),
		simd.Hoist(b, func(value float64) simd.Vec { return b.F32(float32(value)).Var() }),
	}
}

// HasWeight reports whether this form of the fold has weights.
func (at Position) HasWeight() bool { return present(at.Weight) }

// Weigh multiplies a term by the weight, if there is one. The weight joins the term's X.
func (at Position) Weigh(t Term) Term {
	switch {
	case !at.HasWeight():
		return t
	case !present(t.Factor):
		return Term{t.X, at.Weight}
	}
	return Term{t.X.Mul(at.Weight), t.Factor}
}

// Weigh64 multiplies the two halves of a Vec in float64 by the weight, if there is one. The products are exact.
func (at Position) Weigh64(x simd.Wide) simd.Wide {
	if !at.HasWeight() {
		return x
	}
	return simd.Wide{x[0].Mul(at.wideWeight[0]), x[1].Mul(at.wideWeight[1])}
}

// streams are moving pointers into a block. Those that a fold does not use cost nothing.
type streams struct{ x, second, out simd.Ptr }

// streamsAt points to an element of X, and to one of Second and Out.
func streamsAt(b *simd.Builder, offset, sideOffset simd.Int) streams {
	return streams{b.Pointer("X").Add(offset).Var(), b.Pointer("Second").Add(sideOffset).Var(), b.Pointer("Out").Add(sideOffset).Var()}
}

func (s streams) advance(stride, sideStride simd.Int) {
	s.x.Advance(stride)
	s.second.Advance(sideStride)
	s.out.Advance(sideStride)
}

func (s streams) step(n int) {
	s.x.Step(n)
	s.second.Step(n)
	s.out.Step(n)
}

// read takes the part of the Vec that lies offset values on. weights, unless absent, has one for each lane, and 0 skips its lane.
// It returns the gate that the reductions must apply.
func (f Fold) read(s streams, offset int, part simd.Part, weights simd.Vec) (at Position, g gate) {
	x := s.x.At(offset)
	at = Position{X: part.Load(x), Second: part.Load(s.second.At(offset)), Weight: weights}
	keep := func(v simd.Vec) simd.Vec { return v }
	if present(weights) {
		counts := weights.NotEq(weights.Const(0))
		keep, g = counts.Keep, counts.Select
		at.wideWeight = simd.Wide{weights}.Widen()
	}
	if f.ZeroAddsNothing {
		at.X, g = keep(at.X), nil
	}
	at.Store = func(v simd.Vec) { part.Store(s.out.At(offset), keep(v)) }
	at.WideX = simd.Wide{at.X}.Widen
	if part.Whole() && !present(weights) { // widening is quicker as part of a load
		at.WideX = func() simd.Wide {
			return simd.Wide{x.LoadWidened(), x.At(at.X.Builder().Lanes(simd.F64)).LoadWidened()}
		}
	}
	return at, g
}

// An item is the run of one item of a block.
type item struct {
	first, length simd.Int // in positions of the block
	output        simd.Int // its first entry in the planes
	weights       simd.Ptr // those of the block, or nil if this item needs none
}

func eachItem(b *simd.Builder, body func(item)) {
	it, runs := item{b.Int(0).Var(), b.Arg("Len").Var(), b.Int(0).Var(), b.Cursor("Weights")}, b.Cursor("Runs")
	b.Repeat(b.Arg("Items"), func() {
		b.If(runs.Address().IsZero().Not(), func() {
			field := func(name string) simd.Int { return simd.FieldOf[mask.Run](runs, name).LoadInt() }
			it.first.Set(field("Lo").Sub(b.Arg("First")))
			it.length.Set(field("Hi").Sub(field("Lo")))
			it.weights.Set(b.Pointer("Weights"))
			b.If(b.Arg("OnlyHoles").IsZero().Not(), func() {
				b.If(field("Kept").Eq(it.length), func() { it.weights.Set(b.Int(0).Ptr(simd.F32)) })
			})
			runs.Set(simd.Next[mask.Run](runs).As(simd.I64))
		})
		body(it)
		it.first.Set(it.first.Add(it.length))
		it.output.Set(it.output.Add(b.Arg("Channels")))
	})
}
