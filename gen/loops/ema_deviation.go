package loops

import (
	"math"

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
			return func() {
				if f.Is64 {
					decayingDeviation(t, decay, scaledSquares(t, decay))
				} else {
					decayingDeviation(t, decay, plainSquares(t, decay))
				}
			}
		})
	})
})

func decayingDeviation(t *skeleton.Timeline, decay *skeleton.DecayPowers, squares sumOfSquares) {
	x, dst, weights, gains, factors := t.Series("X"), t.Series("Dst"), t.Table("Weights"), t.Table("Gains"), t.Table("Factors")
	previous, gap := t.Shrunk(t.LoadChannels(x, t.Kind())).Vars(), t.CompensatedIf("Slow", t.PerChannel(0), decay)
	t.Resumable(squares.state, func() {
		t.Steps(func(now skeleton.Moment) {
			value := t.Shrunk(now.Load(x))
			change := value.MulAdd(t.Constant(0), value.Sub(t.Earlier(value, previous))) // NaN for an infinity
			previous.Set(t.Latest(value))
			now.Store(dst, t.Grown(squares.next(gap.Next(change.Mul(now.PerStep(weights))), now.PerStep(gains), now.PerStep(factors))))
		})
		// A slow average may have so little weight that a subnormal gap still counts.
		t.B.If(t.B.Arg("Slow").IsZero(), func() { gap.Carry.Set(t.Flushed(gap.Carry)) })
	}, append(gap.State(), previous)...)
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

// scaledSquares is for float64. It measures gaps in a power of two, which it changes when the sum is about to leave the range.
func scaledSquares(t *skeleton.Timeline, decay *skeleton.DecayPowers) sumOfSquares {
	sum, unit := t.CompensatedIf("Slow", t.PerChannel(0), decay), t.PerChannel(1).Vars()
	return sumOfSquares{append(sum.State(), unit), func(gap, gain, factor skeleton.Doubles) skeleton.Doubles {
		before, scaled := sum.Copy(), gap.Mul(unit.Apply(inverseOfPower))
		squares := sum.Next(scaled.Mul(gain).Mul(scaled))
		root := squares.Mul(factor).Apply(simd.Vec.Sqrt).Mul(unit).Vars()
		strays := outOfRange(squares, gap.Zip(before.Carry, simd.Vec.Or))
		t.B.Rarely(skeleton.AnyOf(strays), func() {
			// Each step is taken again in a unit of its own: that of the largest gap so far, faded as its root fades in the sum.
			// Then no square overflows or underflows unless it is too small to count. A change of unit is one more factor in the step's decay.
			largest := t.Envelope(before.Carry.Apply(simd.Vec.Sqrt).Mul(unit), t.PowersOf(t.Number("Fade")), gap.Apply(simd.Vec.Abs))
			units := largest.Apply(powerBelow)
			if !t.Scans() {
				units = unit.Where(strays, units) // the other channels keep their bits
			}
			inverses := units.Apply(inverseOfPower)
			oldUnit := unit.Where(before.Carry.Zero(), t.Constant(0)) // a sum of zero has no size to bound the change
			change, scaled := t.Earlier(units, oldUnit).Mul(inverses), gap.Mul(inverses)
			locals, byLane := t.ScanVarying(t.Number("Decay").Mul(change).Mul(change), scaled.Mul(gain).Mul(scaled))
			sum.Set(before)
			root.Set(sum.JoinVarying(locals[0], byLane, nil).Mul(factor).Apply(simd.Vec.Sqrt).Mul(units))
			unit.Set(t.Latest(units))
		})
		return root
	}}
}

// outOfRange finds the sums of squares that are huge, and those that are tiny though they or their sources are not zero.
func outOfRange(squares, sources skeleton.Doubles) []simd.Cond {
	lanes := make([]simd.Cond, len(squares))
	for i, s := range squares {
		lanes[i] = s.Less(s.Const(0x1p-500)).And(s.Or(sources[i]).NotEq(s.Const(0))).Or(s.Greater(s.Const(0x1p500)))
	}
	return lanes
}

// powerBelow is the greatest power of two that is at most x, or the least normal one.
func powerBelow(x simd.Vec) simd.Vec { return x.And(x.Const(math.Inf(1))).Max(x.Const(0x1p-1022)) }

// inverseOfPower is 1/x for a power of two. The two exponents add up to twice their bias.
func inverseOfPower(x simd.Vec) simd.Vec {
	return x.Builder().I64(2 * 1023 << 52).Sub(x.As(simd.I64)).As(simd.F64)
}
