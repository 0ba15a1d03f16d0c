package main

import (
	"math"
	"slices"

	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/wavg/wavg/bench/internal/workload"
)

// divisor is 1/kept for a mean, and 1 for a sum.
func divisor(kept int, mean bool) float32 {
	if mean {
		return 1 / float32(kept)
	}
	return 1
}

func (l library) sumRows(d *input, mean bool) func() {
	if d.Dim == 1 {
		by := divisor(d.Len, mean)
		return workload.EachItem(d, func(it *item) { it.Out[0] = l.sum(it.X) * by })
	}
	return eachItem(d, func(it *item) {
		clear(it.Out)
		kept := 0
		for t := range it.Len {
			if it.Keeps(t) {
				l.add(it.Out, it.Row(t))
				kept++
			}
		}
		l.scale(it.Out, divisor(kept, mean))
	})
}

// sumBatched does as much as simd can in one call: all the rows of one channel, or two positions.
func sumBatched(d *input, mean bool) func() {
	if d.Dim == 1 {
		return dotWithEveryRow(d, slices.Repeat(vector{divisor(d.Len, mean)}, d.Len))
	}
	return eachItem(d, func(it *item) {
		clear(it.Out)
		var waiting vector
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
		simd.Scale(it.Out, it.Out, divisor(kept, mean))
	})
}

func dotWithEveryRow(d *input, weights vector) func() {
	return func() { simd.DotProductStrided(d.Out, d.X, weights, d.Count, d.Len, d.Len) }
}

// sumAsProduct multiplies by the mask, up to the last kept position.
func (l library) sumAsProduct(d *input, mean bool) func() {
	if d.TableRows > 0 && d.Type == workload.Float32 {
		return nil // the rows are read where they lie, and are no matrix
	}
	weights := vek32.Ones(d.Len)
	return eachItem(d, func(it *item) {
		kept, end := it.Len, it.Len
		for t, keep := range it.Keep {
			weights[t] = float32(keep)
			kept -= int(1 - keep)
		}
		for !it.Keeps(end - 1) {
			end--
		}
		l.weigh(it, weights[:end], divisor(kept, mean))
	})
}

// weigh writes by·Σ weights[t]·x[t].
func (l *library) weigh(it *item, weights vector, by float32) {
	if it.Dim == 1 {
		it.Out[0] = l.dot(weights, it.X[:len(weights)]) * by
		return
	}
	l.combine(it.Out, weights, it.X[:len(weights)*it.Dim])
	l.scale(it.Out, by)
}

func (l library) weightedMean(d *input) func() {
	return workload.EachItem(d, func(it *item) { l.weigh(it, it.Weights, 1/l.sum(it.Weights)) })
}

func ramp(n int) vector {
	weights := vek32.Range(1, float32(n+1))
	vek32.DivNumber_Inplace(weights, vek32.Sum(weights))
	return weights
}

func (l library) positionMean(d *input) func() {
	weights := ramp(d.Len)
	return workload.EachItem(d, func(it *item) { l.weigh(it, weights, 1) })
}

func positionMeanBatched(d *input) func() {
	if d.Dim > 1 {
		return nil
	}
	return dotWithEveryRow(d, ramp(d.Len))
}

func extreme(d *input, ofRow func(vector) float32, merge func(x, y vector)) func() {
	if d.Dim == 1 {
		return workload.EachItem(d, func(it *item) { it.Out[0] = ofRow(it.X) })
	}
	return workload.EachItem(d, func(it *item) {
		copy(it.Out, it.Row(0))
		for t := 1; t < it.Len; t++ {
			merge(it.Out, it.Row(t))
		}
	})
}

// meanOf works on a stretch of channels at a time, so that the sums stay in the first cache.
func (l library) meanOf(d *input) func() {
	return workload.EachItem(d, func(it *item) {
		for c := 0; c < it.Dim; c += scratchSize {
			out := it.Out[c:min(c+scratchSize, it.Dim)]
			copy(out, it.X[c:])
			for t := 1; t < it.Len; t++ {
				l.add(out, it.Row(t)[c:][:len(out)])
			}
			l.scale(out, 1/float32(it.Len))
		}
	})
}

func meanOfPairs(d *input) func() { return sumBatched(d, true) }

func (l library) gatherMean(d *input) func() {
	return workload.EachItem(d, func(it *item) {
		clear(it.Out)
		for _, id := range d.IDs[it.Index*it.Len:][:it.Len] {
			l.add(it.Out, d.Table[int(id)*it.Dim:][:it.Dim])
		}
		l.scale(it.Out, 1/float32(it.Len))
	})
}

func gatherMeanPairs(d *input) func() {
	row := func(id int32) vector { return d.Table[int(id)*d.Dim:][:d.Dim] }
	return workload.EachItem(d, func(it *item) {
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

func (l library) normalize(d *input) func() {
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
