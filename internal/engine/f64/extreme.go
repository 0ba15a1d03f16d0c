package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// The planes of the first four folds are the extreme, the one that has its sign, and Norm.
var (
	greatestPlanes = []loop.Reduction64{loop.Greatest, loop.AllBits, loop.Norm}
	leastPlanes    = []loop.Reduction64{loop.Least, loop.AnyBits, loop.Norm}
	rangePlanes    = []loop.Reduction64{loop.Least, loop.Greatest, loop.Norm}

	greatest     = fold{planes: greatestPlanes, run: func(k *block) { wavg.On(k.path).Greatest64(k.ofValues()) }}
	least        = fold{planes: leastPlanes, run: func(k *block) { wavg.On(k.path).Least64(k.ofValues()) }}
	greatestSide = fold{planes: greatestPlanes, run: func(k *block) { wavg.On(k.path).Greatest64(k.ofWeights()) }, weightsOnly: true}
	leastSide    = fold{planes: leastPlanes, run: func(k *block) { wavg.On(k.path).Least64(k.ofWeights()) }, weightsOnly: true}
	valueRange   = fold{planes: rangePlanes, run: func(k *block) { wavg.On(k.path).Range64(k.ofValues()) }}
	weightRange  = fold{planes: rangePlanes, weightsOnly: true, run: func(k *block) {
		args := k.ofWeights()
		args.Weights = args.X // so that zeros are left out
		wavg.On(k.path).Range64(args)
	}}
)

// extreme sets the results to the greatest or the least values.
func (t *tile[F]) extreme(f *fold) {
	t.findExtremes(f, &t.results)
	for i, run := range t.runs {
		if run.Kept == 0 {
			clear(t.results[i*t.width:][:t.width])
		}
	}
}

// findExtremes sets dst to the extremes of the values or of the Side, and returns them.
// One is NaN if a value is, and infinite if there is none.
func (t *tile[F]) findExtremes(f *fold, dst *loop.Plane64) []float64 {
	n, w := t.outputs(), unweighted
	if f.weightsOnly {
		n, w = t.sideOutputs(), asGiven
	}
	t.fold(f, w)
	extremes, signs, norms := t.partial[f.planes[0]][:n], t.partial[f.planes[1]][:n], t.partial[loop.Norm][:n]
	for o, x := range extremes {
		if math.IsNaN(norms[o]) {
			x = math.NaN()
		} else if x == 0 {
			x = math.Copysign(0, signs[o])
		}
		dst[o] = x
	}
	return dst[:n]
}

// rangeOf reads an output of valueRange or weightRange. Both ends are NaN if a value is, and lo > hi if there is none. A zero is +0.
func (t *tile[F]) rangeOf(o int) (lo, hi float64) {
	if math.IsNaN(t.partial[loop.Norm][o]) {
		return math.NaN(), math.NaN()
	}
	return t.partial[loop.Least][o] + 0, t.partial[loop.Greatest][o] + 0
}
