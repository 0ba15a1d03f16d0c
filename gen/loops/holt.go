package loops

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var HoltSteps = define[loop.Holt]("HoltSteps", "moves Holt or Holt-Winters through the steps of each row.", func(b *simd.Builder) {
	g := simd.Hoist(b, func(name string) skeleton.Doubles { return skeleton.Doubles{b.Field("Gains." + name).Splat()} })
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		skeleton.AcrossChannels(b, f, []int{b.Registers / 8}, func(t *skeleton.Timeline) { holtSteps(t, g) })
	})
})

var HoltForecast = define[loop.HoltForecast]("HoltForecast", "writes the predictions of the steps to come. It does not read X.", func(b *simd.Builder) {
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		skeleton.AcrossChannels(b, f, slices.Compact([]int{4, b.Registers / 8}), holtForecast)
	})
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
	level, term := s.separate(x, kind)
	return s.approach(level, term, g)
}

// separate is what the value x alone says of the level and of the term.
func (s holtState) separate(x skeleton.Doubles, kind seasonKind) (level, term skeleton.Doubles) {
	switch kind {
	case additive:
		return x.Sub(s.term), x.Sub(s.level)
	case multiplicative: // a factor of zero hides the other one
		return x.Div(s.term).Where(s.term.Zero(), s.level), x.Div(s.level).Where(s.level.Zero(), s.term)
	}
	return x, nil
}

// approach moves a state by its gains toward a level and, unless it is nil, a term.
func (s holtState) approach(level, term skeleton.Doubles, g gains) holtState {
	if term != nil {
		term = term.MulAdd(g("Gamma"), s.term.Mul(g("SeasonKeep")))
	}
	return holtState{s.level.MulAdd(g("LevelKeep"), level.Mul(g("Alpha"))), level.Sub(s.level).MulAdd(g("TrendGain"), s.trend), term}
}

// where is s, with another state in some lanes.
func (s holtState) where(lanes []simd.Cond, other holtState) holtState {
	if len(s.term) > 0 {
		s.term = s.term.Where(lanes, other.term)
	}
	return holtState{s.level.Where(lanes, other.level), s.trend.Where(lanes, other.trend), s.term}
}

// set changes the level and the trend, which are variables.
func (s holtState) set(to holtState) {
	s.level.Set(to.level)
	s.trend.Set(to.trend)
}

func loadShrunk(t *skeleton.Timeline, field string) skeleton.Doubles {
	return t.Shrunk(t.LoadChannels(t.State(field), simd.F64))
}

func holtSteps(t *skeleton.Timeline, g gains) {
	b := t.B
	level, trend := loadShrunk(t, "Level").Vars(), loadShrunk(t, "Trend").Vars()
	x, dst, stride := t.SeriesOnDemand("X"), t.Series("Dst"), b.Arg("KeepStride")
	keep := t.Follow(b.Pointer("Keep").Add(t.Row.Mul(b.Arg("Steps")).Mul(stride)), stride)
	seasonalSteps(t, func(now skeleton.Moment, kind seasonKind, season *season) {
		state := holtState{level, trend, season.term()}
		coasted := state.coast(g)
		b.IfElse(keep.LoadInt().IsZero(), func() { b.If(b.Arg("Padded").IsZero(), func() { state.set(coasted) }) }, func() {
			t.Prefetch(x)
			next := coasted.correct(t.Shrunk(now.Load(x)), g, kind)
			state.set(next)
			season.learn(next.term)
			b.Rarely(b.IsNil("KeepChannels").Not(), func() {
				// Such a call has one step. Reading the old state again keeps it from taking registers in all the others.
				old, padded := holtState{loadShrunk(t, "Level"), loadShrunk(t, "Trend"), state.term}, b.Arg("Padded").Splat(simd.I64).Greater(b.I64(0))
				kept := holtState{level, trend, next.term}.where(missingChannels(t), coasted.where([]simd.Cond{padded}, old))
				state.set(kept)
				season.learn(kept.term)
			})
		})
		b.IfElse(b.Arg("Predict").IsZero(), func() { now.Store(dst, t.Grown(level)) }, func() { now.Store(dst, t.Grown(kind.apply(coasted.level, coasted.term))) })
	})
	t.StoreChannels(t.State("Level"), t.Flushed(t.Grown(level)))
	t.StoreChannels(t.State("Trend"), t.Flushed(t.Grown(trend)))
}

// missingChannels finds the lanes whose flag in KeepChannels is zero.
func missingChannels(t *skeleton.Timeline) []simd.Cond {
	flags, missing := t.B.Pointer("KeepChannels").Add(t.Channel), make([]simd.Cond, t.Width)
	for i := range missing {
		missing[i] = zeroFlags(t.B, flags.At(i*t.B.Lanes(simd.F64)))()
	}
	return missing
}

func holtForecast(t *skeleton.Timeline) {
	b := t.B
	level, trend := loadShrunk(t, "Level"), loadShrunk(t, "Trend")
	dst, phi, reach := t.Series("Dst"), t.Number("Phi"), t.Number("Reach").Vars()
	seasonalSteps(t, func(now skeleton.Moment, kind seasonKind, season *season) {
		reach.Set(reach.MulAdd(phi, phi))
		now.Store(dst, t.Grown(kind.apply(trend.MulAdd(reach, level), season.term())))
	})
	b.Field("EndReach").StoreFirst(reach[0])
}
