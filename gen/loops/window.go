package loops

import (
	"math"
	"reflect"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
)

// The statistics of a moving window. Package moving has the same partials in plain Go.
var (
	MovingMean         = define[loop.Windows]("MovingMean", "writes the mean of each window.", movingMean.Write)
	MovingRisingMean   = define[loop.Windows]("MovingRisingMean", "writes the mean of each window with weights 1, 2, ….", movingRisingMean.Write)
	MovingWeightedMean = define[loop.Windows]("MovingWeightedMean", "writes Σw·x/Σw of each window.", movingWeightedMean.Write)
	MovingDeviation    = define[loop.Windows]("MovingDeviation", "writes the standard deviation of each window.", movingDeviation.Write)
	MovingExtreme      = define[loop.Windows]("MovingExtreme", "writes the minimum or the maximum of each window.", movingExtreme)
)

type (
	windowPartial = skeleton.WindowPartial
	windowStep    = skeleton.WindowStep
)

// minusZero starts a sum, since it leaves the sign of a sum of zeros alone.
var minusZero = math.Copysign(0, -1)

func reciprocal(x simd.Vec) simd.Vec { return x.Const(1).Div(x) }

func watchLarge(w skeleton.Watch, s windowStep) { w.Large(s.X) }

var movingMean = skeleton.Window{
	Partial: reflect.TypeFor[moving.Sums](), Fields: []string{"Sum"}, Kept: 1, IsMean: true, Watch: watchLarge,
	Empty:   func(origin simd.Vec) windowPartial { return windowPartial{origin.Const(minusZero)} },
	Prepend: func(p windowPartial, s windowStep) windowPartial { return windowPartial{p[0].Add(s.X)} },
	Factors: func(count simd.Vec) []simd.Vec { return []simd.Vec{reciprocal(count)} },
	Result: func(tail, head windowPartial, _ windowStep, factors []simd.Vec) simd.Vec {
		return head[0].Add(tail[0]).Mul(factors[0])
	},
}

// In movingRisingMean a step of the head weighs its Place, plus the count of the window less the Place of the newest.
// Neither part is zero, so an infinity stays one.
var movingRisingMean = skeleton.Window{
	Partial: reflect.TypeFor[moving.Sums](), Fields: []string{"Ramp", "Sum"}, Kept: 1, IsMean: true, Watch: watchLarge,
	Empty: func(origin simd.Vec) windowPartial {
		return windowPartial{origin.Const(minusZero), origin.Const(minusZero)}
	},
	Prepend: func(p windowPartial, s windowStep) windowPartial {
		sum := p[1].Add(s.X)
		return windowPartial{p[0].Add(sum), sum}
	},
	Append: func(p windowPartial, s windowStep) windowPartial {
		return windowPartial{p[0].Add(s.X.Mul(s.Place)), p[1].Add(s.X)}
	},
	Factors: func(count simd.Vec) []simd.Vec {
		return []simd.Vec{count, count.Const(2).Div(count.MulAdd(count, count))}
	},
	Result: func(tail, head windowPartial, newest windowStep, factors []simd.Vec) simd.Vec {
		count, scale := factors[0], factors[1]
		return head[1].MulAdd(count.Sub(newest.Place), head[0].Add(tail[0])).Mul(scale)
	},
}

var movingWeightedMean = skeleton.Window{
	Partial: reflect.TypeFor[moving.Products](), Fields: []string{"Sum", "Weight"}, Kept: 2, IsWeighted: true,
	Watch: func(w skeleton.Watch, s windowStep) { w.Both(s.X, s.Weight) },
	Empty: func(origin simd.Vec) windowPartial { return windowPartial{origin.Const(0), origin.Const(0)} },
	Prepend: func(p windowPartial, s windowStep) windowPartial {
		return windowPartial{p[0].Add(s.Weight.NotEq(s.Weight.Const(0)).Keep(s.X.Mul(s.Weight))), p[1].Add(s.Weight)}
	},
	Result: func(tail, head windowPartial, _ windowStep, _ []simd.Vec) simd.Vec {
		weight := head[1].Add(tail[1])
		return weight.NotEq(weight.Const(0)).Keep(head[0].Add(tail[0])).Div(weight) // without weight, 0/0
	},
}

// In movingDeviation the origin is a step of the window or the mean of its middle. So the squares are at most
// as many times their own spread as a block has steps, which bounds what the subtraction can cancel.
var movingDeviation = skeleton.Window{
	Partial: reflect.TypeFor[moving.Moments](), Fields: []string{"Sum", "Squares"}, Kept: 2, Origin: "Origin",
	Watch: func(w skeleton.Watch, s windowStep) { w.Both(s.X) },
	Empty: func(origin simd.Vec) windowPartial { return windowPartial{origin.Const(0), origin.Const(0)} },
	Prepend: func(p windowPartial, s windowStep) windowPartial {
		offset := s.X.Sub(s.Origin)
		return windowPartial{p[0].Add(offset), p[1].Add(offset.Mul(offset))}
	},
	Factors: func(count simd.Vec) []simd.Vec {
		divisor := count.Sub(count.Builder().Field("Correction").Splat())
		return []simd.Vec{reciprocal(count), divisor.Greater(count.Const(0)).Select(reciprocal(divisor), count.Const(math.NaN()))}
	},
	Result: func(tail, head windowPartial, _ windowStep, factors []simd.Vec) simd.Vec {
		sum := head[0].Add(tail[0])
		return sum.NegMulAdd(sum.Mul(factors[0]), head[1].Add(tail[1])).Mul(factors[1]).Sqrt()
	},
}

func movingExtreme(b *simd.Builder) {
	sign := b.Field("Sign").Splat()
	// One of the two orders gives a NaN if there is one, and −0 beside +0. Either survives the Or.
	least := func(x, y simd.Vec) simd.Vec { return x.Min(y).Or(y.Min(x)) }
	skeleton.Window{
		Partial: reflect.TypeFor[moving.Least](), Fields: []string{"Value"}, Kept: 1,
		Empty:   func(simd.Vec) windowPartial { return windowPartial{b.F64(math.Inf(1))} },
		Prepend: func(p windowPartial, s windowStep) windowPartial { return windowPartial{least(p[0], s.X.Xor(sign))} },
		Result: func(tail, head windowPartial, _ windowStep, _ []simd.Vec) simd.Vec {
			return least(tail[0], head[0]).Xor(sign)
		},
	}.Write(b)
}
