package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A sweep folds the positions of a loop.Span into one value for each fold and output.
// It is written as the terms of one position, and comes out in four forms:
// along rows (Dim = 1) or across columns, with or without weights.
type sweep struct {
	folds []fold
	// terms reads the coefficients, and returns the function that gives one term for each fold.
	terms func(b *simd.Builder) func(at spot) []term

	firstPosition float32

	light       bool // its few instructions leave registers for wide strips of columns
	stores      bool // it calls spot.store
	neverWeighs bool // it ignores Weights
	totals      bool // along weighted rows it also folds Total and Heaviest
}

func (s sweep) in64() bool { return len(s.folds) > 0 && s.folds[0].kind == simd.F64 }

// origin is the position at which the span starts.
func (s sweep) origin(b *simd.Builder) simd.Vec {
	return b.Field("Origin").Splat().Add(b.F32(s.firstPosition))
}

// ways is how many Vecs of a sweep that is not light fit in the registers at once.
func (s sweep) ways(b *simd.Builder) int {
	if s.in64() {
		return b.Registers / 16
	}
	return b.Registers / 8
}

// A spot is one Vec of values, at consecutive positions of a row or consecutive channels of a position.
type spot struct {
	x, second simd.Vec
	weight    simd.Vec // absent without weights
	position  simd.Vec // in the item, counted from firstPosition
	param     func(plane string) simd.Vec
	store     func(simd.Vec) // to Out; a skipped position gets 0
}

// weighted is the term weight·x·factor. The factor may be absent.
func (at spot) weighted(x, factor simd.Vec) term {
	switch {
	case !present(at.weight):
		return term{x, factor}
	case !present(factor):
		return term{x, at.weight}
	}
	return term{x.Mul(at.weight), factor}
}

// weighted64 is the two terms weight·lo and weight·hi.
func (at spot) weighted64(lo, hi simd.Vec) []term {
	if !present(at.weight) {
		return []term{{x: lo}, {x: hi}}
	}
	weightLo, weightHi := at.weight.Widen()
	return []term{{lo, weightLo}, {hi, weightHi}}
}

func defineSweep(name, doc string, s sweep) {
	define[loop.Sweep](name, doc, func(b *simd.Builder) {
		b.Rarely(b.Pointer("Merge").Address().IsZero().Not(), func() {
			s.merge(b)
			b.Return()
		})
		b.IfElse(b.Arg("Dim").Eq(b.Int(1)), func() { s.either(b, s.rows) }, func() { s.either(b, s.columns) })
	})
}

// either writes a form without weights and with them, and the choice between the two.
func (s sweep) either(b *simd.Builder, form func(b *simd.Builder, weighted bool)) {
	if s.neverWeighs {
		form(b, false)
		return
	}
	b.IfElse(b.Pointer("Weights").Address().IsZero(), func() { form(b, false) }, func() { form(b, true) })
}

// merge adds other folds to these.
func (s sweep) merge(b *simd.Builder) {
	toOther := b.Pointer("Merge").Address().Sub(b.Field("Sum").Address()) // Sum is the first of the folds
	for _, f := range s.foldsAlongRows(true) {
		plane, left := b.Field(f.plane).Var(), b.Arg("Channels").Var()
		b.DoWhile(func() {
			x := plane.Load()
			other := plane.Address().Add(toOther).Ptr(x.Kind()).Add(b.Arg("MergeFrom"))
			plane.Store(f.combine(x, other.Load()))
			plane.Step(b.Lanes(x.Kind()))
			left.Step(-b.Lanes(x.Kind()))
		}, left.AtLeast(1))
	}
}

// An item is where one item of a span lies.
type item struct {
	start   simd.Int // in the streams
	weights simd.Ptr
	length  simd.Int
	output  simd.Int // the first, in the planes
}

func eachItem(b *simd.Builder, body func(item)) {
	it := item{start: b.Int(0).Var(), weights: b.Pointer("Weights").Var(), output: b.Int(0).Var()}
	lengths := b.Pointer("Lengths").Var()
	b.Repeat(b.Arg("Items"), func() {
		it.length = b.Arg("Len").Var()
		b.If(lengths.Address().IsZero().Not(), func() {
			it.length.Set(lengths.LoadInt())
			lengths.Step(1)
		})
		body(it)
		it.start.Set(it.start.Add(b.Arg("Len").Mul(b.Arg("Dim"))))
		it.weights.Advance(b.Arg("Len"))
		it.output.Set(it.output.Add(b.Arg("Channels")))
	})
}

// streams are moving pointers into X, Second and Out. Those that a sweep does not use cost nothing.
type streams struct{ x, second, out simd.Ptr }

func streamsAt(b *simd.Builder, offset simd.Int) streams {
	at := func(name string) simd.Ptr { return b.Pointer(name).Add(offset).Var() }
	return streams{at("X"), at("Second"), at("Out")}
}

func (s streams) advance(n simd.Int) {
	s.x.Advance(n)
	s.second.Advance(n)
	s.out.Advance(n)
}

// spot reads the part of the Vec that lies offset values on. skip is nil if no weight can skip a lane.
func (s streams) spot(offset int, part simd.Part, skip gate) spot {
	return spot{
		x: part.Load(s.x.At(offset)), second: part.Load(s.second.At(offset)),
		store: func(v simd.Vec) {
			if skip != nil {
				v = skip(v, v.Const(0))
			}
			part.Store(s.out.At(offset), v)
		},
	}
}

// skipping is the gate that drops the lanes whose weight has no significant bit.
func skipping(weight, significant simd.Vec) gate {
	skipped := significant.And(weight).Eq(significant.Const(0))
	return func(counted, otherwise simd.Vec) simd.Vec { return skipped.Select(otherwise, counted) }
}

// params loads each plane that terms asks for once, outside the loop that is about to be written.
func params(load func(plane string) simd.Vec) func(plane string) simd.Vec {
	loaded := map[string]simd.Vec{}
	for _, plane := range []string{"Result", "Whole", "Fraction"} {
		loaded[plane] = load(plane)
	}
	return func(plane string) simd.Vec { return loaded[plane] }
}
