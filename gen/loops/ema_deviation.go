package loops

import (
	"math"
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// With decay d and rate r = 1−d, let a step take the weight behind the average from W to W′. Then
//
//	gap     = W·(x − the average before x) = d·gap + W·(x − the previous x)
//	squares = Σw(x − the average)²/d       = d·squares + gap²·r/(W·W′)
//
// The average itself never appears, so a large one costs no digits, and a flat stretch adds nothing but zeros.

var DeviationShares = define[loop.DeviationShares]("DeviationShares", "fills the tables of DecayingDeviation.", func(b *simd.Builder) {
	skeleton.AlongTables(b, func(t *skeleton.Timeline) {
		b.EitherWay("Debias", func(debias bool) { deviationShares(t, debias) })
	})
})

// deviationShares works from 1−dᵗ, before and after each step.
// The variance is d·squares/(W′·(1 − correction + correction·pairs)), where pairs = 1 − Σw²/(Σw)² has a closed form that does not cancel.
func deviationShares(t *skeleton.Timeline, debias bool) {
	weights, gains, factors := t.Table("Weights"), t.Table("Gains"), t.Table("Factors")
	decay, rate, correction, one := t.Number("Decay"), t.Number("Rate"), t.Number("Correction"), t.Constant(1)
	perPair := correction.Mul(decay.Add(decay).Div(one.Add(decay)))
	seen, previous := t.Compensated(t.Constant(0), t.PowersOf(decay)), t.Constant(0).Vars()
	growth := seen.Scan(rate)
	t.Resumable(append(seen.State(), previous), func() {
		t.Steps(func(now skeleton.Moment) {
			after := seen.Join(growth)
			before := t.Earlier(after, previous)
			previous.Set(t.Latest(after))
			weight, total, pairs := one, one, before.Mul(t.Constant(2).Sub(before))
			if debias {
				weight, total, pairs = before.Max(rate), after, before // the first gap is 0, whatever its weight
			}
			divisor := pairs.MulAdd(perPair, total.Mul(one.Sub(correction)))
			now.Store(weights, weight)
			now.Store(gains, rate.Div(weight.Mul(total)))
			now.Store(factors, decay.Div(divisor.Apply(func(v simd.Vec) simd.Vec {
				return v.Greater(v.Const(0)).Select(v, v.Const(math.NaN()))
			})))
		})
	})
}

var DecayingDeviation = define[loop.Deviation]("DecayingDeviation", "writes the exponential moving standard deviation of each row.", func(b *simd.Builder) {
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		skeleton.AlongTime(b, skeleton.Course{Float: f, ScanDim: 1, Runs: true, Strip: 2}, func(t *skeleton.Timeline) func() {
			decay := t.PowersOf(t.Number("Decay"))
			newSquares := func() sumOfSquares { return plainSquares(t, decay) }
			if f.Is64 {
				fade, decayError := t.PowersOf(t.Number("Fade")), decay.RelativeError()
				newSquares = func() sumOfSquares { return scaledSquares(t, fade, decayError) }
			}
			return func() { decayingDeviation(t, decay, newSquares()) }
		})
	})
})

func decayingDeviation(t *skeleton.Timeline, decay *skeleton.DecayPowers, squares sumOfSquares) {
	x, dst, weights, gains, factors := t.Series("X"), t.Series("Dst"), t.Table("Weights"), t.Table("Gains"), t.Table("Factors")
	previous, gap := t.Shrunk(t.LoadChannels(x, t.Kind())).Vars(), t.Compensated(t.PerChannel(0), decay)
	t.Resumable(slices.Concat(gap.State(), squares.state), func() {
		t.Steps(func(now skeleton.Moment) {
			value := t.Shrunk(now.Load(x))
			change := value.MulAdd(t.Constant(0), value.Sub(t.Earlier(value, previous))) // NaN for an infinity
			previous.Set(t.Latest(value))
			now.Store(dst, t.Grown(squares.next(gap.Next(change.Mul(now.PerStep(weights))), now.PerStep(gains), now.PerStep(factors))))
		})
	}, previous)
}

// A sumOfSquares decays, takes in gain·gap², and gives the root of factor times itself.
type sumOfSquares struct {
	state []skeleton.Doubles
	next  func(gap, gain, factor skeleton.Doubles) skeleton.Doubles
}

// plainSquares is for float32, whose squares fit float64.
func plainSquares(t *skeleton.Timeline, decay *skeleton.DecayPowers) sumOfSquares {
	sum := t.Recurrence(t.PerChannel(0), decay)
	return sumOfSquares{sum.State(), func(gap, gain, factor skeleton.Doubles) skeleton.Doubles {
		return sum.Next(gap.Mul(gain).Mul(gap)).Mul(factor).Apply(simd.Vec.Sqrt)
	}}
}

// scaledSquares measures each step in a unit of its own: the power of two of the largest gap so far, faded as its root fades in the sum.
// So no square overflows or underflows unless it is too small to count. A change of unit is one more factor in the step's decay.
func scaledSquares(t *skeleton.Timeline, fade *skeleton.DecayPowers, decayError skeleton.Doubles) sumOfSquares {
	const exponentBits, exponentsOfReciprocals = 0x7ff << 52, 2 * 1023 << 52
	b, decay := t.B, t.Number("Decay")
	unitOf := func(size simd.Vec) simd.Vec { return size.And(b.I64(exponentBits)).Max(b.F64(0x1p-1022)) }
	inverseOf := func(unit simd.Vec) simd.Vec { return b.I64(exponentsOfReciprocals).Sub(unit.As(simd.I64)).As(simd.F64) }
	sum, largest := t.Compensated(t.PerChannel(0), nil), t.PerChannel(0).Vars()
	return sumOfSquares{append(sum.State(), largest), func(gap, gain, factor skeleton.Doubles) skeleton.Doubles {
		before := largest.Apply(unitOf)
		unit := t.Envelope(largest, fade, gap.Apply(simd.Vec.Abs)).Apply(unitOf)
		inverse := unit.Apply(inverseOf)
		change, scaled := t.Earlier(unit, before).Mul(inverse), gap.Mul(inverse)
		locals, byLane := t.ScanVarying(decay.Mul(change).Mul(change), scaled.Mul(gain).Mul(scaled))
		return sum.JoinVarying(locals[0], byLane, decayError).Mul(factor).Apply(simd.Vec.Sqrt).Mul(unit)
	}}
}
