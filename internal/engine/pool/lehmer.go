package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// LehmerMean is Σxᵖ/Σxᵖ⁻¹: the mean in which each value has the weight xᵖ⁻¹.
func LehmerMean(path isa.Path, dst []float32, b *view.Batch[float32], p float64) []float32 {
	j, k := job{path: path, dst: dst}, &pivotedLehmer
	switch {
	case p == 0 || p == 1:
		return powerMean(j, b, power{2*p - 1, noFloor})
	case p == 2 || p == 3 || p == 4:
		k = &wholeLehmer
	case 2 < p && p < maxTabledPower+1:
		k = &tabledLehmer
	}
	return k.run(j, b, p)
}

var wholeLehmer = kernel[float64]{heavy(lightCost), func(t *tile, p float64) {
	d := partialOf[directPowers](t)
	d.gather(t, lehmerSquares+directFold(p-2), float32(noFloor))
	if d.finishLehmer(t, float32(math.Inf(1)), 0) {
		w := widePowersOf(t, power{p, noFloor})
		wavg.On(t.path).WideLehmer(&loop.WideMean{Results: t.toResults(), Sum: &w.sum, Weight: &w.lower, Largest: &d.largest})
	}
	t.deliver(t.dst)
}}

var tabledLehmer = kernel[float64]{heavy(120), func(t *tile, p float64) {
	d := partialOf[directPowers](t)
	d.tables.fill(p - 1)
	d.gather(t, lehmerTabled, float32(noFloor))
	if d.finishLehmer(t, loop.TablesBelow, d.tables.lost*0x1p24) {
		pivotFor(t, power{p - 1, noFloor}).settleLehmer(t, p)
	}
	t.deliver(t.dst)
}}

var pivotedLehmer = kernel[float64]{heavy(350), func(t *tile, p float64) {
	s := pivotFor(t, power{p - 1, noFloor})
	s.pivot.Signed = false
	args := s.gather(t, lehmerScaled, nil)
	if wavg.On(t.path).ScaledLehmer(&args); args.Rare {
		s.settleLehmer(t, p)
	}
	t.deliver(t.dst)
}}

// finishLehmer sets the results, and reports whether any is rare: for a value from limit up, or for weights whose mean is below least.
func (d *directPowers) finishLehmer(t *tile, limit, least float32) (rare bool) {
	args := loop.DirectMean{Results: t.toResults(), DirectPlanes: d.planes(), Weight: &d.lower, Blank: limit, LeastMean: least, Terms: t.terms()}
	wavg.On(t.path).DirectLehmer(&args)
	return args.Rare
}

func (s *pivotedPowers) settleLehmer(t *tile, p float64) {
	s.pivot.Signed = false
	args := s.gather(t, lehmerExact, nil)
	args.KeepsInf = p > 0
	wavg.On(t.path).ExactLehmer(&args)
}
