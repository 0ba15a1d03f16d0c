package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

var Decays = define[loop.Decays]("Decays", "writes d = 2^((Now−Before)·Scale) to Decays, and 1−d to Rates.", func(b *simd.Builder) {
	// What is left after so many half-lives is far below the least float32. Making it 0 keeps products of decays from turning subnormal.
	const forgotten = -300
	now, before, decays, rates := b.Cursor("Now"), b.Cursor("Before"), b.Cursor("Decays"), b.Cursor("Rates")
	scale := b.Field("Scale").Splat()
	skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{now, before, decays, rates}, func(at skeleton.DoubleSlot) {
		exponent := unsignedToDouble(at.Wide.Load(now).Sub(at.Wide.Load(before))).Mul(scale)
		power, excess := vmath.Exp2Parts(exponent.Less(b.F64(forgotten)).Select(b.F64(vmath.LeastExponent64), exponent))
		at.Wide.Store(decays, power.MulAdd(excess, power))
		at.Wide.Store(rates, power.NegMulAdd(excess, b.F64(1).Sub(power)))
	})
})

// unsignedToDouble rounds once. It puts each half of n in the mantissa of a power of two, and takes the powers away.
func unsignedToDouble(n simd.Vec) simd.Vec {
	b := n.Builder()
	high, low := b.F64(0x1p84).Or(n.Shr(32)), b.F64(0x1p52).Or(n.And(b.I64(1<<32-1)))
	return high.Sub(b.F64(0x1p84 + 0x1p52)).Add(low)
}

var TimedMean = define[loop.TimedEMA]("TimedMean", "writes the exponential moving average of one row, whose steps have decays of their own.", func(b *simd.Builder) {
	skeleton.AlongTime(b, skeleton.Course{ScanDim: 1}, func(t *skeleton.Timeline) func() { return func() { timedMean(t) } })
})

// timedMean blends each value in at its rate or, with Debias, divides the decaying sum by that of ones.
func timedMean(t *skeleton.Timeline) {
	b := t.B
	x, dst := t.Series("X"), t.Series("Dst")
	decays, rates := t.Follow(b.Pointer("Decays"), b.Int(1)), t.Follow(b.Pointer("Rates"), b.Int(1))
	sum, y := t.LoadChannels(t.State("Average"), simd.F64).Vars(), t.Zeros()
	b.IfElse(b.Arg("Debias").IsZero(), func() {
		t.Steps(func(now skeleton.Moment) {
			y.Set(t.Varying(now.PerStep(decays), []skeleton.Doubles{sum}, now.Load(x).Mul(now.PerStep(rates)))[0])
			now.Store(dst, y)
		})
	}, func() {
		weight := t.Number("Weight").Vars()
		sum.Set(sum.Mul(weight))
		total := weight
		if t.Scans() {
			total = t.Zeros()
		}
		t.Steps(func(now skeleton.Moment) {
			sums := t.Varying(now.PerStep(decays), []skeleton.Doubles{sum, weight}, now.Load(x), t.Constant(1))
			total.Set(sums[1])
			y.Set(sums[0].Over(total))
			now.Store(dst, y)
		})
		b.Field("EndWeight").StoreFirst(t.LastStep(total)[0])
	})
	t.StoreChannels(t.State("Average"), t.LastStep(y).Flushed())
}
