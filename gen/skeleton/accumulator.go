package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// An Accumulator gathers one term of each position into the plane that a fold's arguments have under its name.
type Accumulator struct {
	plane    string
	kind     simd.Kind // of the terms; only sums are floats
	identity float64
	combine  func(x, y simd.Vec) simd.Vec
	seed     float64
	ungated  bool
}

// Sum32 adds at most 16 terms in float32, and carries on in float64.
func Sum32(plane string) Accumulator {
	return Accumulator{plane: plane, kind: simd.F32, combine: simd.Vec.Add}
}

// Sum64 adds in float64 lanes. It takes two terms, one for each half of the values.
func Sum64(plane string) Accumulator {
	return Accumulator{plane: plane, kind: simd.F64, combine: simd.Vec.Add}
}

// SignedMax is the greatest of the terms' bits, as int32.
func SignedMax(plane string) Accumulator {
	return Accumulator{plane: plane, kind: simd.I32, identity: math.MinInt32, combine: simd.Vec.Max}
}

// UnsignedMax is the greatest of the terms' bits, as uint32.
func UnsignedMax(plane string) Accumulator { return Bitwise(plane, 0, simd.Vec.Max) }

// UnsignedMin is the least of the terms' bits, as uint32.
func UnsignedMin(plane string) Accumulator { return Bitwise(plane, math.MaxUint32, simd.Vec.Min) }

// Bitwise combines the terms' bits, in an order that differs between targets.
func Bitwise(plane string, identity uint32, combine func(x, y simd.Vec) simd.Vec) Accumulator {
	return Accumulator{plane: plane, kind: simd.U32, identity: float64(identity), combine: combine}
}

// Unordered combines float32 terms in a plane of float32, in an order that differs between targets.
func Unordered(plane string, identity float32, combine func(x, y simd.Vec) simd.Vec) Accumulator {
	return Bitwise(plane, math.Float32bits(identity), func(x, y simd.Vec) simd.Vec {
		return combine(x.As(simd.F32), y.As(simd.F32)).As(simd.U32)
	})
}

// Seeded starts each float32 sum from the least normal number. A sum of tiny products then never becomes subnormal,
// which takes some CPUs a hundred times as long.
func (a Accumulator) Seeded() Accumulator {
	a.seed = 0x1p-126
	return a
}

// Ungated is for an accumulator that the term of a skipped position leaves as it is.
func (a Accumulator) Ungated() Accumulator {
	a.ungated = true
	return a
}

// A Term is X, or X·Factor if it has one.
type Term struct{ X, Factor simd.Vec }

func present(x simd.Vec) bool { return x.Builder() != nil }

// A gate picks the first value in the lanes that count, and the second in the others. A nil gate counts all.
type gate func(counted, skipped simd.Vec) simd.Vec

// skipping is the gate that drops the lanes of weight 0.
func skipping(weight simd.Vec) gate { return weight.NotEq(weight.Const(0)).Select }

// halves are the gates of the two float64 halves of g's lanes.
func (g gate) halves(b *simd.Builder) []gate {
	if g == nil {
		return []gate{nil, nil}
	}
	lo, hi := g(b.F32(1), b.F32(0)).Widen()
	return []gate{skipping(lo), skipping(hi)}
}

// terms is how many the accumulator takes for one Vec of values.
func (a Accumulator) terms() int {
	if a.kind == simd.F64 {
		return 2
	}
	return 1
}

// stored is the kind of the accumulator's plane.
func (a Accumulator) stored() simd.Kind {
	if a.kind == simd.F32 {
		return simd.F64
	}
	return a.kind
}

// at points to an output in the accumulator's plane.
func (a Accumulator) at(b *simd.Builder, output simd.Int) simd.Ptr {
	return b.Pointer(a.plane).As(a.stored()).Add(output)
}

// asStored converts values to the kind of the accumulator's plane.
func (a Accumulator) asStored(values ...simd.Vec) []simd.Vec {
	if a.kind == simd.F32 {
		return simd.Wide(values).Widen()
	}
	return values
}

func (a Accumulator) none(b *simd.Builder, k simd.Kind) simd.Vec {
	return b.F32(0).As(k).Const(a.identity)
}

// start is a variable to add terms to.
func (a Accumulator) start(b *simd.Builder) simd.Vec {
	return b.F32(0).As(a.kind).Const(a.identity + a.seed).Var()
}

// add folds a term into a running value, which may be absent.
func (a Accumulator) add(running simd.Vec, t Term, g gate) simd.Vec {
	next := t.X.As(a.kind)
	switch {
	case present(t.Factor) && present(running):
		next = next.MulAdd(t.Factor, running)
	case present(t.Factor):
		next = next.Mul(t.Factor)
	case present(running):
		next = a.combine(running, next)
	}
	if g == nil || a.ungated {
		return next
	}
	if !present(running) {
		running = a.none(next.Builder(), a.kind)
	}
	return g(next, running)
}

// A tally is the running values of some accumulators for one Vec of lanes: one for each term.
type tally struct {
	accumulators []Accumulator
	values       [][]simd.Vec
}

func newTally(accumulators []Accumulator, value func(a Accumulator, i, half int) simd.Vec) tally {
	t := tally{accumulators: accumulators}
	for i, a := range accumulators {
		t.values = append(t.values, nil)
		for half := range a.terms() {
			t.values[i] = append(t.values[i], value(a, i, half))
		}
	}
	return t
}

// plus is t with one term added to each value.
func (t tally) plus(b *simd.Builder, terms []Term, g gate) tally {
	halves := g.halves(b)
	return newTally(t.accumulators, func(a Accumulator, i, half int) simd.Vec {
		term, g := terms[0], g
		if terms = terms[1:]; a.kind == simd.F64 {
			g = halves[half]
		}
		return a.add(t.values[i][half], term, g)
	})
}

// only is t with the identities outside a part.
func (t tally) only(b *simd.Builder, part simd.Part) tally {
	if part.Whole() {
		return t
	}
	halves := gate(part.Select).halves(b)
	return newTally(t.accumulators, func(a Accumulator, i, half int) simd.Vec {
		if a.kind == simd.F64 {
			return halves[half](t.values[i][half], a.none(b, a.kind))
		}
		return part.Select(t.values[i][half], a.none(b, a.kind))
	})
}

// set changes a tally of variables.
func (t tally) set(to tally) {
	for i, values := range t.values {
		for half, v := range values {
			v.Set(to.values[i][half])
		}
	}
}
