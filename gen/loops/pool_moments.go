package loops

import (
	"math"
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The mean and the variance. In float64 no product of float32 leaves the range, and there are digits to spare for cancellation.
var (
	Moments = defineFold("Moments", "folds w·x into Sum and w·x² into Squares.", fold{
		Reductions: reductions{skeleton.Sum64("Sum"), skeleton.Sum64("Squares")}, ZeroAddsNothing: true, Terms: sumAndSquares,
	})

	Spread = define[loop.Fold]("Spread", "finishes Moments. SecondResult is the spread, and both are rare if too much of that has cancelled.", func(b *simd.Builder) {
		b.EitherWay("StdDev", func(root bool) { skeleton.Finish(func(o outputs) simd.Vec { return meanAndSpread(o, root) })(b) })
	})

	MergePosition = define[loop.MergePosition]("MergePosition", "is running.MergeMoments with the values of one position.", func(b *simd.Builder) {
		b.EitherWay("Outweighs", func(outweighs bool) { mergePosition(b, outweighs) })
	})
)

func sumAndSquares(at position) terms {
	x := at.WideX()
	weighed := at.Weigh64(x)
	return append(bothHalves(weighed), terms{{X: weighed[0], Factor: x[0]}, {X: weighed[1], Factor: x[1]}}...)
}

// The mean square may be countedLoss times the variance over the number of terms, or leastLoss times, whichever is more.
// The digits that are left then outlast the rounding of the sums.
const leastLoss, countedLoss = 1 << 14, 1 << 30

func meanAndSpread(o outputs, root bool) simd.Vec {
	var means, spreads [2]simd.Vec
	o.Interleave(2, func(half int) {
		plane := o.Half(half)
		inverse, several := divided(o.F64(1), plane("Divisor")), plane("Count").Greater(o.F64(1))
		mean, square := plane("Sum").Mul(inverse), plane("Squares").Mul(inverse)
		variance := several.Keep(mean.NegMulAdd(mean, square))
		cancelled := variance.Mul(o.F64(countedLoss)).Less(square.Mul(plane("Count").Min(o.F64(countedLoss / leastLoss))))
		rare := cancelled.And(several).Or(vmath.NotFinite(square))
		means[half], spreads[half] = skeleton.NaNIf(rare, mean), skeleton.NaNIf(rare, variance.Mul(plane("Bessel")))
		if root {
			spreads[half] = spreads[half].Sqrt()
		}
	})
	o.Plane("SecondResult").Store(simd.Narrow(spreads[0], spreads[1]))
	return simd.Narrow(means[0], means[1])
}

// mergePosition moves the heavier of the two means, so that a light outlier cannot round that away.
func mergePosition(b *simd.Builder, outweighs bool) {
	lanes, moments, values, left := b.Lanes(simd.F64), b.Cursor("Moments"), b.Cursor("X"), b.Arg("N").Var()
	own, other, fields := b.Field("Own").Splat(), b.Field("Other").Splat(), newTriples(b)
	merge := func(x simd.Vec, parts [3]simd.Part) {
		old := fields.load(moments, parts)
		mean, rest, within := old[0], old[1], old[2].Mul(own)
		gap := x.Sub(mean).Sub(rest)
		from, move := mean, gap.MulAdd(other, rest)
		if outweighs {
			from, move = x, gap.Mul(own).Neg()
		}
		moved := from.Add(move)
		next := [3]simd.Vec{moved.Var(), move.Sub(moved.Sub(from)).Var(), gap.Mul(other).MulAdd(gap.Mul(own), within).Var()}
		wild := vmath.NotFinite(gap)
		b.Rarely(wild.Any(), func() {
			next[0].Set(wild.Select(x.MulAdd(other, mean.Mul(own)), next[0]))
			next[1].Set(wild.Not().Keep(next[1]))
			next[2].Set(wild.Select(within.Add(x.Sub(x)).Add(x.Const(math.Inf(1))), next[2]))
		})
		fields.store(moments, parts, next)
	}
	b.While(left.AtLeast(lanes), func() {
		merge(values.LoadWidened(), [3]simd.Part{})
		moments.Step(3 * lanes)
		values.Step(lanes)
		left.Step(-lanes)
	})
	b.If(left.AtLeast(1), func() {
		n := left.Times(3)
		merge(b.HalfPart(left, 0).LoadWidened(values), [3]simd.Part{b.Part(simd.F64, n, 0), b.Part(simd.F64, n, lanes), b.Part(simd.F64, n, 2*lanes)})
	})
}

// triples moves records of three float64 between memory and a Vec for each field.
// The lanes are no multiple of 3, so in three Vecs of memory each lane holds each field once: a field takes two selects and a shuffle.
type triples struct {
	lanes int
	third [2]simd.Cond // the lanes whose number is 0, and 1, modulo 3
}

func newTriples(b *simd.Builder) triples {
	t := triples{lanes: b.Lanes(simd.F64)}
	for i := range t.third {
		t.third[i] = b.Table(simd.F64, func(lane int) float64 { return float64(lane % 3) }).Eq(b.F64(float64(i)))
	}
	return t
}

// pick takes each lane from choice(lane), which is the same for lanes that are 3 apart.
func (t triples) pick(choice func(lane int) simd.Vec) simd.Vec {
	return t.third[0].Select(choice(0), t.third[1].Select(choice(1), choice(2)))
}

// holder says which of three Vecs of memory has a field in a lane.
func (t triples) holder(field, lane int) int {
	return slices.IndexFunc([]int{0, 1, 2}, func(vec int) bool { return (vec*t.lanes+lane)%3 == field })
}

func (t triples) load(p simd.Ptr, parts [3]simd.Part) (fields [3]simd.Vec) {
	var stored [3]simd.Vec
	for vec, part := range parts {
		stored[vec] = part.Load(p.At(vec * t.lanes))
	}
	for field := range fields {
		mixed := t.pick(func(lane int) simd.Vec { return stored[t.holder(field, lane)] })
		fields[field] = mixed.Shuffle(func(record int) int { return (3*record + field) % t.lanes })
	}
	return fields
}

func (t triples) store(p simd.Ptr, parts [3]simd.Part, fields [3]simd.Vec) {
	for field, x := range fields {
		fields[field] = x.Shuffle(func(lane int) int { return (t.holder(field, lane)*t.lanes + lane) / 3 })
	}
	for vec, part := range parts {
		part.Store(p.At(vec*t.lanes), t.pick(func(lane int) simd.Vec { return fields[(vec*t.lanes+lane)%3] }))
	}
}
