package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var GrowingMean = defineRunningSums("GrowingMean", "writes the mean, flat or rising, of each row's steps so far.", skeleton.Course{Runs: true}, growingMean)

// runningSums are the plain sum along a block and, for rising weights, a weighted one.
type runningSums struct {
	*skeleton.Timeline
	sum, ramp skeleton.Recurrence
}

func defineRunningSums(name, doc string, course skeleton.Course, walk func(r runningSums)) Loop {
	course.ScanDim = loop.ScanDim
	return define[loop.RunningSums](name, doc, func(b *simd.Builder) {
		skeleton.AlongTime(b, course, func(t *skeleton.Timeline) func() {
			return func() { withRunningSums(t, walk) }
		})
	})
}

func withRunningSums(t *skeleton.Timeline, walk func(r runningSums)) {
	minusZero := t.PerChannel(math.Copysign(0, -1)) // which changes no bit of the first value
	r := runningSums{t, t.Recurrence(minusZero, nil), t.Recurrence(minusZero, nil)}
	t.Resumable([]skeleton.Doubles{r.sum.Carry, r.ramp.Carry}, func() { walk(r) })
}

// steps writes the steps of the walk for flat weights, and for rising ones.
func (r runningSums) steps(body func(now skeleton.Moment, rising bool)) {
	r.B.EitherWay("Rising", func(rising bool) { r.Steps(func(now skeleton.Moment) { body(now, rising) }) })
}

func growingMean(r runningSums) {
	x, dst, k := r.Series("X"), r.Series("Dst"), r.Count()
	r.steps(func(now skeleton.Moment, rising bool) {
		v, total := now.Load(x), k.Doubles
		if rising {
			half := r.Constant(0.5)
			v, total = v.Mul(k.Doubles), k.Mul(k.MulAdd(half, half))
		}
		now.Store(dst, r.sum.Next(v).Over(total))
		k.Tick()
	})
}
