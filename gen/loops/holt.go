package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var HoltSteps = define[loop.Holt]("HoltSteps", "moves Holt or Holt-Winters through the steps of each row.", func(b *simd.Builder) {
	skeleton.AcrossChannels(b, []int{b.Registers / 8, 1}, holtSteps)
})

var HoltForecast = define[loop.HoltForecast]("HoltForecast", "writes the predictions of the steps to come. It does not read X.", func(b *simd.Builder) {
	skeleton.AcrossChannels(b, []int{4, 1}, holtForecast)
})

// gains are the coefficients of a smoother: the same in all lanes, or a candidate's in each.
type gains func(name string) skeleton.Doubles

// holtState is what Holt-Winters knows between two steps, with the seasonal term of the later one.
type holtState struct{ level, trend, term skeleton.Doubles }

// coast is the state after a step that has no value.
func (s holtState) coast(g gains) holtState {
	return holtState{s.trend.MulAdd(g("Phi"), s.level), s.trend.Mul(g("Phi")), s.term}
}

// correct takes the value x into a state that has coasted to its step.
func (s holtState) correct(x skeleton.Doubles, g gains, kind seasonKind) holtState {
	level, term := x, s.term // what x alone says of them
	switch kind {
	case additive:
		level, term = x.Sub(s.term), x.Sub(s.level)
	case multiplicative: // a factor of zero hides the other one
		level, term = x.Div(s.term).Where(s.term.Zero(), s.level), x.Div(s.level).Where(s.level.Zero(), s.term)
	}
	if kind != noSeason {
		term = term.MulAdd(g("Gamma"), s.term.Mul(g("SeasonKeep")))
	}
	return holtState{s.level.MulAdd(g("LevelKeep"), level.Mul(g("Alpha"))), level.Sub(s.level).MulAdd(g("TrendGain"), s.trend), term}
}

func holtSteps(t *skeleton.Timeline) {
	b := t.B
	g := simd.Hoist(b, func(name string) skeleton.Doubles { return t.Number("Gains." + name) })
	level, trend := t.LoadChannels(t.State("Level"), simd.F64).Vars(), t.LoadChannels(t.State("Trend"), simd.F64).Vars()
	x, dst, missing := t.Series("X"), t.Series("Dst"), missingLanes(t)
	seasonalSteps(t, func(now skeleton.Moment, kind seasonKind, season *season) {
		coasted := holtState{level, trend, season.term()}.coast(g)
		next := coasted.correct(now.Load(x), g, kind)
		level.Set(next.level)
		trend.Set(next.trend)
		season.learn(next.term)
		b.If(b.Arg("Masked").AtLeast(1), func() {
			lanes := missing()
			level.Set(level.Where(lanes, coasted.level))
			trend.Set(trend.Where(lanes, coasted.trend))
			if kind != noSeason {
				season.learn(next.term.Where(lanes, coasted.term))
			}
		})
		b.IfElse(b.Arg("Predict").IsZero(), func() { now.Store(dst, level) }, func() { now.Store(dst, kind.apply(coasted.level, coasted.term)) })
	})
	b.If(b.Arg("Flush").AtLeast(1), func() {
		level.Set(level.Flushed())
		trend.Set(trend.Flushed())
	})
	t.StoreChannels(t.State("Level"), level)
	t.StoreChannels(t.State("Trend"), trend)
}

// missingLanes returns the function that finds, at each step of a walk, the lanes whose byte of Keep is zero.
func missingLanes(t *skeleton.Timeline) func() []simd.Cond {
	b := t.B
	perChannel := b.Arg("KeepPerChannel")
	first := b.Pointer("Keep").Add(t.Row.Mul(b.Arg("Steps"))).Add(t.Channel.Mul(perChannel))
	keep, ownByte := t.Follow(first, b.Arg("KeepStride")), b.I64(0xff).Var()
	b.If(perChannel.AtLeast(1), func() { ownByte.Set(laneBytes(b)) })
	gap := perChannel.Times(b.Lanes(simd.F64))
	return func() []simd.Cond {
		lanes := make([]simd.Cond, t.Width)
		for i, p := 0, keep; i < len(lanes); i, p = i+1, p.Add(gap) {
			lanes[i] = zeroBytes(p, ownByte)
		}
		return lanes
	}
}

// laneBytes has, in lane i, ones in byte i.
func laneBytes(b *simd.Builder) simd.Vec {
	return b.Table(simd.I64, func(lane int) float64 { return float64(int64(uint64(0xff) << (8 * lane))) })
}

// zeroBytes reads eight bytes, and holds in the lanes where those that own picks are zero.
func zeroBytes(p simd.Ptr, own simd.Vec) simd.Cond {
	return p.As(simd.I64).Splat().And(own).Eq(own.Const(0))
}

func holtForecast(t *skeleton.Timeline) {
	b := t.B
	level, trend := t.LoadChannels(t.State("Level"), simd.F64), t.LoadChannels(t.State("Trend"), simd.F64)
	dst, phi, reach := t.Series("Dst"), t.Number("Phi"), t.Number("Reach").Vars()
	seasonalSteps(t, func(now skeleton.Moment, kind seasonKind, season *season) {
		reach.Set(reach.MulAdd(phi, phi))
		now.Store(dst, kind.apply(trend.MulAdd(reach, level), season.term()))
	})
	b.Field("EndReach").StoreFirst(reach[0])
}
