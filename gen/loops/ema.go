package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var DecayingMean = define[loop.EMA]("DecayingMean", "writes the exponential moving average of each row.", func(b *simd.Builder) {
	b.EitherWay("Debias", func(debias bool) {
		alongTime(b, false, func(t *timeline) func() { return ema(t, debias) })
	})
})

// ema runs the average from zero beside the same average of ones, which is its weight, and divides them if debias is set.
func ema(t *timeline, debias bool) (walk func()) {
	b, rate := t.b, t.number("Rate")
	decay := t.powersOf(t.number("Decay"))
	gain := recurrence{t: t, decay: decay}.scan(rate)
	return func() {
		x, dst := t.series("X"), t.series("Dst")
		sum, weight := recurrence{t, t.perChannel(0).vars(), decay}, recurrence{t, t.number("Weight").vars(), decay}
		b.If(b.Arg("Origin").Eq(b.Int(loop.FromFirst)), func() { sum.carry.set(t.loadChannels(x, simd.F32)) })
		b.If(b.Arg("Origin").Eq(b.Int(loop.FromAverage)), func() {
			sum.carry.set(t.loadChannels(t.state("Average"), simd.F64).mul(weight.carry))
		})

		y, total := t.each(func(_, _ int) simd.Vec { return b.F64(0) }).vars(), gain.vars()
		finish := func(now moment, dst simd.Ptr, local doubles) {
			next := sum.join(local)
			if debias {
				total.set(weight.join(gain))
				next = next.over(total)
			}
			y.set(next)
			now.Store(dst, y)
		}
		// A scan in one register is one long chain, so several are interleaved. With debias the division sets the pace.
		var locals []doubles
		if !debias && t.width == 1 {
			locals = make([]doubles, 4)
		}
		t.stepsInBulk(len(locals), func(now moment) {
			b.Interleave(len(locals), func(i int) { locals[i] = sum.scan(now.Load(x.At(i * loop.ScanLanes)).mul(rate)) })
			for i, local := range locals {
				finish(now, dst.At(i*loop.ScanLanes), local)
			}
		}, func(now moment) { finish(now, dst, sum.scan(now.Load(x).mul(rate))) })
		b.IfGiven("Average", func() {
			t.storeChannels(t.state("Average"), t.lastStep(y).flushed())
			if debias {
				b.Field("EndWeight").StoreFirst(t.lastStep(total)[0])
			}
		})
	}
}
