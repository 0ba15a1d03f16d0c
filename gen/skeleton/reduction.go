package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// A Reduction gathers one term of each position into the plane that a fold's arguments have under its name.
type Reduction struct {
	plane        string
	kind, stored simd.Kind // of the terms, and of the plane
	identity     float64
	combine      func(x, y simd.Vec) simd.Vec
}

// Sum32 adds in float32, and carries on in float64 after 16 roundings at most: 24 along the rows of a fold that RoundsOnce.
func Sum32(plane string) Reduction { return Reduction{plane, simd.F32, simd.F64, 0, simd.Vec.Add} }

// Sum64 adds in float64. It takes two terms, one for each half of the lanes.
func Sum64(plane string) Reduction { return Reduction{plane, simd.F64, simd.F64, 0, simd.Vec.Add} }

// LargestBits is the greatest of the terms' bits, as uint32. Every negative float is above every other.
func LargestBits(plane string) Reduction {
	return Reduction{plane, simd.U32, simd.U32, 0, simd.Vec.Max}
}

// LeastBits is the least of the terms' bits, as uint32.
func LeastBits(plane string) Reduction {
	return Reduction{plane, simd.U32, simd.U32, math.MaxUint32, simd.Vec.Min}
}

// AnyBits has the bits that any term has.
func AnyBits(plane string) Reduction { return Reduction{plane, simd.U32, simd.U32, 0, simd.Vec.Or} }

// Unordered combines float32 terms in a plane of float32, in an order that differs between targets.
func Unordered(plane string, identity float64, combine func(x, y simd.Vec) simd.Vec) Reduction {
	return Reduction{plane, simd.F32, simd.F32, identity, combine}
}

// A Term is X, or for a reduction that adds, X·Factor if it has one.
type Term struct{ X, Factor simd.Vec }

func present(x simd.Vec) bool { return x.Builder() != nil }

// A gate picks the first value in the lanes that count, and the second in the others. A nil gate counts all.
type gate func(counted, skipped simd.Vec) simd.Vec

// halves are the gates of the two float64 halves of g's lanes.
func (g gate) halves(b *simd.Builder) [2]gate {
	if g == nil {
		return [2]gate{}
	}
	lo, hi := g(b.F32(1), b.F32(0)).Widen()
	return [2]gate{lo.NotEq(b.F64(0)).Select, hi.NotEq(b.F64(0)).Select}
}

// isSum reports whether the result depends on the order of the terms, which all targets must then share.
func (r Reduction) isSum() bool { return r.stored == simd.F64 }

// isSum32 reports whether the running value is narrower than the plane, and so must start afresh now and then.
func (r Reduction) isSum32() bool { return r.kind != r.stored }

// terms is how many the reduction takes for one Vec of values.
func (r Reduction) terms() int {
	if r.kind == simd.F64 {
		return 2
	}
	return 1
}

// at points to an output in the reduction's plane.
func (r Reduction) at(b *simd.Builder, output simd.Int) simd.Ptr {
	return b.Pointer(r.plane).Add(output)
}

// asStored converts a running value to the kind of the reduction's plane.
func (r Reduction) asStored(x simd.Vec) []simd.Vec {
	if r.isSum32() {
		return simd.Wide{x}.Widen()
	}
	return []simd.Vec{x}
}

func (r Reduction) none(b *simd.Builder, k simd.Kind) simd.Vec {
	return b.F32(0).As(k).Const(r.identity)
}

// start is a variable to add terms to.
func (r Reduction) start(b *simd.Builder) simd.Vec { return r.none(b, r.kind).Var() }

// add folds a term into a running value, which is absent before the first.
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
	if g == nil {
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
	t := tally{reductions, make([][]simd.Vec, len(reductions))}
	for i, r := range reductions {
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
		term := terms[0]
		terms = terms[1:]
		if r.kind == simd.F64 {
			return r.add(t.values[i][half], term, halves[half])
		}
		return r.add(t.values[i][half], term, g)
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
