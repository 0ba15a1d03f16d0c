package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

var Decays = define[loop.Decays]("Decays", "writes d = 2^((Now−Before)·Scale) to Decays, and 1−d to Rates.", func(b *simd.Builder) {
	// What is left after so many half-lives is far below the last digit of the old average. Making it 0 keeps products of decays from turning subnormal.
	const forgotten = -300
	now, before, decays, rates := b.Cursor("Now"), b.Cursor("Before"), b.Cursor("Decays"), b.Cursor("Rates")
	scale := b.Field("Scale").Splat()
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		exp2 := vmath.Exp2Parts
		if f.Is64 {
			exp2 = vmath.FullExp2Parts
		}
		skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{now, before, decays, rates}, func(at skeleton.DoubleSlot) {
			exponent := unsignedToDouble(at.F64.Load(now).Sub(at.F64.Load(before))).Mul(scale)
			power, excess := exp2(exponent.Less(b.F64(forgotten)).Select(b.F64(vmath.LeastExponent64), exponent))
			at.F64.Store(decays, power.MulAdd(excess, power))
			at.F64.Store(rates, power.NegMulAdd(excess, b.F64(1).Sub(power)))
		})
	})
})

// unsignedToDouble rounds once. It puts each half of n in the mantissa of a power of two, and takes the powers away.
func unsignedToDouble(n simd.Vec) simd.Vec {
	b := n.Builder()
	high, low := b.F64(0x1p84).Or(n.Shr(32)), b.F64(0x1p52).Or(n.And(b.I64(1<<32-1)))
	return high.Sub(b.F64(0x1p84 + 0x1p52)).Add(low)
}

var DebiasDecays = define[loop.Debiasing]("DebiasDecays", "turns Decays and Rates into the shares of the old average and of the new value, where each value starts with a weight of 1.", func(b *simd.Builder) {
	skeleton.AlongTables(b, func(t *skeleton.Timeline) {
		decays, rates := t.Table("Decays"), t.Table("Rates")
		older, total := t.Compensated(t.Number("Weight").Sub(t.Constant(1)), nil), t.Zeros() // older leaves out the latest step's weight
		t.Resumable(older.State(), func() {
			t.Steps(func(now skeleton.Moment) {
				decay, rate := now.PerStep(decays), now.PerStep(rates)
				for i, weight := range nextTimed(t, older, decay, rate, now.Load(decays)) {
					var sum simd.Vec
					decay[i], rate[i], sum = debiasedShares(weight)
					total[i].Set(sum)
				}
				now.Store(decays, decay)
				now.Store(rates, rate)
			})
		})
		b.Field("EndWeight").StoreFirst(t.LastStep(total)[0])
	})
})

// debiasedShares are those of an average that has the given weight left, and of a value of weight 1.
func debiasedShares(weight simd.Vec) (decay, rate, total simd.Vec) {
	total = weight.Add(weight.Const(1))
	rate = weight.Const(1).Div(total)
	return weight.Mul(rate), rate, total
}

// nextTimed takes the next steps of a recurrence whose decays vary. A rate has digits that a decay near 1 lacks, and so tells its error.
func nextTimed(t *skeleton.Timeline, r skeleton.Recurrence, decay, rate, u skeleton.Doubles) skeleton.Doubles {
	locals, byLane := t.ScanVarying(decay, u, rate)
	return r.JoinVarying(locals[0], byLane, t.Constant(1).Sub(t.Latest(byLane)).Sub(t.Latest(locals[1])))
}

var TimedMean = define[loop.TimedEMA]("TimedMean", "writes the exponential moving average of one row, whose steps have decays of their own.", func(b *simd.Builder) {
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		skeleton.AlongTime(b, skeleton.Course{Float: f, ScanDim: 1}, func(t *skeleton.Timeline) func() { return func() { timedMean(t) } })
	})
})

func timedMean(t *skeleton.Timeline) {
	x, dst, decays, rates := t.Series("X"), t.Series("Dst"), t.Table("Decays"), t.Table("Rates")
	average, y := t.Compensated(t.Shrunk(t.LoadChannels(t.State("Average"), simd.F64)), nil), t.Zeros()
	t.Resumable(average.State(), func() {
		t.Steps(func(now skeleton.Moment) {
			rate := now.PerStep(rates)
			y.Set(t.Grown(nextTimed(t, average, now.PerStep(decays), rate, t.Shrunk(now.Load(x)).Mul(rate))))
			now.Store(dst, y)
		})
	})
	t.StoreChannels(t.State("Average"), t.Flushed(t.LastStep(y)))
}
