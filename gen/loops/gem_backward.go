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
	GeMSlopes  = define[loop.GeMSlopes]("GeMSlopes", "replaces each of Slopes by dy·factor·2^(slope + offset).", gemSlopes)
)

// eachLaneGroup covers the Lanes, so many at a time. at points to the group's lanes of the argument with that name.
func eachLaneGroup(b *simd.Builder, lanes int, body func(at func(name string) simd.Ptr)) {
	lane := b.Int(0).Var()
	b.DoWhile(func() {
		body(func(name string) simd.Ptr { return b.Pointer(name).Add(lane) })
		lane.Step(lanes)
	}, lane.Less(b.Arg("Lanes")))
}

// eachGeMRow goes down one Vec of lanes, so many rows at a time. counts holds in the lanes that have not ended.
func eachGeMRow(b *simd.Builder, at func(string) simd.Ptr, unroll int, body func(x []simd.Vec, counts []simd.Cond)) {
	row, stride := at("X").Var(), b.Arg("Stride")
	left := at("Lengths").Load().Sub(b.Arg("First").Splat(simd.I32)).Var()
	inSteps(b, b.Arg("Rows"), unroll, func() {
		x, counts := make([]simd.Vec, unroll), make([]simd.Cond, unroll)
		for r := range x {
			x[r], counts[r] = row.Load(), left.Greater(b.I32(int32(r)))
			row.Advance(stride)
		}
		body(x, counts)
		left.Set(left.Sub(b.I32(int32(unroll))))
	})
}

// inSteps runs body once for each step of n, or part of one. n is at least 1.
func inSteps(b *simd.Builder, n simd.Int, step int, body func()) {
	left := n.Var()
	b.DoWhile(func() {
		body()
		left.Step(-step)
	}, left.AtLeast(1))
}

