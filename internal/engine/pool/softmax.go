package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// Softmax is exp(x/T)/Σexp(x/T) along Len. dst has one value for each of the batch's, and may be its Data.
// serial is for a caller that is already one of several goroutines.
//
//go:noinline
func Softmax(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64, serial bool) []float32 {
	softmax.run(job{path: path, out: dst, filler: leastValue, serial: serial}, b, splitTemperature(temperature))
	return dst
}

// softmax may overwrite its values, so it must know of every rare one before it stores anything.
var softmax = kernel[loop.Temperature]{softTraits, func(t *tile, c loop.Temperature) {
	e := partialOf[exponentials](t)
	e.careful = t.findTopsAndNaN().exponents(t, &e.exponents, &c)
	e.ofScores, e.faint = false, 0
	fold(t, e)

	r := partialOf[rescaling](t)
	wavg.On(t.path).Reciprocal(&loop.Reciprocal{Results: loop.Results{Result: &r.factor, Outputs: t.outputs()}, Weight: &e.weight})
	t.toLanes(&r.factor)
	t.rereadOutput()
	fold(t, r)
	t.deliverStored()
}}

// SoftmaxPool is Σ softmax(scores/T)·x, for items with too few channels to fill the lanes.
//
//go:noinline
func SoftmaxPool(path isa.Path, dst []float32, b *view.Batch[float32], scores []float32, temperature float64) []float32 {
	c := scoring{temperature: splitTemperature(temperature)}
	if temperature != 0 {
		c.faint = 0x1p-72 * loop.PeakWeight
	}
	if len(dst) > 0 {
		EachGroup(b, softTraits.cost+lightCost*parallel.Cost(b.Dim), softmaxPool{path, dst, scores, c})
	}
	return dst
}

type softmaxPool struct {
	path        isa.Path
	dst, scores []float32
	scoring     scoring
}

func (p softmaxPool) Pool(g *Group) {
	scores := g.Along(p.scores[g.First:])
	scoreWeights.run(job{path: p.path, out: g.Weights, serial: g.Serial, filler: leastValue}, &scores, p.scoring)
	g.Mean(p.path, g.Outputs(p.dst))
}

// A scoring turns scores into weights.
type scoring struct {
	temperature loop.Temperature
	faint       float32 // the least weight that is not exactly 0
}

// scoreWeights is a softmax not yet divided by its sum.
var scoreWeights = kernel[scoring]{softTraits, func(t *tile, c scoring) {
	e := partialOf[exponentials](t)
	e.careful = t.findTops().exponents(t, &e.exponents, &c.temperature)
	e.ofScores, e.faint = true, c.faint
	fold(t, e)
	t.deliverStored()
}}

// exponentials is the fold that stores the exponentials. Unless they are those of scores, it also adds them up.
type exponentials struct {
	weight            loop.Plane[float64]
	exponents         loop.Exponents
	faint             float32
	ofScores, careful bool
}

func (e *exponentials) fold(path isa.Path, k *loop.Block) {
	var args loop.Exponentials
	args.Block, args.Exponents, args.Weight, args.Faint = *k, e.exponents, &e.weight, e.faint
	switch {
	case e.careful:
		wavg.On(path).CarefulExponentials(&args)
	case e.ofScores:
		wavg.On(path).ScoreWeights(&args)
	default:
		wavg.On(path).Exponentials(&args)
	}
}

func (e *exponentials) merge(other *exponentials, from, n int) {
	mergeSum(&e.weight, &other.weight, from, n)
}

// rescaling multiplies each value by the factor of its output, and gathers nothing.
type rescaling struct{ factor loop.Plane[float32] }

func (r *rescaling) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).Rescale(&loop.Rescale{Block: *k, Factor: &r.factor})
}

func (*rescaling) merge(*rescaling, int, int) {}
