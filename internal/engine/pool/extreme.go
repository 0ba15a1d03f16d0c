package pool

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// Max is the greatest kept value of each channel.
func Max(path isa.Path, dst []float32, b *batch) []float32 {
	if extremeOfVector(path, dst, b, f64.Max) {
		return dst
	}
	return pooled(path, dst, nil, b, &formula{Kind: f64.Max}, quickPass{lightCost, byMaxima})
}

// Min is the least kept value of each channel.
func Min(path isa.Path, dst []float32, b *batch) []float32 {
	if extremeOfVector(path, dst, b, f64.Min) {
		return dst
	}
	return pooled(path, dst, nil, b, &formula{Kind: f64.Min}, quickPass{lightCost, byMinima})
}

// A greatest value of zero is +0 if any value is, and +0 has the least bits of all.
func byMaxima(t *tile) {
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Maxima(args) })
	t.finishExtremes(&t.peak, &t.least)
}

// A least value of zero is −0 if any value is, and then no value has larger bits.
func byMinima(t *tile) {
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Minima(args) })
	t.finishExtremes(&t.trough, &t.largest)
}

// finishExtremes takes the sign of a zero from one of the planes of BitRange. Zeros are too common to be left rare.
func (t *tile) finishExtremes(extremes *loop.Plane[float32], signs *loop.Plane[uint32]) {
	t.args.Extreme = extremes
	wavg.On(t.path).Extreme(&t.args)
	if !t.args.Rare || !slices.Contains(extremes[:t.args.Outputs], 0) {
		return
	}
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).BitRange(args) })
	t.args.Rare = false
	for i, x := range extremes[:t.args.Outputs] {
		if isRare(t.check[i]) {
			t.args.Rare = true
		} else if x == 0 {
			t.result[i] = math.Float32frombits(signs[i] & signBit)
		}
	}
}
