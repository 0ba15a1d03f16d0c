package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var PadRuns = define[loop.Padding]("PadRuns", "writes Before to the steps of each row that come before its run, and the last output to those after it.", func(b *simd.Builder) {
	b.IfElse(b.Arg("Dim").Eq(b.Int(1)), func() { padRows(b, repeatValue) }, func() { padRows(b, repeatStep) })
})

// A repeater fills n elements from to on with copies of a step.
type repeater func(b *simd.Builder, to simd.Ptr, n simd.Int, step simd.Ptr)

func padRows(b *simd.Builder, repeat repeater) {
	dst, before, run, dim := b.Pointer("Dst"), b.Cursor("Before"), b.Cursor("Runs"), b.Arg("Dim")
	edge := b.Int(0).Var() // between two rows
	b.Repeat(b.Arg("Rows"), func() {
		start := simd.FieldOf[loop.RowRun](run, "Start").LoadInt()
		end := start.Add(simd.FieldOf[loop.RowRun](run, "Steps").LoadInt().Mul(dim))
		b.If(edge.Less(start), func() { repeat(b, dst.Add(edge), start.Sub(edge), before) })
		edge.Set(edge.Add(b.Arg("RowStride")))
		b.If(end.Less(edge), func() { repeat(b, dst.Add(end), edge.Sub(end), dst.Add(end.Sub(dim))) })
		before.Advance(dim)
		run.Set(simd.Next[loop.RowRun](run))
	})
}

func repeatValue(b *simd.Builder, to simd.Ptr, n simd.Int, step simd.Ptr) {
	value, lanes := step.Splat(), b.Lanes(simd.F32)
	to, n = to.Var(), n.Var()
	b.While(n.AtLeast(lanes+1), func() {
		to.Store(value)
		to.Step(lanes)
		n.Step(-lanes)
	})
	b.Part(simd.F32, n, 0).Store(to, value)
}

func repeatStep(b *simd.Builder, to simd.Ptr, n simd.Int, step simd.Ptr) {
	lanes, dim, channel := b.Lanes(simd.F32), b.Arg("Dim"), b.Int(0).Var()
	strip := func(part simd.Part) {
		values, at := part.Load(step.Add(channel)), channel.Var()
		b.DoWhile(func() {
			part.Store(to.Add(at), values)
			at.Set(at.Add(dim))
		}, at.Less(n))
	}
	b.While(channel.Less(dim.Plus(1-lanes)), func() {
		strip(simd.Part{})
		channel.Step(lanes)
	})
	b.If(channel.Less(dim), func() { strip(b.Part(simd.F32, dim.Sub(channel), 0)) })
}
