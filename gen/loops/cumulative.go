package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var GrowingMean = defineRunningSums("GrowingMean", "writes the mean, flat or rising, of each row's steps so far.", false, growingMean)

// runningSums are the plain sum along a block and, for rising weights, a weighted one.
type runningSums struct {
	*timeline
	sum, ramp recurrence
	rising    bool
}

func defineRunningSums(name, doc string, backward bool, walk func(r runningSums)) Loop {
	return define[loop.RunningSums](name, doc, func(b *simd.Builder) {
		b.EitherWay("Rising", func(rising bool) {
			alongTime(b, backward, func(t *timeline) func() {
				return func() { withRunningSums(t, rising, walk) }
			})
		})
	})
}

func withRunningSums(t *timeline, rising bool, walk func(r runningSums)) {
	b := t.b
	r := runningSums{t, recurrence{t: t, carry: t.perChannel(0).vars()}, recurrence{t: t, carry: t.perChannel(0).vars()}, rising}
	eachSum := func(visit func(saved simd.Ptr, carry doubles)) {
		visit(b.Pointer("Sums").Add(t.channel), r.sum.carry)
		if rising {
			visit(b.Pointer("Ramps").Add(t.channel), r.ramp.carry)
		}
	}
	b.Rarely(b.Arg("Resume").AtLeast(1), func() {
		eachSum(func(saved simd.Ptr, carry doubles) { carry.set(t.loadChannels(saved, simd.F64)) })
	})
	walk(r)
	b.IfGiven("Sums", func() { eachSum(t.storeChannels) })
}

func growingMean(r runningSums) {
	x, dst, k := r.series("X"), r.series("Dst"), r.count()
	r.steps(func(now moment) {
		v, total := now.Load(x), k.doubles
		if r.rising {
			half := r.constant(0.5)
			v, total = v.mul(k.doubles), k.mul(k.mulAdd(half, half))
		}
		now.Store(dst, r.sum.next(v).over(total))
		k.tick()
	})
}
