package main

import (
	"github.com/wavg/wavg/bench/internal/workload"
)

// divisor is 1/kept for a mean, and 1 for a sum.
func divisor[F float](kept int, mean bool) F {
	if mean {
		return 1 / F(kept)
	}
	return 1
}

func (l library[F]) sumRows(d *data[F], mean bool) func() {
	if d.Dim == 1 {
		by := divisor[F](d.Len, mean)
		return workload.EachItem(d, func(it *item[F]) { it.Out[0] = l.sum(it.X) * by })
	}
	return eachItem(d, func(it *item[F]) {
		clear(it.Out)
		kept := 0
		for t := range it.Len {
			if it.Keeps(t) {
				l.add(it.Out, it.Row(t))
				kept++
			}
		}
		l.scale(it.Out, divisor[F](kept, mean))
	})
}

// sumAsProduct multiplies by the mask, up to the last kept position.
func (l library[F]) sumAsProduct(d *data[F], mean bool) func() {
	if d.TableRows > 0 && d.Stored.Floats != nil {
		return nil // the rows are read where they lie, and are no matrix
	}
	weights := filled[F](d.Len, 1)
	return eachItem(d, func(it *item[F]) {
		kept, end := it.Len, it.Len
		for t, keep := range it.Keep {
			weights[t] = F(keep)
			kept -= int(1 - keep)
		}
		for !it.Keeps(end - 1) {
			end--
		}
		l.weigh(it, weights[:end], divisor[F](kept, mean))
	})
}

// weigh writes by·Σ weights[t]·x[t].
func (l *library[F]) weigh(it *item[F], weights []F, by F) {
	if it.Dim == 1 {
		it.Out[0] = l.dot(weights, it.X[:len(weights)]) * by
		return
	}
	l.combine(it.Out, weights, it.X, it.Stride())
	l.scale(it.Out, by)
}

func (l library[F]) weightedMean(d *data[F]) func() {
	return workload.EachItem(d, func(it *item[F]) { l.weigh(it, it.Weights, 1/l.sum(it.Weights)) })
}

func ramp[F float](n int) []F {
	weights := counting[F](1, n)
	for t := range weights {
		weights[t] /= F(n) * F(n+1) / 2
	}
	return weights
}

func (l library[F]) positionMean(d *data[F]) func() {
	weights := ramp[F](d.Len)
	return workload.EachItem(d, func(it *item[F]) { l.weigh(it, weights, 1) })
}

func extreme[F float](d *data[F], ofRow func([]F) F, merge func(x, y []F)) func() {
	if d.Dim == 1 {
		return workload.EachItem(d, func(it *item[F]) { it.Out[0] = ofRow(it.X) })
	}
	return workload.EachItem(d, func(it *item[F]) {
		copy(it.Out, it.Row(0))
		for t := 1; t < it.Len; t++ {
			merge(it.Out, it.Row(t))
		}
	})
}

// meanOf works on a stretch of channels at a time, so that the sums stay in the first cache.
func (l library[F]) meanOf(d *data[F]) func() {
	return workload.EachItem(d, func(it *item[F]) {
		for c := 0; c < it.Dim; c += scratchSize {
			out := it.Out[c:min(c+scratchSize, it.Dim)]
			copy(out, it.X[c:])
			for t := 1; t < it.Len; t++ {
				l.add(out, it.Row(t)[c:][:len(out)])
			}
			l.scale(out, 1/F(it.Len))
		}
	})
}

func (l library[F]) gatherMean(d *data[F]) func() {
	return workload.EachItem(d, func(it *item[F]) {
		clear(it.Out)
		for _, id := range d.IDs[it.Index*it.Len:][:it.Len] {
			l.add(it.Out, d.Table[int(id)*it.Dim:][:it.Dim])
		}
		l.scale(it.Out, 1/F(it.Len))
	})
}
