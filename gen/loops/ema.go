package loops

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var DecayingMean = define[loop.EMA]("DecayingMean", "writes the exponential moving average of each row.", func(b *simd.Builder) {
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		skeleton.AlongTime(b, skeleton.Course{Float: f, ScanDim: loop.ScanDim, Runs: true}, func(t *skeleton.Timeline) func() {
			rate, decay := t.Number("Rate"), t.PowersOf(t.Number("Decay"))
			return func() { ema{Timeline: t, rate: rate, decay: decay}.walk() }
		})
	})
})

// ema is an exponential moving average along one row.
type ema struct {
	*skeleton.Timeline
	rate   skeleton.Doubles
	decay  *skeleton.DecayPowers
	x, dst simd.Ptr
	sum    skeleton.Recurrence
	y      skeleton.Doubles // the latest outputs
}

func (e ema) walk() {
	b := e.B
	e.x, e.dst, e.sum = e.Series("X"), e.Series("Dst"), e.CompensatedIf("Slow", e.PerChannel(0), e.decay)
	b.If(b.Arg("Origin").Eq(b.Int(int(loop.FromFirst))), func() { e.sum.Carry.Set(e.Shrunk(e.LoadChannels(e.x, e.Kind()))) })
	b.If(b.Arg("Origin").Eq(b.Int(int(loop.FromAverage))), func() {
		e.sum.Carry.Set(e.Shrunk(e.LoadChannels(e.State("Average"), simd.F64)).Mul(e.Number("Weight")))
	})
	e.y = e.Zeros()
	b.IfElse(b.Arg("Debias").IsZero(), e.plainSteps, e.debiasedSteps)
	b.IfGiven("Average", func() { e.StoreChannels(e.State("Average"), e.Flushed(e.LastStep(e.y))) })
}

// scan takes in the values that are so many elements ahead.
func (e ema) scan(now skeleton.Moment, ahead int) skeleton.Doubles {
	return e.sum.Scan(now.Load(e.x.At(ahead)).Mul(e.Shrunk(e.rate)))
}

func (e ema) plainSteps() {
	finish := func(now skeleton.Moment, ahead int, scanned skeleton.Doubles) {
		e.y.Set(e.Grown(e.sum.Join(scanned)))
		now.Store(e.dst.At(ahead), e.y)
	}
	// A scan in one register is one long chain, so several are interleaved.
	var scans []skeleton.Doubles
	if e.Width == 1 {
		scans = make([]skeleton.Doubles, 4)
	}
	e.Resumable(e.sum.State(), func() {
		e.StepsInBulk(len(scans), func(now skeleton.Moment) {
			e.B.Interleave(len(scans), func(i int) { scans[i] = e.scan(now, i*loop.ScanLanes) })
			for i, scanned := range scans {
				finish(now, i*loop.ScanLanes, scanned)
			}
		}, func(now skeleton.Moment) { finish(now, 0, e.scan(now, 0)) })
	})
}

// debiasedSteps divides the average by the same average of ones, which is its weight. plainSteps can resume from it.
func (e ema) debiasedSteps() {
	weight := e.CompensatedIf("Slow", e.Number("Weight"), e.decay)
	gain := weight.Scan(e.rate)
	total := gain.Vars()
	// Beside a tiny weight even a subnormal sum counts, so nothing is flushed.
	e.Resumable(nil, func() {
		e.Steps(func(now skeleton.Moment) {
			sum := e.sum.Join(e.scan(now, 0))
			total.Set(weight.Join(gain))
			e.y.Set(e.Grown(sum.Over(total)))
			now.Store(e.dst, e.y)
		})
	}, slices.Concat(e.sum.State(), weight.State())...)
	e.B.Field("EndWeight").StoreFirst(e.LastStep(total)[0])
}
