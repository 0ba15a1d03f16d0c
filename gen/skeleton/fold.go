package skeleton

import "github.com/wavg/wavg/gen/simd"

// A Fold gathers the positions of a loop.Block into planes. It is written as the terms of one position,
// and comes out along rows and across columns, with inner loops for blocks that have weights and for those that have none.
type Fold struct {
	Reductions []Reduction
	Terms      func(at Position) []Term // one for each reduction, and two for a Sum64

	// BandTerms is for a fold whose reductions are all Sum64. If its argument Bands is set, these terms, which read
	// no parameters, must equal Terms. Most positions across columns then take a quicker way.
	BandTerms func(halves [2]Half) []Term

	Effort      Effort
	Weighted    Weighting
	Linear      bool    // its terms round at most once, which leaves the bound room for rows in blocks twice as long
	ReadsSecond bool    // which is then prefetched too
	Stores      bool    // it calls Position.Store
	FirstIndex  float32 // that of a run's first position
}

// Effort says how far a fold is unrolled. Only Light changes the order of its sums.
type Effort int

const (
	// Heavy terms take many instructions, and few Vecs of them fill the registers.
	Heavy Effort = iota
	// Light terms leave registers for wide strips of columns, and for short rows abreast.
	Light
	// Careful folds run only for rare values, and are not unrolled: unless Linear, they take every Vec as they would a tail.
	Careful
)

// Weighting says which blocks a fold is given.
type Weighting int

// A fold has only the forms that it needs.
const (
	EitherWay Weighting = iota
	Always
	Never
	OnlySkip   // as EitherWay, but the terms take no notice of the weight
	Filled     // holes hold a value that the terms skip, except across columns, where whole positions of weight 0 are skipped
	FilledRows // as OnlySkip across columns, and as Filled along rows
	Gated      // as Filled, but along a row it can also skip the holes by their bits
)

// Write is the body of the fold's loop.
func (f Fold) Write(b *simd.Builder) {
	across := f
	if f.Weighted == FilledRows {
		across.Weighted = OnlySkip
	}
	b.IfElse(b.Arg("AlongRows").IsZero(), func() { across.columns(b) }, func() { f.rows(b) })
}

// eitherWay writes an inner loop without weights and with them, or the one of the two that the fold needs.
func (f Fold) eitherWay(b *simd.Builder, body func(weighted bool)) {
	if f.Weighted != EitherWay && f.Weighted != OnlySkip {
		body(f.Weighted == Always)
		return
	}
	b.IfElse(b.IsNil("Weights"), func() { body(false) }, func() { body(true) })
}

func (f Fold) isFilled() bool { return f.Weighted == Filled || f.Weighted == Gated }

// ways is how many Vecs of terms are worked on at once.
func (f Fold) ways(b *simd.Builder) int {
	switch {
	case f.Effort == Careful:
		return 1
	case f.in64(), f.Effort == Heavy && b.Lanes(simd.F32) == 4: // NEON takes no constant from memory, so each needs a register
		return b.Registers / 16
	}
	return b.Registers / 8
}

func (f Fold) in64() bool { return len(f.Reductions) > 0 && f.Reductions[0].kind == simd.F64 }

// A Position is one Vec of values: consecutive positions of a row, or consecutive channels of one position.
type Position struct {
	X, Second simd.Vec
	Weight    simd.Vec                    // absent without weights
	Index     func() simd.Vec             // counts from the first position of the item's run, which has FirstIndex
	Param     func(plane string) simd.Vec // of each lane's output, from a plane of float32
	Halves    func() [2]Half              // in float64
	Store     func(simd.Vec)              // to Out; a skipped position gets 0
	skip      gate
	isTail    bool // the only lanes to skip are those past the end, which X has as 0
	constants
}

// constants are the fields of the arguments that terms may read. Each is loaded once, before the fold.
type constants struct {
	Number   func(field string) simd.Vec
	Table    func(field string) func(index simd.Vec) simd.Vec
	Constant func(value float64) simd.Vec // a float32, in a register if one is to spare
}

func hoistConstants(b *simd.Builder) constants {
	return constants{
		simd.Hoist(b, func(field string) simd.Vec { return b.Field(field).Splat() }),
		simd.Hoist(b, func(field string) func(simd.Vec) simd.Vec { return b.Field(field).Lookup() }),
		simd.Hoist(b, func(value float64) simd.Vec { return b.F32(float32(value)).Var() }),
	}
}

// KeepOr is x in the lanes that count, and a filler in the others. That costs less than to gate the two halves of a Sum64.
func (at Position) KeepOr(x simd.Vec, filler float64) simd.Vec {
	if at.skip == nil {
		return x
	}
	return at.skip(x, x.Const(filler))
}

// KeptX is KeepOr of X and 0, which costs nothing in a tail.
func (at Position) KeptX() simd.Vec {
	if at.isTail {
		return at.X
	}
	return at.KeepOr(at.X, 0)
}

// HasWeight reports whether this form of the fold has weights.
func (at Position) HasWeight() bool { return present(at.Weight) }

// Weigh multiplies a term by the weight, if there is one.
func (at Position) Weigh(t Term) Term {
	switch {
	case !at.HasWeight():
		return t
	case !present(t.Factor):
		return Term{t.X, at.Weight}
	}
	return Term{t.X.Mul(at.Weight), t.Factor}
}

// Weigh64 is the two terms of a Sum64, times the weight if there is one.
func (at Position) Weigh64(lo, hi simd.Vec) []Term {
	if !at.HasWeight() {
		return []Term{{X: lo}, {X: hi}}
	}
	weightLo, weightHi := at.Weight.Widen()
	return []Term{{lo, weightLo}, {hi, weightHi}}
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

// read takes the part of the Vec that lies offset values on. skip is nil if no weight can skip a lane.
func (s streams) read(offset int, part simd.Part, skip gate) Position {
	return Position{
		X: part.Load(s.x.At(offset)), Second: part.Load(s.second.At(offset)), skip: skip,
		Store: func(v simd.Vec) {
			if skip != nil {
				v = skip(v, v.Const(0))
			}
			part.Store(s.out.At(offset), v)
		},
	}
}

// An item is the run of one item of a block.
type item struct {
	first, length simd.Int
	output        simd.Int // the first, in the planes
}

func eachItem(b *simd.Builder, body func(item)) {
	it, runs := item{b.Int(0).Var(), b.Arg("Len").Var(), b.Arg("Output").Var()}, b.Cursor("Runs")
	b.Repeat(b.Arg("Items"), func() {
		b.If(runs.Address().IsZero().Not(), func() {
			it.first.Set(runs.LoadInt())
			it.length.Set(runs.At(1).LoadInt())
			runs.Step(2)
		})
		body(it)
		it.first.Set(it.first.Add(it.length))
		it.output.Set(it.output.Add(b.Arg("Channels")))
	})
}
