package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// A Reduction gathers one term of each position into the plane that a fold's arguments have under its name.
type Reduction struct {
	plane    string
	kind     simd.Kind // of the terms; only sums are floats
	identity float64
	combine  func(x, y simd.Vec) simd.Vec
	seed     float64
	ungated  bool
}

// Sum32 rounds at most 16 times in float32, or 24 along the rows of a Linear fold, and carries on in float64.
func Sum32(plane string) Reduction {
	return Reduction{plane: plane, kind: simd.F32, combine: simd.Vec.Add}
}

// Sum64 adds in float64 lanes. It takes two terms, one for each half of the values.
func Sum64(plane string) Reduction {
	return Reduction{plane: plane, kind: simd.F64, combine: simd.Vec.Add}
}

// SignedMax is the greatest of the terms' bits, as int32.
func SignedMax(plane string) Reduction {
	return Reduction{plane: plane, kind: simd.I32, identity: math.MinInt32, combine: simd.Vec.Max}
}

// UnsignedMax is the greatest of the terms' bits, as uint32.
func UnsignedMax(plane string) Reduction { return Bitwise(plane, 0, simd.Vec.Max) }

// UnsignedMin is the least of the terms' bits, as uint32.
func UnsignedMin(plane string) Reduction { return Bitwise(plane, math.MaxUint32, simd.Vec.Min) }

// Bitwise combines the terms' bits, in an order that differs between targets.
func Bitwise(plane string, identity uint32, combine func(x, y simd.Vec) simd.Vec) Reduction {
	return Reduction{plane: plane, kind: simd.U32, identity: float64(identity), combine: combine}
}

// Unordered combines float32 terms in a plane of float32, in an order that differs between targets.
func Unordered(plane string, identity float32, combine func(x, y simd.Vec) simd.Vec) Reduction {
	return Bitwise(plane, math.Float32bits(identity), func(x, y simd.Vec) simd.Vec {
		return combine(x.As(simd.F32), y.As(simd.F32)).As(simd.U32)
	})
}

// Seeded starts each float32 sum from the least normal number. A sum of tiny products then never becomes subnormal,
// which takes some CPUs a hundred times as long.
func (r Reduction) Seeded() Reduction {
	r.seed = 0x1p-126
	return r
}

// Ungated is for a reduction that the term of a skipped position leaves as it is.
func (r Reduction) Ungated() Reduction {
	r.ungated = true
	return r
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

// terms is how many the reduction takes for one Vec of values.
func (r Reduction) terms() int {
	if r.kind == simd.F64 {
		return 2
	}
	return 1
}

// stored is the kind of the reduction's plane.
func (r Reduction) stored() simd.Kind {
	if r.kind == simd.F32 {
		return simd.F64
	}
	return r.kind
}

// at points to an output in the reduction's plane.
func (r Reduction) at(b *simd.Builder, output simd.Int) simd.Ptr {
	return b.Pointer(r.plane).As(r.stored()).Add(output)
}

// asStored converts values to the kind of the reduction's plane.
func (r Reduction) asStored(values ...simd.Vec) []simd.Vec {
	if r.kind == simd.F32 {
		return simd.Wide(values).Widen()
	}
	return values
}

func (r Reduction) none(b *simd.Builder, k simd.Kind) simd.Vec {
	return b.F32(0).As(k).Const(r.identity)
}

// start is a variable to add terms to.
func (r Reduction) start(b *simd.Builder) simd.Vec {
	return b.F32(0).As(r.kind).Const(r.identity + r.seed).Var()
}

// add folds a term into a running value, which may be absent.
func (r Reduction) add(running simd.Vec, t Term, g gate) simd.Vec {
	next := t.X.As(r.kind)
	switch {
	case present(t.Factor) && present(running):
		next = next.MulAdd(t.Factor, running)
	case present(t.Factor):
		next = next.Mul(t.Factor)
	case present(running):
		next = r.combine(running, next)
	}
	if g == nil || r.ungated {
		return next
	}
	if !present(running) {
		running = r.none(next.Builder(), r.kind)
	}
	return g(next, running)
}

// A tally is the running values of some reductions for one Vec of lanes: one for each term.
type tally struct {
	reductions []Reduction
	values     [][]simd.Vec
}

func newTally(reductions []Reduction, value func(r Reduction, i, half int) simd.Vec) tally {
	t := tally{reductions: reductions}
	for i, r := range reductions {
		t.values = append(t.values, nil)
		for half := range r.terms() {
			t.values[i] = append(t.values[i], value(r, i, half))
		}
	}
	return t
}

// plus is t with one term added to each value.
func (t tally) plus(b *simd.Builder, terms []Term, g gate) tally {
	halves := g.halves(b)
	return newTally(t.reductions, func(r Reduction, i, half int) simd.Vec {
		term, g := terms[0], g
		if terms = terms[1:]; r.kind == simd.F64 {
			g = halves[half]
		}
		return r.add(t.values[i][half], term, g)
	})
}

// only is t with the identities outside a part.
func (t tally) only(b *simd.Builder, part simd.Part) tally {
	if part.Whole() {
		return t
	}
	halves := gate(part.Select).halves(b)
	return newTally(t.reductions, func(r Reduction, i, half int) simd.Vec {
		if r.kind == simd.F64 {
			return halves[half](t.values[i][half], r.none(b, r.kind))
		}
		return part.Select(t.values[i][half], r.none(b, r.kind))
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
