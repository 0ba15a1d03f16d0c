package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A Fold64 gathers blocks of float64 into planes of a partial. Its argument is a loop.Fold64.
//
// It has two forms. Across channels, a lane holds one channel. Along one channel, every loop.Lanes64 positions
// are taken as a row, and the lanes are combined at the end. Both add in the same order on every target.
type Fold64 struct {
	Planes      []loop.Reduction64
	Weights     []Weights64                  // the kinds that it takes, in the order of their constants. Nil is just NoWeights.
	Stores      bool                         // it writes a number to Out for each value
	Compensated bool                         // its sums, two at most, keep what rounding takes from them
	Costly      bool                         // its terms cost far more than a masked load, so across channels it has no separate code for whole registers
	Terms       func(at Position64) []Term64 // one for each plane. It must not branch.
}

// Weights64 is a kind of weights.
type Weights64 int

// The kinds.
const (
	NoWeights Weights64 = iota
	WeightPerPosition
	WeightPerValue
)

// A Term64 is one vector, or two whose product is added without being rounded first.
type Term64 []simd.Vec

// A Position64 is one register of values, and what goes with them.
type Position64 struct {
	X, Weight simd.Vec
	Weighted  bool // or else Weight is 1

	// These read loop.Parameters64 by the name of a field, outside the inner loop:
	// a number, a plane with an entry for each output, and one with an entry for each item.
	Number, OfOutput, OfItem func(name string) simd.Vec

	Store func(simd.Vec) // writes to Out
}

// Counted is x where the weight is not 0, and otherwise the neutral value.
func (at Position64) Counted(x simd.Vec, neutral float64) simd.Vec {
	if !at.Weighted {
		return x
	}
	counts := at.Weight.NotEq(x.Const(0))
	if neutral == 0 {
		return counts.Keep(x)
	}
	return counts.Select(x, x.Const(neutral))
}

// Weighed is the term weight·x, or just x if there are no weights.
func (at Position64) Weighed(weight, x simd.Vec) Term64 {
	if !at.Weighted {
		return Term64{x}
	}
	return Term64{weight, x}
}

// Write writes the loop.
func (f Fold64) Write(b *simd.Builder) {
	number := simd.Hoist(b, func(name string) simd.Vec { return b.Field("Given." + name).Splat() })
	kinds := f.Weights
	if kinds == nil {
		kinds = []Weights64{NoWeights}
	}
	// Along one channel, a weight for each position is one for each value.
	alongKinds := kinds
	if len(kinds) > 2 {
		alongKinds = kinds[:2]
	}
	form := func(walk func(walk64, item64)) func(Weights64) {
		return func(kind Weights64) {
			w := walk64{Fold64: f, b: b, weights: kind, number: number}
			w.eachItem(func(it item64) { walk(w, it) })
		}
	}
	b.IfElse(b.Arg("Along").IsZero(), func() { byWeights(b, kinds, form(walk64.across)) }, func() { byWeights(b, alongKinds, form(walk64.along)) })
}

// byWeights writes body for each kind of weights, and runs the one that the arguments have.
func byWeights(b *simd.Builder, kinds []Weights64, body func(Weights64)) {
	if len(kinds) == 1 {
		body(kinds[0])
		return
	}
	isFirst := b.IsNil("Weights.At")
	if kinds[0] == WeightPerPosition {
		isFirst = b.Arg("PerValue").IsZero()
	}
	b.IfElse(isFirst, func() { body(kinds[0]) }, func() { byWeights(b, kinds[1:], body) })
}

// combine joins two entries of a plane.
func combine(plane loop.Reduction64) func(x, y simd.Vec) simd.Vec {
	switch plane {
	case loop.Greatest:
		return simd.Vec.Max
	case loop.Least:
		return simd.Vec.Min
	case loop.AllBits:
		return simd.Vec.And
	case loop.AnyBits:
		return simd.Vec.Or
	}
	return simd.Vec.Add
}

// neutral is the entry of a plane before any term.
func neutral(b *simd.Builder, plane loop.Reduction64) simd.Vec {
	switch plane {
	case loop.Greatest, loop.AllBits:
		return b.F64(math.Inf(-1)) // of AllBits only the sign is used
	case loop.Least:
		return b.F64(math.Inf(1))
	}
	return b.F64(0)
}

// Value is the term, rounded.
func (t Term64) Value() simd.Vec {
	if len(t) == 2 {
		return t[0].Mul(t[1])
	}
	return t[0]
}

// onto combines the term with an entry of a plane.
func (t Term64) onto(entry simd.Vec, plane loop.Reduction64) simd.Vec {
	if len(t) == 2 {
		return t[0].MulAdd(t[1], entry)
	}
	return combine(plane)(entry, t[0])
}