func gemPivots(b *simd.Builder) {
	sign := b.Field("Sign").Splat().Sign()
	eachLaneGroup(b, b.Lanes(simd.F32), func(at func(string) simd.Ptr) {
		pivot, broken := at("Pivots").Load().Var(), b.I32(0).Var()
		eachGeMRow(b, at, loop.GeMStep, func(x []simd.Vec, counts []simd.Cond) {
			for r := range x {
				broken.Set(broken.Or(counts[r].AndNot(x[r].LessEq(b.F32(math.MaxFloat32))).Keep(b.I32(-1))))
				x[r] = counts[r].Select(x[r].Xor(sign), b.F32(-math.MaxFloat32))
			}
			pivot.Set(pivot.Max(x[0].Max(x[1]).Max(x[2].Max(x[3]))))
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
	return x.Less(x.Const(0x1p-1022)).Select(x.Const(-0x1p100), vmath.Log2Of64(x))
}

// gemPowers goes down each Vec of lanes three times. In fewer passes the chains of operations would be too long to overlap.
func gemPowers(b *simd.Builder) {
	eachLaneGroup(b, b.Lanes(simd.F32), func(at func(string) simd.Ptr) {
		startGeMLogs(b, at)
		finishGeMLogs(b, at)
		addGeMPowers(b, at)
	})
}

// gemRows is how many rows a step of those passes takes. Each row is two registers of float64.
const gemRows = 2

// startGeMLogs writes the two parts of each logarithm to Logs and Exponents. Slopes gets a ceiling: −Inf for a value below Eps, or else +Inf.
func startGeMLogs(b *simd.Builder, at func(string) simd.Ptr) {
	half, eps := b.Lanes(simd.F64), b.Field("Eps").Splat()
	logs, exponents, slopes := b.Cursor("Logs"), b.Cursor("Exponents"), at("Slopes").Var()
	pivot, least := at("Pivots").Load().Xor(b.Field("Sign").Splat().Sign()), b.Field("Least").Splat()
	floor, floorLog := eps.Max(b.F64(0x1p-1022)), gemLog(eps)
	eachGeMRow(b, at, gemRows, func(x []simd.Vec, counts []simd.Cond) {
		for r := range x { // a lane that has ended reads its pivot, which adds nothing to either sum
			x[r] = counts[r].Select(x[r], pivot)
			slopes.Store(x[r].Less(least).Select(x[r].Const(math.Inf(-1)), x[r].Const(math.Inf(1))))
			slopes.Advance(b.Arg("Lanes"))
		}
		values := simd.Wide(x).Widen()
		b.Interleave(len(values), func(i int) {
			s, exponent := vmath.StartLog2(values[i])
			logs.At(i * half).Store(values[i].GreaterEq(floor).Keep(s))
			exponents.At(i * half).Store(values[i].Less(floor).Select(floorLog, exponent))
		})
		logs.Step(len(values) * half)
		exponents.Step(len(values) * half)
	})
}

// finishGeMLogs leaves log₂(x/pivot) in Logs, and p−1 times that in Slopes.
func finishGeMLogs(b *simd.Builder, at func(string) simd.Ptr) {
	half, pivots := b.Lanes(simd.F64), flooredPivots(b, at)
	origins, pLessOne := [2]simd.Vec{gemLog(pivots[0]), gemLog(pivots[1])}, b.Field("P").Splat().Sub(b.F64(1))
	logs, exponents, slopes := b.Cursor("Logs"), b.Cursor("Exponents"), at("Slopes").Var()
	inSteps(b, b.Arg("Rows"), gemRows, func() {
		scaled := make(simd.Wide, 2*gemRows)
		b.Interleave(len(scaled), func(i int) {
			log := vmath.FinishLog2(logs.At(i*half).Load(), exponents.At(i*half).Load()).Sub(origins[i%2])
			logs.At(i * half).Store(log)
			scaled[i] = log.Mul(pLessOne)
		})
		for _, row := range scaled.Narrow() {
			slopes.Store(row.Min(slopes.Load()))
			slopes.Advance(b.Arg("Lanes"))
		}
		logs.Step(len(scaled) * half)
		exponents.Step(len(scaled) * half)
	})
}

// addGeMPowers adds 2ᵘ − 1 to Excess and 2ᵘ·u to Moments, where u is p times each of Logs.
func addGeMPowers(b *simd.Builder, at func(string) simd.Ptr) {
	const leastExponent = -900
	half, p, logs := b.Lanes(simd.F64), b.Field("P").Splat(), b.Cursor("Logs")
	var excesses, moments [2]simd.Vec
	for i := range 2 {
		excesses[i], moments[i] = at("Excess").At(i*half).Load().Var(), at("Moments").At(i*half).Load().Var()
	}
	inSteps(b, b.Arg("Rows"), gemRows, func() {
		for first, together := 0, b.Registers/8; first < 2*gemRows; first += together {
			var u, whole, rest [2 * gemRows]simd.Vec
			b.Interleave(together, func(i int) {
				u[i] = logs.At((first + i) * half).Load().Mul(p).Max(b.F64(leastExponent))
				whole[i], rest[i] = vmath.Exp2Parts(u[i])
			})
			for i := range together {
				excesses[i%2].Set(excesses[i%2].Add(whole[i].MulAdd(rest[i], whole[i].Sub(b.F64(1)))))
				moments[i%2].Set(whole[i].MulAdd(rest[i], whole[i]).MulAdd(u[i], moments[i%2]))
			}
		}
		logs.Step(2 * gemRows * half)
	})
	for i := range 2 {
		at("Excess").At(i * half).Store(excesses[i])
		at("Moments").At(i * half).Store(moments[i])
	}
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
			offsets[i], factors[i] = logRoot.Sub(logMean), pivot.IsNaN().Select(pivot, one.Div(count))
		}
		at("Offsets").Store(simd.Narrow(offsets[0], offsets[1]))
		at("Factors").Store(simd.Narrow(factors[0], factors[1]))
	})
}

func gemSlopes(b *simd.Builder) {
	const leastExponent, overflow = -80, 128 // each column has a derivative of at least 1, beside which 2⁻⁸⁰ is nothing
	eachLaneGroup(b, b.Lanes(simd.F32), func(at func(string) simd.Ptr) {
		slopes, offset, factor, dy := at("Slopes").Var(), at("Offsets").Load(), at("Factors").Load(), at("Dy").Load()
		inSteps(b, b.Arg("Rows"), loop.GeMStep, func() {
			var rows [loop.GeMStep]simd.Ptr
			for r := range rows {
				rows[r] = slopes.Var()
				slopes.Advance(b.Arg("Lanes"))
			}
			b.Interleave(len(rows), func(r int) {
				exponent := rows[r].Load().Add(offset)
				counts := exponent.Greater(b.F32(leastExponent))
				power := vmath.Exp2(counts.Keep(exponent).Min(b.F32(overflow)), b.F32(1))
				rows[r].Store(counts.Keep(power).Mul(factor).Mul(dy)) // dy comes last, since factor·dy may underflow
			})
		})
	})
}
