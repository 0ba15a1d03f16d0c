package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Transpose]("Transpose", "turns rows of one channel into the channels of one series, or back.", func(b *simd.Builder) {
		eitherWay(b, "Back", func(back bool) { transposeSeries(b, back) })
	})
}

func transposeSeries(b *simd.Builder, back bool) {
	side, rows, rowStride := b.Lanes(simd.F32), b.Arg("Rows"), b.Arg("RowStride")
	row := b.Int(0).Var()
	b.DoWhile(func() {
		series, channels := b.Pointer("Series").Add(row.Mul(rowStride)).Var(), b.Pointer("Channels").Add(row).Var()
		square := func(part simd.Part) {
			if back {
				storeRows(series, rowStride, part, transposed(loadRows(b, channels, rows, simd.Part{})))
			} else {
				storeRows(channels, rows, simd.Part{}, transposed(loadRows(b, series, rowStride, part)))
			}
		}
		left := b.Arg("Steps").Var()
		b.While(left.AtLeast(side), func() {
			square(simd.Part{})
			series.Step(side)
			channels.Advance(rows.Times(side))
			left.Step(-side)
		})
		b.If(left.AtLeast(1), func() { square(b.Part(simd.F32, left, 0)) })
		row.Step(side)
	}, row.Less(rows))
}

func loadRows(b *simd.Builder, p simd.Ptr, stride simd.Int, part simd.Part) (square []simd.Vec) {
	for range b.Lanes(simd.F32) {
		square, p = append(square, part.Load(p)), p.Add(stride)
	}
	return square
}

func storeRows(p simd.Ptr, stride simd.Int, part simd.Part, square []simd.Vec) {
	for _, x := range square {
		part.Store(p, x)
		p = p.Add(stride)
	}
}

// transposed unzips the square once for each bit of a lane's index, which moves those bits into the register's.
func transposed(square []simd.Vec) []simd.Vec {
	half := len(square) / 2
	for bit := 1; bit < len(square); bit *= 2 {
		next := make([]simd.Vec, len(square))
		for i := range half {
			next[i], next[half+i] = simd.Unzip(square[2*i], square[2*i+1])
		}
		square = next
	}
	return square
}
