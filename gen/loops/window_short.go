package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var ShortWindow = define[loop.ShortWindow]("ShortWindow", "writes a moving average whose windows are all full.", func(b *simd.Builder) {
	b.EitherWay("Rising", func(rising bool) { shortWindow(b, rising) })
})

// shortWindow makes two passes in float32. The first sums the piece that starts at each element,
// and the second adds up each window's single steps and pieces. Both go backward, which lets Dst be X.
//
// With rising weights, step j of a piece weighs (j+½) + (the steps before the piece + ½). Neither part is zero, so an infinity stays one.
func shortWindow(b *simd.Builder, rising bool) {
	unit := b.Field("Unit").Splat()
	dim := b.Arg("Dim")
	pieceStride := b.Arg("PieceSteps").Mul(dim)
	// oldest is where the window of the first output starts, and firstPiece where its pieces do.
	firstPiece := b.Pointer("X").Add(dim.Sub(pieceStride.Mul(b.Arg("Pieces"))))
	oldest := firstPiece.Add(b.Arg("Singles").Mul(dim).Times(-1))

	b.If(b.Arg("Pieces").AtLeast(1), func() {
		ways := 8
		if rising { // each way holds two sums
			ways = b.Registers / 4
		}
		descend(b, b.Arg("Pieces").Plus(-1).Mul(pieceStride).Add(b.Arg("N")), ways, func(at simd.Int, f floats) {
			sums, ramps := f.zeros(), f.zeros()
			f.taps(b.Arg("PieceSteps"), firstPiece.Add(at), dim, unit.Mul(b.F32(0.5)), unit, func(i int, x, weight simd.Vec) {
				sums[i].Set(x.MulAdd(unit, sums[i]))
				if rising {
					ramps[i].Set(x.MulAdd(weight, ramps[i]))
				}
			})
			f.prefetch(b.Pointer("Dst").Add(at))
			f.Store(b.Pointer("Sums").Add(at), sums)
			if rising {
				f.Store(b.Pointer("Ramps").Add(at), ramps)
			}
		})
	})

	descend(b, b.Arg("N"), 8, func(at simd.Int, f floats) {
		totals := f.zeros()
		plain := func(i int, x, _ simd.Vec) { totals[i].Set(totals[i].Add(x)) }
		weighted := func(i int, x, weight simd.Vec) { totals[i].Set(x.MulAdd(weight, totals[i])) }
		addPieces := func(visit func(int, simd.Vec, simd.Vec), beside ...simd.Ptr) {
			f.taps(b.Arg("Pieces"), b.Pointer("Sums").Add(at), pieceStride, b.Field("FirstPiece").Splat(), b.Field("PieceGap").Splat(), visit, beside...)
		}
		if rising {
			f.taps(b.Arg("Singles"), oldest.Add(at), dim, unit, unit, weighted)
			ramps := b.Pointer("Ramps").Add(at).Var()
			addPieces(func(i int, sum, weight simd.Vec) { plain(i, sum.MulAdd(weight, f.load(ramps, i)), weight) }, ramps)
		} else {
			f.taps(b.Arg("Singles"), oldest.Add(at), dim, unit, unit, func(i int, x, _ simd.Vec) { weighted(i, x, unit) })
			addPieces(plain)
		}
		f.prefetch(oldest.Add(at).At(-loop.ShortChunk))
		scale, rest := b.Field("Scale").Splat(), b.Field("ScaleRest").Splat()
		means := make([]simd.Vec, f.width)
		for i, total := range totals {
			means[i] = total.MulAdd(scale, total.Mul(rest)).Var()
		}
		f.settle(means, oldest.Add(at), b.Pointer("X").Add(at))
		f.Store(b.Pointer("Dst").Add(at), means)
	})
}

// settle gives a flat window its value exactly: its mean becomes its last value if that is also its first,
// and the two differ by no more than rounding can part them in a flat window. One of zeros is exact already.
func (f floats) settle(means []simd.Vec, first, last simd.Ptr) {
	const leastScale = 0x1p-111 // below it the scaled values underflow, and errors stop shrinking
	b := f.b
	// repeated is the last value of each window if it is also the first, and otherwise 0.
	repeated := func(i int) simd.Vec {
		value := f.load(last, i)
		return value.Eq(f.load(first, i)).Keep(value)
	}
	settleAll := func() {
		for i, mean := range means {
			value := repeated(i)
			gap := mean.Sub(value).Abs().Mul(b.F32(1 / loop.FlatError))
			mean.Set(gap.LessEq(value.Abs().Max(b.F32(leastScale))).And(value.NotEq(b.F32(0))).Select(value, mean))
		}
	}
	some := repeated(0)
	for i := 1; i < f.width; i++ {
		some = some.Or(repeated(i))
	}
	b.Rarely(some.NotEq(b.F32(0)).Any(), settleAll)
}

// floats are consecutive float32 registers, or a part of one.
type floats struct {
	b     *simd.Builder
	width int
	part  simd.Part
}

// descend covers n elements from the last to the first. body is told where its registers start.
func descend(b *simd.Builder, n simd.Int, ways int, body func(at simd.Int, f floats)) {
	at := n.Var()
	for _, width := range []int{ways, 1} {
		lanes := width * b.Lanes(simd.F32)
		b.While(at.AtLeast(lanes), func() {
			at.Step(-lanes)
			body(at, floats{b: b, width: width})
		})
	}
	b.If(at.AtLeast(1), func() { body(b.Int(0), floats{b, 1, b.Part(simd.F32, at, 0)}) })
}

// zeros start sums at −0, which leaves the sign of a flat window of zeros alone.
func (f floats) zeros() []simd.Vec {
	variables := make([]simd.Vec, f.width)
	for i := range variables {
		variables[i] = f.b.F32(float32(math.Copysign(0, -1))).Var()
	}
	return variables
}

func (f floats) load(p simd.Ptr, i int) simd.Vec { return f.part.Load(p.At(i * f.b.Lanes(simd.F32))) }

// taps visits the registers at n places that are stride apart, with a weight that grows by gain from one place to the next.
// The cursors beside move along.
func (f floats) taps(n simd.Int, from simd.Ptr, stride simd.Int, weight, gain simd.Vec, visit func(i int, x, weight simd.Vec), beside ...simd.Ptr) {
	p, weight := from.Var(), weight.Var()
	f.b.Repeat(n, func() {
		for i := range f.width {
			visit(i, f.load(p, i), weight)
		}
		weight.Set(weight.Add(gain))
		for _, cursor := range append(beside, p) {
			cursor.Advance(stride)
		}
	})
}

func (f floats) Store(p simd.Ptr, x []simd.Vec) {
	for i, v := range x {
		f.part.Store(p.At(i*f.b.Lanes(simd.F32)), v)
	}
}

// prefetch lets each pass fetch what the other will need, so that memory is busy throughout.
func (f floats) prefetch(p simd.Ptr) {
	if f.width > 2 {
		skeleton.Prefetch(p, f.width*f.b.Lanes(simd.F32))
	}
}
