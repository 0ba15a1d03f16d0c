package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var DecayingMean = define[loop.EMA]("DecayingMean", "writes the exponential moving average of each row.", func(b *simd.Builder) {
	b.EitherWay("Debias", func(debias bool) {
		skeleton.AlongTime(b, false, loop.ScanDim, func(t *skeleton.Timeline) func() { return ema(t, debias) })
	})
})

// ema runs the average from zero beside the same average of ones, which is its weight, and divides them if debias is set.
func ema(t *skeleton.Timeline, debias bool) (walk func()) {
	b, rate := t.B, t.Number("Rate")
	decay := t.PowersOf(t.Number("Decay"))
	gain := t.Recurrence(nil, decay).Scan(rate)
	return func() {
		x, dst := t.Series("X"), t.Series("Dst")
		sum, weight := t.Recurrence(t.PerChannel(0), decay), t.Recurrence(t.Number("Weight"), decay)
		b.If(b.Arg("Origin").Eq(b.Int(loop.FromFirst)), func() { sum.Carry.Set(t.LoadChannels(x, simd.F32)) })
		b.If(b.Arg("Origin").Eq(b.Int(loop.FromAverage)), func() {
			sum.Carry.Set(t.LoadChannels(t.State("Average"), simd.F64).Mul(weight.Carry))
		})

		y, total := t.Each(func(_, _ int) simd.Vec { return b.F64(0) }).Vars(), gain.Vars()
		finish := func(now skeleton.Moment, dst simd.Ptr, local skeleton.Doubles) {
			next := sum.Join(local)
			if debias {
				total.Set(weight.Join(gain))
				next = next.Over(total)
			}
			y.Set(next)
			now.Store(dst, y)
		}
		// A scan in one register is one long chain, so several are interleaved. With debias the division sets the pace.
		var locals []skeleton.Doubles
		if !debias && t.Width == 1 {
			locals = make([]skeleton.Doubles, 4)
		}
		t.StepsInBulk(len(locals), func(now skeleton.Moment) {
			b.Interleave(len(locals), func(i int) { locals[i] = sum.Scan(now.Load(x.At(i * loop.ScanLanes)).Mul(rate)) })
			for i, local := range locals {
				finish(now, dst.At(i*loop.ScanLanes), local)
			}
		}, func(now skeleton.Moment) { finish(now, dst, sum.Scan(now.Load(x).Mul(rate))) })
		b.IfGiven("Average", func() {
			t.StoreChannels(t.State("Average"), t.LastStep(y).Flushed())
			if debias {
				b.Field("EndWeight").StoreFirst(t.LastStep(total)[0])
			}
		})
	}
}
