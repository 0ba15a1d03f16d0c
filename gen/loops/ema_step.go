package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// These take one step of many streams, each in a lane. They round as DecayingMean and TimedMean do on a row of one step.
var (
	DecayingStep = define[loop.EMAStep]("DecayingStep", "takes one step of N exponential moving averages.", decayingStep)
	TimedStep    = define[loop.TimedStep]("TimedStep", "takes one step of N exponential moving averages, each with a decay of its own.", timedStep)
)

var MoveClocks = define[loop.Clocks]("MoveClocks", "counts a step for each of N streams, and sets the Time of those that keep it to Now.", func(b *simd.Builder) {
	now, time, steps, keep := b.Cursor("Now"), b.Cursor("Time"), b.Cursor("Steps"), b.Cursor("Keep")
	missingLanes := zeroFlags(b, keep)
	skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{now, time, steps, keep}, func(at skeleton.DoubleSlot) {
		at.F64.Store(time, missingLanes().Select(at.F64.Load(time), at.F64.Load(now)))
		at.F64.Store(steps, at.F64.Load(steps).Add(b.I64(1)))
	})
})

// streamLanes are one register of a loop.Streams.
type streamLanes struct {
	skeleton.DoubleSlot
	x, average, weight simd.Vec // the average is shrunk
	kept               simd.Cond
	setWeight          func(simd.Vec)
}

// eachStream stores the average that step returns, which is shrunk, in the lanes that are kept.
func eachStream(b *simd.Builder, f skeleton.Float, step func(s streamLanes) simd.Vec, cursors ...simd.Ptr) {
	dst, x, average, weight, keep := b.Cursor("Dst").As(f.Kind()), b.Cursor("X").As(f.Kind()), b.Cursor("Average"), b.Cursor("Weight"), b.Cursor("Keep")
	missingLanes := zeroFlags(b, keep)
	skeleton.EachDouble(b, b.Arg("N"), append(cursors, dst, x, average, weight, keep), func(at skeleton.DoubleSlot) {
		missing, before := missingLanes(), at.F64.Load(average)
		s := streamLanes{DoubleSlot: at, x: at.Load(f, x), average: shrunk(f, before), weight: at.F64.Load(weight), kept: missing.Not()}
		s.setWeight = func(w simd.Vec) { at.F64.Store(weight, missing.Select(s.weight, w)) }
		y := f.Grown(skeleton.Doubles{step(s)})
		at.Store(f, dst, missing.Select(before, y[0]))
		at.F64.Store(average, missing.Select(before, f.Flushed(y)[0]))
	})
}

func shrunk(f skeleton.Float, x simd.Vec) simd.Vec { return f.Shrunk(skeleton.Doubles{x})[0] }

func decayingStep(b *simd.Builder) {
	decay, rate, one := b.Field("Decay").Splat(), b.Field("Rate").Splat(), b.F64(1)
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		gain := shrunk(f, rate)
		eachStream(b, f, func(s streamLanes) simd.Vec {
			y := s.average.MulAdd(decay, s.x.Mul(gain)).Var()
			b.Rarely(s.F64.And(s.kept.And(s.weight.Less(one))).Any(), func() {
				fresh, before := s.weight.Eq(b.F64(0)), b.F64(0).Var()
				b.If(b.Arg("FromFirst").AtLeast(1), func() { before.Set(shrunk(f, s.x)) })
				weight := fresh.Select(b.Field("StartWeight").Splat(), s.weight)
				sum, total := fresh.Select(before, s.average.Mul(weight)).MulAdd(decay, s.x.Mul(gain)), weight.MulAdd(decay, rate)
				biased := weight.Less(one)
				y.Set(biased.Select(sum.Mul(one.Div(total)), sum))
				s.setWeight(biased.And(total.LessEq(b.Field("FullWeight").Splat())).Select(total, one))
			})
			return y
		})
	})
}

func timedStep(b *simd.Builder) {
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		b.EitherWay("Debias", func(debias bool) {
			decays, rates, zero, one := b.Cursor("Decays"), b.Cursor("Rates"), b.F64(0), b.F64(1)
			eachStream(b, f, func(s streamLanes) simd.Vec {
				started := s.weight.Greater(zero)
				decay, rate, total := started.Keep(s.F64.Load(decays)), started.Select(s.F64.Load(rates), one), one
				if debias {
					decay, rate, total = debiasedShares(s.weight.Sub(one).MulAdd(decay, decay))
				}
				s.setWeight(total)
				return started.Keep(s.average).MulAdd(decay, shrunk(f, s.x).Mul(rate))
			}, decays, rates)
		})
	})
}
