package main

import (
	"math"

	simd "github.com/tphakala/simd/f32"
	simd64 "github.com/tphakala/simd/f64"

	"github.com/wavg/wavg/bench/internal/workload"
)

// These recipes use calls that tphakala/simd has in one precision only.

// sumBatched does as much as simd can in one call: all the rows of one channel, or two positions.
func sumBatched(d *input, mean bool) func() {
	if d.Dim == 1 {
		return dotWithEveryRow(d, filled(d.Len, divisor[float32](d.Len, mean)))
	}
	return eachItem(d, func(it *item[float32]) {
		clear(it.Out)
		var waiting []float32
		kept := 0
		for t := range it.Len {
			if !it.Keeps(t) {
				continue
			}
			if kept++; kept%2 == 1 {
				waiting = it.Row(t)
			} else {
				simd.PairSumScaleAdd(it.Out, it.Out, waiting, it.Row(t), 1)
			}
		}
		if kept%2 == 1 {
			simd.Add(it.Out, it.Out, waiting)
		}
		simd.Scale(it.Out, it.Out, divisor[float32](kept, mean))
	})
}

func dotWithEveryRow(d *input, weights []float32) func() {
	return func() { simd.DotProductStrided(d.Out, d.X, weights, d.Count, d.Len, d.Len) }
}

func positionMeanBatched(d *input) func() {
	if d.Dim > 1 {
		return nil
	}
	return dotWithEveryRow(d, ramp[float32](d.Len))
}

func meanOfPairs(d *input) func() { return sumBatched(d, true) }

func gatherMeanPairs(d *input) func() {
	row := func(id int32) []float32 { return d.Table[int(id)*d.Dim:][:d.Dim] }
	return workload.EachItem(d, func(it *item[float32]) {
		clear(it.Out)
		ids, by := d.IDs[it.Index*it.Len:][:it.Len], 1/float32(it.Len)
		for ; len(ids) > 1; ids = ids[2:] {
			simd.PairSumScaleAdd(it.Out, it.Out, row(ids[0]), row(ids[1]), by)
		}
		if len(ids) == 1 {
			simd.AddScaled(it.Out, by, row(ids[0]))
		}
	})
}

func normalize(l library[float32], d *input) func() {
	out, x := workload.Split(d.Out, d.Dim), workload.Split(d.X, d.Dim)
	return func() {
		for i, row := range x {
			simd.Scale(out[i], row, 1/float32(math.Sqrt(float64(l.dot(row, row)))))
		}
	}
}

func normalizeWhole(d *input) func() {
	out, x := workload.Split(d.Out, d.Dim), workload.Split(d.X, d.Dim)
	return func() {
		for i, row := range x {
			simd.Normalize(out[i], row)
		}
	}
}

// dotBatch is a sum of rows of one channel in one call, in float64.
func dotBatch(weights func(n int) []float64) workload.Binder[float64] {
	return func(d *data[float64]) func() {
		if d.Dim > 1 {
			return nil
		}
		rows, weights := workload.Split(d.X, d.Len), weights(d.Len)
		return func() { simd64.DotProductBatch(d.Out, rows, weights) }
	}
}
