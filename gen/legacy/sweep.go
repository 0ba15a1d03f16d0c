package legacy

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A sweep folds the positions of a loop.Span into one value for each fold and output.
// It is written as the terms of one position, and comes out in four forms:
// Along rows (Dim = 1) or across columns, with or without weights. A light one has a fifth, for short rows abreast.
type sweep struct {
	folds []fold
	terms func(at spot) []term // one for each fold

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

func defineSweep(name, doc string, s sweep) {
	register[loop.Sweep](name, doc, func(b *simd.Builder) {
		b.Rarely(b.IsNil("Merge").Not(), func() {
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
	b.IfElse(b.IsNil("Weights"), func() { form(b, false) }, func() { form(b, true) })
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
	it := item{start: b.Int(0).Var(), weights: b.Cursor("Weights"), output: b.Int(0).Var()}
	lengths := b.Cursor("Lengths")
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
