package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// Nothing here is fused, so the bits are those of package generic, which takes a lone series.
var (
	HoltSteps = defineHolt("HoltSteps", "moves Holt or Holt-Winters through steps that are all kept.", holtSteps)
	HoltCoast = defineHolt("HoltCoast", "writes the levels or predictions of steps without values. It does not read X.", holtCoast)
)

func defineHolt(name, doc string, walk func(t *timeline, s season)) Loop {
	return define[loop.Holt](name, doc, func(b *simd.Builder) {
		with := func(kind seasonKind) {
			acrossChannels(b, b.Registers/8, false, func(t *timeline) { walk(t, newSeason(t, kind)) })
		}
		b.IfElse(b.IsNil("Season"), func() { with(noSeason) }, func() {
			b.IfElse(b.Arg("Multiplicative").IsZero(), func() { with(additive) }, func() { with(multiplicative) })
		})
	})
}

func holtSteps(t *timeline, s season) {
	alpha, keep, gain := t.number("Alpha"), t.number("LevelKeep"), t.number("TrendGain")
	level, trend := t.loadChannels(t.state("Level"), simd.F64).vars(), t.loadChannels(t.state("Trend"), simd.F64).vars()
	x, dst, predict := t.series("X"), t.series("Dst"), t.b.Arg("Predict")
	t.steps(func(now moment) {
		v, expected, term := now.Load(x), level.add(trend), s.term()
		adjusted := s.remove(v, term)
		level.set(adjusted.mul(alpha).add(expected.mul(keep)))
		trend.set(trend.add(adjusted.sub(expected).mul(gain)))
		t.b.IfElse(predict.IsZero(), func() { now.Store(dst, level) }, func() { now.Store(dst, s.apply(expected, term)) })
		s.learn(v, expected, term)
		s.turn()
	})
	t.storeChannels(t.state("Level"), level.flushed())
	t.storeChannels(t.state("Trend"), trend.flushed())
}

func holtCoast(t *timeline, s season) {
	level, trend := t.loadChannels(t.state("Level"), simd.F64), t.loadChannels(t.state("Trend"), simd.F64)
	dst, m, expected := t.series("Dst"), t.count(), level.vars()
	t.steps(func(now moment) {
		expected.set(level.add(trend.mul(m.doubles)))
		now.Store(dst, s.apply(expected, s.term()))
		m.tick()
		s.turn()
	})
	t.b.If(t.b.Arg("Advance").AtLeast(1), func() { t.storeChannels(t.state("Level"), expected) })
}
