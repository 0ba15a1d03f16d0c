package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var GrowingMean = define[loop.GrowingMean]("GrowingMean", "writes the mean, flat or rising, of each row's steps so far.", func(b *simd.Builder) {
	skeleton.AlongTime(b, skeleton.Course{ScanDim: loop.ScanDim, Runs: true}, func(t *skeleton.Timeline) func() { return func() { growingMean(t) } })
})

func growingMean(t *skeleton.Timeline) {
	x, dst, k := t.Series("X"), t.Series("Dst"), t.Count()
	sum := t.Recurrence(t.PerChannel(math.Copysign(0, -1)), nil) // −0 changes no bit of the first value
	t.Resumable(sum.State(), func() {
		t.B.EitherWay("Rising", func(rising bool) {
			t.Steps(func(now skeleton.Moment) {
				v, total := now.Load(x), k.Doubles
				if half := t.Constant(0.5); rising {
					v, total = v.Mul(k.Doubles), k.Mul(k.MulAdd(half, half))
				}
				now.Store(dst, sum.Next(v).Over(total))
				k.Tick()
			})
		})
	})
}
