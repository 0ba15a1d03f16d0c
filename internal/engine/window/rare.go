package window

import (
	"math"

	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
)

// An output is rare if its window has a float64 so large or so small that the loops could overflow or underflow.
// The values are watched as they are gathered. When the first such value is met, package moving works out all the rare outputs, and they are written last.

type rareOutput struct {
	element int
	y       float64
}

var rarePool scratch.Pool[rareOutput]

// startWatch leaves the ranges at zero if no value of the type can lie outside.
func (j *job[F]) startWatch() {
	if values, weights := j.Ranges(); isFloat64[F]() && !math.IsInf(values.Most, 1) {
		j.valueRange, j.weightRange = values, weights
	}
}

// workOutRare takes the steps of a tile and of those that are still to come. The outputs of the others are not rare, and may have replaced their values.
func (j *job[F]) workOutRare() {
	t := &j.tile
	j.valueRange, j.weightRange, j.outOfRange = moving.Range{}, moving.Range{}, false
	j.rare = rarePool.Get((j.end - j.first) * j.Steps * j.Channels)
	j.rare.Values = j.rare.Values[:0]
	room := scratch.Float64.Get(j.Steps)
	defer scratch.Float64.Put(room)
	next := &t.lanes[0]
	for r := j.first; r < j.end; r++ {
		start, steps := j.row(r)
		for c := range j.Channels {
			end := next.position
			if r > next.row || r == next.row && c >= t.channel {
				end += j.stretch
			}
			series := moving.Series[F]{X: viewAs[F](room.Values)[:min(end, steps)]}
			for step := range series.X {
				series.X[step] = j.X[start+step*j.Dim+c]
			}
			if j.Weights != nil {
				series.Weights = j.Weights[start/j.Dim:]
			}
			series.Rare(j.Statistic, func(step int, y float64) {
				j.rare.Values = append(j.rare.Values, rareOutput{start + step*j.Dim + c, y})
			})
		}
	}
}

func (j *job[F]) writeRare() {
	if j.rare == nil {
		return
	}
	for _, output := range j.rare.Values {
		j.Dst[output.element] = F(output.y)
	}
	rarePool.Put(j.rare)
}
