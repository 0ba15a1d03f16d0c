package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that bring float32 or float64 series into the float64 lanes of the moving windows, and take the outputs back.
var (
	StretchesToLanes = define[loop.Stretches]("StretchesToLanes", "gives each stretch a lane.", func(b *simd.Builder) {
		eachStretchSquare(b, func(f skeleton.Float, stretches []simd.Ptr, lanes simd.Ptr) {
			rows := make([]simd.Vec, len(stretches))
			for i, p := range stretches {
				rows[i] = skeleton.DoubleSlot{}.Load(f, p)
			}
			for i, x := range simd.Transpose(rows) {
				lanes.At(i * loop.WindowLanes).Store(x)
			}
		})
	})

	LanesToStretches = define[loop.Stretches]("LanesToStretches", "copies each lane to its stretch.", func(b *simd.Builder) {
		eachStretchSquare(b, func(f skeleton.Float, stretches []simd.Ptr, lanes simd.Ptr) {
			columns := make([]simd.Vec, len(stretches))
			for i := range columns {
				columns[i] = lanes.At(i * loop.WindowLanes).Load()
			}
			for i, x := range simd.Transpose(columns) {
				skeleton.DoubleSlot{}.Store(f, stretches[i], x)
			}
		})
	})
)

// eachStretchSquare visits squares of a register's worth of stretches and elements. The last ones overlap those before.
func eachStretchSquare(b *simd.Builder, body func(f skeleton.Float, stretches []simd.Ptr, lanes simd.Ptr)) {
	skeleton.EitherFloat(b, func(f skeleton.Float) {
		side, last, next, ahead := b.Lanes(simd.F64), b.Arg("N").Plus(-loop.WindowLanes), b.Int(0).Var(), b.Arg("Ahead")
		var starts []simd.Ptr
		for lane := range loop.WindowLanes {
			starts = append(starts, b.Field("Stretches").At(lane).LoadInt().Ptr(f.Kind()))
		}
		b.DoWhile(func() {
			at := next.Min(last)
			b.If(ahead.IsZero().Not(), func() {
				later := at.Add(ahead)
				for _, p := range starts {
					p.Indexed(later).PrefetchFar()
				}
			})
			lanes := b.Pointer("Lanes").Add(at.Times(loop.WindowLanes))
			for first := 0; first < loop.WindowLanes; first += side {
				for element := 0; element < loop.WindowLanes; element += side {
					var stretches []simd.Ptr
					for _, p := range starts[first:][:side] {
						stretches = append(stretches, p.Indexed(at).At(element))
					}
					body(f, stretches, lanes.At(element*loop.WindowLanes+first))
				}
			}
			next.Step(loop.WindowLanes)
		}, next.Less(b.Arg("N")))
	})
}

var Magnitudes = define[loop.Magnitudes]("Magnitudes", "widens Seen to take in the values.", func(b *simd.Builder) {
	const ways = 4
	watch := skeleton.StartWatch(b)
	x, left, side := b.Cursor("X"), b.Len("X").Var(), b.Lanes(simd.F64)
	b.While(left.AtLeast(ways*side), func() {
		var xs skeleton.Doubles
		for i := range ways {
			xs = append(xs, x.At(i*side).Load())
		}
		watch.Both(xs...)
		x.Step(ways * side)
		left.Step(-ways * side)
	})
	skeleton.EachDouble(b, left, []simd.Ptr{x}, func(at skeleton.DoubleSlot) { watch.Both(at.F64.Load(x)) })
	watch.End()
})
