package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// A fold gathers terms into a plane of loop.Folds.
type fold struct {
	plane    string
	kind     simd.Kind // of the terms
	identity float64
	combine  func(x, y simd.Vec) simd.Vec
	ungated  bool // a skipped position's term is the identity already
}

// sum32 adds at most 16 terms in float32, and carries on in float64.
func sum32(plane string) fold { return fold{plane: plane, kind: simd.F32, combine: simd.Vec.Add} }

// sum64 adds in float64 lanes. It takes two terms, one for each half of the values.
func sum64(plane string) fold { return fold{plane: plane, kind: simd.F64, combine: simd.Vec.Add} }

func unsignedMax(plane string) fold { return fold{plane: plane, kind: simd.U32, combine: simd.Vec.Max} }

var (
	signedMax   = fold{plane: "SignedMax", kind: simd.I32, identity: math.MinInt32, combine: simd.Vec.Max}
	unsignedMin = fold{plane: "UnsignedMin", kind: simd.U32, identity: math.MaxUint32, combine: simd.Vec.Min}
	bitsSeen    = fold{plane: "Bits", kind: simd.U32, combine: simd.Vec.Or}
)

// A term is x, or x·factor if it has one.
type term struct{ x, factor simd.Vec }

func present(x simd.Vec) bool { return x.Builder() != nil }

// A gate picks the first value in the lanes that count, and the second in the others. A nil gate counts all.
type gate func(counted, skipped simd.Vec) simd.Vec

// halves are the gates of the two float64 halves of g's lanes.
func (g gate) halves(b *simd.Builder) []gate {
	if g == nil {
		return []gate{nil, nil}
	}
	lo, hi := g(b.F32(1), b.F32(0)).Widen()
	return []gate{lo.NotEq(b.F64(0)).Select, hi.NotEq(b.F64(0)).Select}
}

// terms is how many the fold takes for one Vec of values.
func (f fold) terms() int {
	if f.kind == simd.F64 {
		return 2
	}
	return 1
}

// stored is the kind of the fold's plane.
func (f fold) stored() simd.Kind {
	if f.kind == simd.F32 {
		return simd.F64
	}
	return f.kind
}

// asStored converts values to the kind of the fold's plane.
func (f fold) asStored(values ...simd.Vec) []simd.Vec {
	if f.kind == simd.F32 {
		return simd.Wide(values).Widen()
	}
	return values
}

func (f fold) none(b *simd.Builder, k simd.Kind) simd.Vec { return b.F32(0).As(k).Const(f.identity) }

// add folds a term into a running value, which may be absent.
func (f fold) add(running simd.Vec, t term, g gate) simd.Vec {
	next := t.x.As(f.kind)
	switch {
	case present(t.factor) && present(running):
		next = next.MulAdd(t.factor, running)
	case present(t.factor):
		next = next.Mul(t.factor)
	case present(running):
		next = f.combine(running, next)
	}
	if g == nil || f.ungated {
		return next
	}
	if !present(running) {
		running = f.none(next.Builder(), f.kind)
	}
	return g(next, running)
}

// A tally is the running values of some folds for one Vec of lanes: one for each term.
type tally struct {
	folds  []fold
	values [][]simd.Vec
}

// newTally has no values yet.
func newTally(folds []fold) tally {
	t := tally{folds: folds}
	for _, f := range folds {
		t.values = append(t.values, make([]simd.Vec, f.terms()))
	}
	return t
}

// newVars is a tally of variables, each at its identity.
func newVars(b *simd.Builder, folds []fold) tally {
	t := newTally(folds)
	t.each(func(f fold, i, half int) { t.values[i][half] = f.none(b, f.kind).Var() })
	return t
}

func (t tally) each(visit func(f fold, i, half int)) {
	for i, f := range t.folds {
		for half := range t.values[i] {
			visit(f, i, half)
		}
	}
}

// plus is t with one term added to each value.
func (t tally) plus(b *simd.Builder, terms []term, g gate) tally {
	next, halves := newTally(t.folds), g.halves(b)
	t.each(func(f fold, i, half int) {
		g := g
		if f.kind == simd.F64 {
			g = halves[half]
		}
		next.values[i][half] = f.add(t.values[i][half], terms[0], g)
		terms = terms[1:]
	})
	return next
}

// only is t with the identities outside a part.
func (t tally) only(b *simd.Builder, part simd.Part) tally {
	if part.Whole() {
		return t
	}
	var terms []term
	t.each(func(_ fold, i, half int) { terms = append(terms, term{x: t.values[i][half]}) })
	return newTally(t.folds).plus(b, terms, part.Select)
}

// set changes a tally of variables.
func (t tally) set(to tally) {
	t.each(func(_ fold, i, half int) { t.values[i][half].Set(to.values[i][half]) })
}

// stored is the values of fold i as its plane holds them.
func (t tally) stored(i int) []simd.Vec {
	return t.folds[i].asStored(t.values[i]...)
}
