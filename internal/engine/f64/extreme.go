package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// The folds that find extremes. Their plane Norm shows a NaN, which a comparison may miss.
var (
	greatestPlanes = []loop.Reduction64{loop.Greatest, loop.Norm}
	leastPlanes    = []loop.Reduction64{loop.Least, loop.Norm}
	rangePlanes    = []loop.Reduction64{loop.Least, loop.Greatest, loop.Norm}

	greatest     = fold{planes: greatestPlanes, run: func(k *block) { wavg.On(k.path).Greatest64(k.ofValues()) }}
	least        = fold{planes: leastPlanes, run: func(k *block) { wavg.On(k.path).Least64(k.ofValues()) }}
	greatestSide = fold{planes: greatestPlanes, run: func(k *block) { wavg.On(k.path).Greatest64(k.ofWeights()) }, weightsOnly: true}
	leastSide    = fold{planes: leastPlanes, run: func(k *block) { wavg.On(k.path).Least64(k.ofWeights()) }, weightsOnly: true}
	signs        = fold{planes: []loop.Reduction64{loop.AllBits, loop.AnyBits}, run: func(k *block) { wavg.On(k.path).Signs64(k.ofValues()) }}
	valueRange   = fold{planes: rangePlanes, run: func(k *block) { wavg.On(k.path).Range64(k.ofValues()) }}
	weightRange  = fold{planes: rangePlanes, weightsOnly: true, run: func(k *block) {
		args := k.ofWeights()
		args.Weights = args.X // so that zeros are left out
		wavg.On(k.path).Range64(args)
	}}
)

// extreme sets the results to the greatest or the least values. One that is 0 takes its sign from a plane of signs.
func (t *tile[F]) extreme(f *fold, sign loop.Reduction64) {
	if results, hasZero := t.findExtremes(f, &t.results); hasZero {
		t.fold(&signs, unweighted)
		for o, x := range results {
			if x == 0 {
				results[o] = math.Copysign(0, t.partial[sign][o])
			}
		}
	}
	for i, run := range t.runs {
		if run.Kept == 0 {
			clear(t.results[i*t.width:][:t.width])
		}
	}
}

// findExtremes sets dst to the extremes of the values or of the Side, and returns them.
// One is NaN if a value is, and infinite if there is none. The sign of a zero depends on the path.
func (t *tile[F]) findExtremes(f *fold, dst *loop.Plane64) (extremes []float64, hasZero bool) {
	n, w := t.outputs(), unweighted
	if f.weightsOnly {
		n, w = t.sideOutputs(), asGiven
	}
	t.fold(f, w)
	var args loop.Extremes64
	args.Results, args.Extremes, args.Norms, args.N = dst, &t.partial[f.planes[0]], &t.partial[loop.Norm], n
	wavg.On(t.path).Extremes64(&args)
	return dst[:n], args.HasZero
}

// rangeOf reads an output of valueRange or weightRange. Both ends are NaN if a value is, and lo > hi if there is none. A zero is +0.
func (t *tile[F]) rangeOf(o int) (lo, hi float64) {
	if math.IsNaN(t.partial[loop.Norm][o]) {
		return math.NaN(), math.NaN()
	}
	return t.partial[loop.Least][o] + 0, t.partial[loop.Greatest][o] + 0
}
