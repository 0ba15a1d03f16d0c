package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var HoltErrors = define[loop.HoltErrors]("HoltErrors", "moves each candidate through the steps of one series, and adds up its squared errors.", func(b *simd.Builder) {
	const width = 4
	candidate := b.Int(0).Var()
	b.DoWhile(func() {
		holtErrors(skeleton.OneStrip(b, candidate, width))
		candidate.Step(width * b.Lanes(simd.F64))
	}, candidate.Less(b.Int(loop.Candidates)))
})

// holtErrors has a candidate in each lane. Their gains stay in memory, since the registers hold their states.
func holtErrors(t *skeleton.Timeline) {
	b := t.B
	lanes, place := b.Lanes(simd.F64), simd.Hoist(b, func(field string) simd.Ptr { return b.Field(field).Add(t.Channel) })
	load := func(field string) skeleton.Doubles { return t.LoadChannels(place(field), simd.F64).Vars() }
	level, trend, squares := load("Level"), load("Trend"), load("Squares")
	x, keep := t.Follow(b.Pointer("X"), b.Arg("Stride")), t.Follow(b.Pointer("Keep"), b.Int(1))
	// eachRegister coasts one register after another, so that few values are live at once.
	eachRegister := func(finish func(i int, coasted holtState, g gains) holtState) {
		for i := range level {
			g := func(name string) skeleton.Doubles {
				return skeleton.Doubles{place("Gains." + name).At(i * lanes).Load()}
			}
			next := finish(i, holtState{level: level[i : i+1], trend: trend[i : i+1]}.coast(g), g)
			level[i].Set(next.level[0])
			trend[i].Set(next.trend[0])
		}
	}
	seasonalSteps(t, func(_ skeleton.Moment, kind seasonKind, season *season) {
		b.IfElse(keep.LoadInt().IsZero(), func() {
			eachRegister(func(_ int, coasted holtState, _ gains) holtState { return coasted })
		}, func() {
			value, _ := x.Splat().Widen()
			eachRegister(func(i int, coasted holtState, g gains) holtState {
				if season != nil {
					coasted.term = skeleton.Doubles{season.now.At(i * lanes).Load()}
				}
				miss := value.Sub(kind.apply(coasted.level, coasted.term)[0])
				squares[i].Set(miss.MulAdd(miss, squares[i]))
				next := coasted.correct(skeleton.Doubles{value}, g, kind)
				if season != nil {
					season.now.At(i * lanes).Store(next.term[0])
				}
				return next
			})
		})
	})
	t.StoreChannels(place("Level"), level.Flushed())
	t.StoreChannels(place("Trend"), trend.Flushed())
	t.StoreChannels(place("Squares"), squares)
}
