package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// A power is the exponent of a mean, and the floor that values are raised to first.
type power struct{ p, floor float64 }

// noFloor is below every float32.
var noFloor = math.Inf(-1)

// PowerMean is (Σw·xᵖ/Σw)^(1/p). Weights of nil are 1.
func PowerMean(path isa.Path, dst []float32, b *view.Batch[float32], weights []float32, p float64) []float32 {
	return powerMean(job{path: path, dst: dst, weights: weights}, b, power{p, noFloor})
}

// GeM is the power mean of max(x, eps).
func GeM(path isa.Path, dst []float32, b *view.Batch[float32], p, eps float64) []float32 {
	return powerMean(job{path: path, dst: dst}, b, power{p, math.Abs(eps)})
}

// powerMean picks the quickest fold that has the range for ordinary values.
func powerMean(j job, b *view.Batch[float32], c power) []float32 {
	k := &exactMean
	switch p, floorFits := c.p, c.floor < 0 || 0x1p-100 <= c.floor && c.floor <= math.MaxFloat32; {
	case math.IsInf(p, 0):
		return extremeOf(j, b, c)
	case p == 1 && c.floor == noFloor && j.weights == nil:
		return linear(j, b, byWeights)
	case p == 1 && c.floor == noFloor:
		k = &arithmeticMean
	case p == 2 || p == 3 || p == 4:
		k = &wholeMean
	case 1 <= p && p < maxTabledPower:
		k = &tabledMean
	case p == 0.5 && (floorFits || c.floor == 0):
		k = &squareRootMean
	case p == -1 && floorFits:
		k = &harmonicMean
	case p == 0 && floorFits && j.weights == nil:
		k = &geometricMean
	case math.Abs(p) >= 1:
		k = &scaledMean
	}
	return k.run(j, b, c)
}

// weighed takes a tile through a function that sets its results, given each output's Σw.
func weighed(t *tile, c power, mean func(t *tile, c power, weight *loop.Plane[float64])) {
	weight := t.weigh()
	mean(t, c, weight)
	t.spoilBadWeights(weight)
	t.deliver(t.dst)
}

// arithmeticMean is the weighted mean, except that a negative weight gives NaN.
var arithmeticMean = kernel[power]{light, func(t *tile, _ power) {
	if t.weightedSum(byWeights) {
		t.spoilBadWeights(t.weigh())
	}
	t.deliver(t.dst)
}}

// terms bounds those of each output by its own item. The Len of a split batch counts the other items too, which must not make it rare.
func (t *tile) terms() loop.Terms {
	switch {
	case !t.b.IsSplit():
		return loop.Terms{Len: float32(t.b.Len)}
	case t.items == 1:
		return loop.Terms{Len: float32(t.length)}
	}
	lens := &t.totals
	if t.holes { // a filler is a term too
		lens = &partialOf[runLengths](t).items
		for i, run := range t.runs[:t.items] {
			lens[i] = float64(run.Len)
		}
	}
	if t.channels > 1 { // the divisor plane may hold the weights
		outputs := &partialOf[runLengths](t).outputs
		wavg.On(t.path).Broadcast(&loop.Broadcast{Dst: outputs, Numbers: &lens[0], Items: t.items, Channels: t.channels})
		lens = outputs
	}
	return loop.Terms{Lens: lens}
}

type runLengths struct{ items, outputs loop.Plane[float64] }

// exponent splits p for the loops that work out 2^(y·p) in float32.
func exponent(p float64) loop.Exponent {
	most := float32(127 / math.Abs(p))
	return loop.Exponent{Scale: float32(p), ScaleRest: float32(p - float64(float32(p))), Least: -most, Most: most}
}
