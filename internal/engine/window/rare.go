package window

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// An output is rare if its window has a float64 so large or so small that the loops could overflow or underflow.
// Package moving works those out first, since the other outputs may replace the values.
// A deviation has the narrowest range. Its values are scaled into that if they all fit, which is exact and changes no bits.

type rareOutput struct {
	element int
	y       float64
}

var rarePool scratch.Pool[rareOutput]

// slideAny is slide for values of any magnitude. No float32 is out of range, and an extreme has no range.
func (j *job[F]) slideAny() {
	allowed, allowedWeights := j.Ranges()
	if !arith.Is64[F]() || math.IsInf(allowed.Most, 1) {
		j.slide()
		return
	}
	// Values that the outputs do not replace need not be looked at first: the loops watch them, and the job can start again.
	if j.args.Seen = nothingSeen(); &j.X[0] != &j.Dst[0] {
		if j.watched = allowed; j.Weights != nil {
			j.watched = allowedWeights // the narrower
		}
		if j.slide(); !j.isSpoilt() {
			return
		}
		j.watched, j.args = moving.Range{}, loop.Windows{}
	}
	found := j.magnitudes(j.X, j.Dim, j.Channels)
	if allowed.Holds(found) && (j.Weights == nil || allowedWeights.Holds(j.magnitudes(j.Weights, 1, 1))) {
		j.slide()
		return
	}
	if unit, ok := allowed.UnitFor(found); ok && j.Kind == moving.Deviation {
		j.scale(unit)
		j.slide()
		j.scale(1 / unit)
		return
	}
	rare := j.workOutRare()
	defer rarePool.Put(rare)
	j.slide()
	for _, output := range rare.Values {
		j.Dst[output.element] = F(output.y)
	}
}

// isSpoilt reports whether the loops have met a magnitude outside the range for which they are watched, if there is one.
func (j *job[F]) isSpoilt() bool { return j.watched.Most > 0 && !j.watched.Holds(rangeOf(j.args.Seen)) }

func nothingSeen() loop.Extent { return loop.Extent{Least: math.Inf(1)} }

func rangeOf(seen loop.Extent) moving.Range {
	return moving.Range{Least: seen.Least, Most: 2 * seen.Most}
}

// eachPiece covers the job's elements with ranges of neighbours, in a slice that has dim elements to a step. It takes the first channels of each step.
func (j *job[F]) eachPiece(dim, channels int, visit func(lo, hi int)) {
	lo, hi := 0, 0
	add := func(start, n int) {
		if start != hi || hi-lo+n > jobSize {
			visit(lo, hi)
			lo = start
		}
		for hi = start + n; hi-lo > jobSize; lo += jobSize {
			visit(lo, lo+jobSize)
		}
	}
	for r := j.first; r < j.end; r++ {
		start, steps := j.row(r)
		if dim != j.Dim {
			start /= j.Dim
		}
		if channels == dim {
			add(start, steps*dim)
			continue
		}
		for step := range steps {
			add(start+step*dim, channels)
		}
	}
	visit(lo, hi)
}

// magnitudes is a range that holds the job's values or weights.
func (j *job[F]) magnitudes(x []F, dim, channels int) moving.Range {
	args := loop.Magnitudes{Seen: nothingSeen()}
	j.eachPiece(dim, channels, func(lo, hi int) {
		args.X = view.Cast[float64](x[lo:hi])
		wavg.On(j.Path).Magnitudes(&args)
	})
	return rangeOf(args.Seen)
}

// scale writes the values times a factor to Dst, and makes those the values.
func (j *job[F]) scale(factor float64) {
	j.eachPiece(j.Dim, j.Channels, func(lo, hi int) {
		wavg.On(j.Path).Scale64(&loop.Scale64{Dst: view.Cast[float64](j.Dst[lo:hi]), X: view.Cast[float64](j.X[lo:hi]), Factor: factor})
	})
	j.X = j.Dst
}

// workOutRare takes each series by itself, so that its bits do not depend on the others.
func (j *job[F]) workOutRare() *scratch.Buffer[rareOutput] {
	rare, room := rarePool.Get((j.end-j.first)*j.Steps*j.Channels), scratch.Float64.Get(j.Steps)
	defer scratch.Float64.Put(room)
	rare.Values = rare.Values[:0]
	for r := j.first; r < j.end; r++ {
		start, steps := j.row(r)
		for c := range j.Channels {
			series := moving.Series[F]{X: view.Cast[F](room.Values)[:steps]}
			for step := range series.X {
				series.X[step] = j.X[start+step*j.Dim+c]
			}
			if j.Weights != nil {
				series.Weights = j.Weights[start/j.Dim:]
			}
			note := func(step int, y float64) { rare.Values = append(rare.Values, rareOutput{start + step*j.Dim + c, y}) }
			if isAlone := (j.end-j.first)*j.Channels == 1; isAlone || j.Kind != moving.Deviation || steps == 0 {
				series.Rare(j.Statistic, note)
				continue
			}
			Slide(&Panel[F]{Path: j.Path, Dst: series.X, X: series.X, Rows: 1, Steps: steps, Channels: 1, Dim: 1}, j.Statistic)
			for step, y := range series.X {
				note(step, float64(y))
			}
		}
	}
	return rare
}
