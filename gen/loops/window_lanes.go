package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that bring float32 or float64 series into the float64 lanes of the moving windows, and take the outputs back.
var (
	StretchesToLanes = define[loop.Stretches]("StretchesToLanes", "gives each stretch a lane.", func(b *simd.Builder) {
		watching(b, func(f skeleton.Float, watch func([]simd.Vec)) {
			eachStretchSquare(b, f, func(stretches []simd.Ptr, lanes simd.Ptr) {
				rows := make([]simd.Vec, len(stretches))
				for i, p := range stretches {
					rows[i] = skeleton.DoubleSlot{}.Load(f, p)
				}
				watch(rows)
				for i, x := range simd.Transpose(rows) {
					lanes.At(i * loop.WindowLanes).Store(x)
				}
			})
		})
	})

	LanesToStretches = define[loop.Stretches]("LanesToStretches", "copies each lane to its stretch.", func(b *simd.Builder) {
		skeleton.EitherFloat(b, func(f skeleton.Float) {
			eachStretchSquare(b, f, func(stretches []simd.Ptr, lanes simd.Ptr) {
				columns := make([]simd.Vec, len(stretches))
				for i := range columns {
					columns[i] = lanes.At(i * loop.WindowLanes).Load()
				}
				for i, x := range simd.Transpose(columns) {
					skeleton.DoubleSlot{}.Store(f, stretches[i], x)
				}
			})
		})
	})

	StripToLanes = define[loop.Strip]("StripToLanes", "gives each channel a lane.", func(b *simd.Builder) {
		watching(b, func(f skeleton.Float, watch func([]simd.Vec)) {
			eachStripStep(b, f, func(series, lanes simd.Ptr, slots []skeleton.DoubleSlot) {
				values := make([]simd.Vec, len(slots))
				for i, at := range slots {
					values[i] = at.Load(f, series.At(i*b.Lanes(simd.F64)))
					lanes.At(i * b.Lanes(simd.F64)).Store(values[i])
				}
				watch(values)
			})
		})
	})

	LanesToStrip = define[loop.Strip]("LanesToStrip", "copies each lane to its channel.", func(b *simd.Builder) {
		skeleton.EitherFloat(b, func(f skeleton.Float) {
			eachStripStep(b, f, func(series, lanes simd.Ptr, slots []skeleton.DoubleSlot) {
				for i, at := range slots {
					at.Store(f, series.At(i*b.Lanes(simd.F64)), lanes.At(i*b.Lanes(simd.F64)).Load())
				}
			})
		})
	})
)

// watching writes body for each type, and for each way in which a loop.Transfer can watch the values.
//
// It compares the upper words of the bits, less the sign. One is added to the exponent, so that NaN and the infinities wrap round
// and are not large. One is taken from the bits, so that 0 wraps round and is not small.
func watching(b *simd.Builder, body func(f skeleton.Float, watch func([]simd.Vec))) {
	const exponentUnit, lowerWord = 1 << 53, 1<<32 - 1
	key := func(x simd.Vec) simd.Vec { return x.As(simd.I64).Add(x.As(simd.I64)) }
	watched := func(small bool) {
		most := key(b.Field("Most").Splat()).Add(b.I64(exponentUnit/2 | lowerWord)).As(simd.U32)
		least := key(b.Field("Least").Splat()).As(simd.U32)
		highest, lowest := most.Var(), least.Var()
		body(skeleton.Float{Is64: true}, func(xs []simd.Vec) {
			var highs, lows simd.Wide
			for _, x := range xs {
				bits := key(x)
				highs, lows = append(highs, bits.Add(b.I64(exponentUnit)).As(simd.U32)), append(lows, bits.Sub(b.I64(1)).As(simd.U32))
			}
			if highest.Set(highest.Max(highs.ReduceParts(simd.Vec.Max))); small {
				lowest.Set(lowest.Min(lows.ReduceParts(simd.Vec.Min)))
			}
		})
		b.If(highest.NotEq(most).Or(lowest.NotEq(least)).Any(), func() { b.Field("Found").StoreInt(b.Int(1)) })
	}
	b.IfElse(b.Arg("Most").IsZero(),
		func() { skeleton.EitherFloat(b, func(f skeleton.Float) { body(f, func([]simd.Vec) {}) }) },
		func() { b.EitherWay("Least", watched) })
}

// eachStretchSquare visits squares of a register's worth of stretches and elements. The last ones overlap those before.
func eachStretchSquare(b *simd.Builder, f skeleton.Float, body func(stretches []simd.Ptr, lanes simd.Ptr)) {
	side, last, next := b.Lanes(simd.F64), b.Arg("N").Plus(-loop.WindowLanes), b.Int(0).Var()
	b.DoWhile(func() {
		at := next.Min(last)
		lanes := b.Pointer("Lanes").Add(at.Times(loop.WindowLanes))
		for first := 0; first < loop.WindowLanes; first += side {
			stretches := make([]simd.Ptr, side)
			for i := range stretches {
				stretches[i] = b.Field("Stretches").At(first + i).LoadInt().Ptr(f.Kind()).Add(at)
			}
			fetchAhead(b, stretches)
			for element := 0; element < loop.WindowLanes; element += side {
				body(stretches, lanes.At(element*loop.WindowLanes+first))
				for i := range stretches {
					stretches[i] = stretches[i].At(side)
				}
			}
		}
		next.Step(loop.WindowLanes)
	}, next.Less(b.Arg("N")))
}

// fetchAhead asks for memory that a loop.Transfer will need later, if it says where that is.
func fetchAhead(b *simd.Builder, lines []simd.Ptr) {
	ahead := b.Arg("Ahead")
	b.If(ahead.IsZero().Not(), func() {
		for _, p := range lines {
			p.Add(ahead).PrefetchFar()
		}
	})
}

// eachStripStep visits some neighbouring registers of each step: four groups at a time, then single ones, and last a partial one.
func eachStripStep(b *simd.Builder, f skeleton.Float, body func(series, lanes simd.Ptr, slots []skeleton.DoubleSlot)) {
	side, done, left := b.Lanes(simd.F64), b.Int(0).Var(), b.Arg("Channels").Var()
	dim, width := b.Arg("Dim"), left.Plus(loop.WindowLanes-1).And(b.Int(-loop.WindowLanes))
	eachStep := func(slots []skeleton.DoubleSlot) {
		series, lanes := b.Pointer("Series").As(f.Kind()).Add(done).Var(), b.Pointer("Lanes").Add(done).Var()
		b.Repeat(b.Arg("Steps"), func() {
			var lines []simd.Ptr
			for lane := 0; lane < len(slots)*side; lane += skeleton.LineFloats * b.Lanes(f.Kind()) / b.Lanes(simd.F32) {
				lines = append(lines, series.At(lane))
			}
			fetchAhead(b, lines)
			body(series, lanes, slots)
			series.Advance(dim)
			lanes.Advance(width)
		})
	}
	for _, n := range []int{4 * loop.WindowLanes, 2 * loop.WindowLanes, loop.WindowLanes} {
		b.While(left.AtLeast(n), func() {
			eachStep(make([]skeleton.DoubleSlot, n/side))
			done.Step(n)
			left.Step(-n)
		})
	}
	b.If(left.AtLeast(1), func() {
		var slots []skeleton.DoubleSlot
		for lane := 0; lane < loop.WindowLanes; lane += side {
			slots = append(slots, skeleton.DoubleSlotOf(b, left, lane))
		}
		eachStep(slots)
	})
}
