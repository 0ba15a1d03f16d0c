package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

// MeanVariance is Σw·x/Σw, and the variance unless that is nil. Weights of nil are 1.
//
//go:noinline
func MeanVariance(path isa.Path, dst, variance []float32, b *view.Batch[float32], weights []float32, correction float64) []float32 {
	return meanAndSpread.run(job{path: path, dst: dst, weights: weights}, b, spread{variance, correction, false})
}

// MeanStdDev is MeanVariance with the root of the variance.
//
//go:noinline
func MeanStdDev(path isa.Path, dst, stdDev []float32, b *view.Batch[float32], weights []float32, correction float64) []float32 {
	return meanAndSpread.run(job{path: path, dst: dst, weights: weights}, b, spread{stdDev, correction, true})
}

// A spread is the second output of a mean.
type spread struct {
	dst        []float32
	correction float64
	root       bool
}

var momentTraits = traits{cost: 100, shortRows: shortHeavyRows}

var meanAndSpread = kernel[spread]{momentTraits, func(t *tile, s spread) {
	m := t.findMoments()
	args := loop.Spread{MomentPlanes: m.planes(), Bessel: m.bessel(t, s.correction), Means: &t.results, Spread: &m.spread, Outputs: t.outputs(), Root: s.root}
	wavg.On(t.path).Spread(&args)
	if t.deliver(t.dst); s.dst != nil {
		t.deliverFrom(&m.spread, s.dst)
	}
}}

// centredSums is Σw·d and Σw·d² for d = x − centre. Partials that merge have the same centres.
type centredSums struct {
	sum, squares loop.Plane[float64]
	centre       loop.Plane[float32]
	aboutZero    bool // no centre has moved
}

func (d *centredSums) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).CentredSums(&loop.CentredSums{Block: *k, Centre: &d.centre, Sum: &d.sum, Squares: &d.squares, Bands: d.aboutZero})
}

// gather folds the tile. About 0 and without weights, holes that hold 0 need no skipping.
func (d *centredSums) gather(t *tile) {
	if d.aboutZero && t.holes && t.weights == nil {
		foldFilled(t, d, zeroValue, float32(noFloor))
	} else {
		fold(t, d)
	}
}

func (d *centredSums) merge(other *centredSums, from, n int) {
	mergeSum(&d.sum, &other.sum, from, n)
	mergeSum(&d.squares, &other.squares, from, n)
}

// moments is the running.Moment of each of a tile's outputs.
type moments struct {
	mean, rest, variance loop.Plane[float64]
	factors              loop.Plane[float64] // one for each item
	spread               loop.Plane[float32]
}

func (m *moments) planes() loop.MomentPlanes {
	return loop.MomentPlanes{Mean: &m.mean, Rest: &m.rest, Variance: &m.variance}
}

// findMoments folds the tile about 0, and again about the means of the outputs whose spread is too small for that.
// A tile too long to stay in cache takes its centres from its first positions instead, so that it is read only once.
func (t *tile) findMoments() *moments {
	const cached, probed = 256 << 10, loop.ColumnBlock
	const mostFolds = 3 // the first may be about a centre that is far off, and the second about 0
	d, m := partialOf[centredSums](t), partialOf[moments](t)
	clear(d.centre[:t.outputs()+minLanes])
	d.aboutZero = true
	args := loop.Moments{MomentPlanes: m.planes(), Centre: &d.centre, Sum: &d.sum, Squares: &d.squares, Outputs: t.outputs()}
	if t.items == 1 && t.length > cached/t.channels {
		t.toLanes(&d.centre)
		foldPart(t, d, 0, probed)
		args.Weight = t.forEveryOutput(t.firstWeights(probed))
		wavg.On(t.path).Moments(&args)
	}
	if args.Weight = t.weigh(); t.weights == nil {
		args.Counted = 1
	}
	for range mostFolds {
		t.toLanes(&d.centre)
		d.aboutZero, args.Moved = !args.Moved, false
		d.gather(t)
		if wavg.On(t.path).Moments(&args); !args.Moved {
			break
		}
	}
	return m
}

// firstWeights is Σw of the tile's first n positions.
func (t *tile) firstWeights(n int) (total float64) {
	weights := t.weightsAt(t.first, n)
	for i := range n {
		total += running.WeightAt(weights, i)
	}
	return total
}

// bessel is the factor that corrects the variance of each output.
func (m *moments) bessel(t *tile, correction float64) *loop.Plane[float64] {
	switch {
	case correction == 0:
		return t.forEveryOutput(1)
	case t.weights == nil && !t.counted:
		return t.forEveryOutput(t.weightsOf(0).Bessel(correction))
	}
	for i := range t.items {
		m.factors[i] = t.weightsOf(i).Bessel(correction)
	}
	return t.forEachOutput(&m.factors)
}

// weightsOf sums up the weights of the tile's i-th item, once it has been weighed.
func (t *tile) weightsOf(i int) running.Weights {
	switch {
	case t.weights == nil && t.counted:
		return running.Counting(t.totals[i])
	case t.weights == nil:
		return running.Counting(float64(t.b.Len))
	}
	w := partialOf[weightTotals](t)
	total, squares := w.total[i], w.squares[i]
	if pairs := float64(total*total) - squares; !(pairs < 0x1p-16*squares) {
		return running.Weights{Total: total, Squares: squares, Pairs: pairs}
	}
	return running.WeightsOf(&t.b, t.weights, t.item+i) // one weight dominates, and the difference has lost its digits
}
