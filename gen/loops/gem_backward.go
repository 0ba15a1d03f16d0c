package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// These loops give the gradients of GeM. dp is a small difference of large sums, so logarithms and powers are float64.
var (
	GeMPivots  = define[loop.GeMPivots]("GeMPivots", "raises Pivots to the largest Sign·x, or makes them NaN where an x is NaN or +Inf.", gemPivots)
	GeMPowers  = define[loop.GeMPowers]("GeMPowers", "adds to Excess and Moments, and writes Slopes.", gemPowers)
	GeMFactors = define[loop.GeMFactors]("GeMFactors", "turns each lane's sums into its Offsets, Factors and Dp.", gemFactors)
	GeMSlopes  = define[loop.GeMSlopes]("GeMSlopes", "replaces each of Slopes by factor·2^(slope + offset).", gemSlopes)
)

// eachLaneGroup covers the Lanes, so many at a time. at points to the group's lanes of the argument with that name.
func eachLaneGroup(b *simd.Builder, lanes int, body func(at func(name string) simd.Ptr)) {
	lane := b.Int(0).Var()
	b.DoWhile(func() {
		body(func(name string) simd.Ptr { return b.Pointer(name).Add(lane) })
		lane.Step(lanes)
	}, lane.Less(b.Arg("Lanes")))
}

// eachGeMRow goes down one Vec of lanes. counts holds in those that have not ended.
func eachGeMRow(b *simd.Builder, at func(string) simd.Ptr, body func(x simd.Vec, counts simd.Cond)) {
	x, stride := at("X").Var(), b.Arg("Stride")
	left := at("Lengths").Load().Sub(b.Arg("First").Splat(simd.I32)).Var()
	b.Repeat(b.Arg("Rows"), func() {
		body(x.Load(), left.Greater(b.I32(0)))
		left.Set(left.Sub(b.I32(1)))
		x.Advance(stride)
	})
}

func gemPivots(b *simd.Builder) {
	sign := b.Field("Sign").Splat().Sign()
	eachLaneGroup(b, b.Lanes(simd.F32), func(at func(string) simd.Ptr) {
		pivot, broken := at("Pivots").Load().Var(), b.I32(0).Var()
		eachGeMRow(b, at, func(x simd.Vec, counts simd.Cond) {
			signed := x.Xor(sign)
			pivot.Set(counts.And(signed.Greater(pivot)).Select(signed, pivot))
			broken.Set(broken.Or(counts.AndNot(x.LessEq(b.F32(math.MaxFloat32))).Keep(b.I32(-1))))
		})
		at("Pivots").Store(pivot.Or(broken))
	})
}

// flooredPivots gives the two halves of a Vec of pivots, raised to Eps.
func flooredPivots(b *simd.Builder, at func(string) simd.Ptr) [2]simd.Vec {
	eps := b.Field("Eps").Splat()
	lo, hi := at("Pivots").Load().Xor(b.Field("Sign").Splat().Sign()).Widen()
	return [2]simd.Vec{lo.Max(eps).Abs(), hi.Max(eps).Abs()}
}

// gemLog is log₂ x. A zero gets a finite number so low that any power of it vanishes, which keeps 0·log 0 at 0.
func gemLog(x simd.Vec) simd.Vec {
	return x.Less(x.Const(0x1p-1022)).Select(x.Const(-0x1p100), vmath.Log2Of64(x, x.Const(0)))
}

func gemPowers(b *simd.Builder) {
	const leastExponent = -900
	p, eps, half := b.Field("P").Splat(), b.Field("Eps").Splat(), b.Lanes(simd.F64)
	pLessOne := p.Sub(b.F64(1))
	eachLaneGroup(b, 2*half, func(at func(string) simd.Ptr) {
		var origins, excesses, moments [2]simd.Vec
		for i, pivot := range flooredPivots(b, at) {
			origins[i], excesses[i], moments[i] = gemLog(pivot), at("Excess").At(i*half).Load().Var(), at("Moments").At(i*half).Load().Var()
		}
		slopes := at("Slopes").Var()
		eachGeMRow(b, at, func(x simd.Vec, counts simd.Cond) {
			// A lane that has ended reads its pivot, which adds nothing to either sum.
			values := simd.Wide{counts.Select(x, at("Pivots").Load().Xor(b.Field("Sign").Splat().Sign()))}.Widen()
			b.Interleave(2, func(i int) {
				l := gemLog(values[i].Max(eps)).Sub(origins[i])
				u := l.Mul(p).Max(b.F64(leastExponent))
				power, excess := vmath.Exp2Parts(u)
				excesses[i].Set(excesses[i].Add(power.MulAdd(excess, power.Sub(b.F64(1)))))
				moments[i].Set(power.MulAdd(excess, power).MulAdd(u, moments[i]))
				values[i] = values[i].Less(eps).Select(b.F64(math.Inf(-1)), l.Mul(pLessOne))
			})
			slopes.Store(values.Narrow()[0])
			slopes.Advance(b.Arg("Lanes"))
		})
		for i := range 2 {
			at("Excess").At(i * half).Store(excesses[i])
			at("Moments").At(i * half).Store(moments[i])
		}
	})
}

// gemFactors has, for the mean power M, y = pivot·M^(1/p), dx = dy·(x/y)^(p−1)/n and dp = dy·y·(Σ2ᵘ·u/Σ2ᵘ − log₂ M)·ln 2/p².
func gemFactors(b *simd.Builder) {
	half := b.Lanes(simd.F64)
	eachLaneGroup(b, 2*half, func(at func(string) simd.Ptr) {
		var offsets, factors [2]simd.Vec
		for i, pivot := range flooredPivots(b, at) {
			load := func(name string) simd.Vec { return at(name).At(i * half).Load() }
			one, count, dy := b.F64(1), load("Counts"), at("Dy").At(i*half).LoadWidened()
			excess := load("Excess").Div(count)
			mean := excess.Add(one)
			logMean := vmath.Log2Of64(mean, excess.Sub(mean.Sub(one)))
			logRoot := logMean.Mul(b.Field("InverseP").Splat())
			power, rest := vmath.Exp2Parts(logRoot.Max(b.F64(vmath.LeastExponent64)).Min(b.F64(-vmath.LeastExponent64 - 1)))
			divergence := load("Moments").Div(mean.Mul(count)).Sub(logMean)
			at("Dp").At(i * half).Store(power.MulAdd(rest, power).Mul(pivot).Mul(divergence).Mul(dy))
			offsets[i], factors[i] = logRoot.Sub(logMean), pivot.IsNaN().Select(pivot, dy.Div(count))
		}
		at("Offsets").Store(simd.Narrow(offsets[0], offsets[1]))
		at("Factors").Store(simd.Narrow(factors[0], factors[1]))
	})
}

func gemSlopes(b *simd.Builder) {
	const leastExponent, overflow = -80, 128 // each column has a derivative of at least 1, beside which 2⁻⁸⁰ is nothing
	eachLaneGroup(b, b.Lanes(simd.F32), func(at func(string) simd.Ptr) {
		slopes, offset, factor := at("Slopes").Var(), at("Offsets").Load(), at("Factors").Load()
		b.Repeat(b.Arg("Rows"), func() {
			exponent := slopes.Load().Add(offset)
			counts := exponent.Greater(b.F32(leastExponent))
			power := vmath.Exp2(counts.Keep(exponent).Min(b.F32(overflow)), b.F32(1))
			slopes.Store(counts.Keep(power).Mul(factor))
			slopes.Advance(b.Arg("Lanes"))
		})
	})
}
