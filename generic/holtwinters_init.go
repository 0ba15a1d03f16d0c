package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// Init replaces the state with an estimate of the one before b's first step. b must span at least two periods,
// and is not consumed. See kernels.HoltWinters.Init.
func (h *HoltWinters[F]) Init(b Batch[F]) {
	check.HoltWintersInit("generic.HoltWinters.Init", b.checked(), (*check.HoltWinters)(h))
	h.Count, h.Dim, h.Phase = b.Count, b.Dim, 0
	if len(b.Data) == 0 {
		h.Level, h.Trend, h.Season, h.Pending = nil, nil, nil, nil
		return
	}
	(*check.HoltWinters)(h).Reset()
	phases := make([]phaseMean, h.Period)
	for item := range b.Count {
		if b.keeps(item).First() < 0 {
			continue
		}
		h.Pending[item] = 0
		for c := range b.Dim {
			trend := fitPhases(phases, b.Data[item*b.Len*b.Dim+c:], b.Dim, b.keeps(item))
			h.Level[item*b.Dim+c] = h.fitSeason(h.Season[item*h.Period*b.Dim+c:], phases, trend)
			h.Trend[item*b.Dim+c] = trend
		}
	}
}

// phaseMean sums up the kept steps that share an entry of the season. Time counts from 1.
type phaseMean struct{ steps, time, value float64 }

// fitPhases fits parallel lines to the phases of one channel by least squares, and returns their slope.
func fitPhases[F Float](phases []phaseMean, x []F, stride int, keeps mask.Item) float64 {
	clear(phases)
	var covariance, variance float64
	for lo, hi := keeps.Run(0); lo < hi; lo, hi = keeps.Run(hi) {
		for t := lo; t < hi; t++ {
			p, time, value := &phases[t%len(phases)], float64(t+1), float64(x[t*stride])
			p.steps++
			later := time - p.time
			p.time += later / p.steps
			p.value += (value - p.value) / p.steps
			covariance += float64(later * (value - p.value))
			variance += float64(later * (time - p.time))
		}
	}
	if variance == 0 {
		return 0
	}
	return covariance / variance
}

// fitSeason sets one channel's term for each phase that was seen, and returns the level at time 0.
func (h *HoltWinters[F]) fitSeason(season []float64, phases []phaseMean, trend float64) (level float64) {
	seen := 0.0
	for _, p := range phases {
		if p.steps > 0 {
			seen++
			level += (p.value - float64(trend*p.time) - level) / seen
		}
	}
	for i, p := range phases {
		switch line := level + float64(trend*p.time); {
		case p.steps == 0:
		case h.Multiplicative:
			season[i*h.Dim] = p.value / line
		default:
			season[i*h.Dim] = p.value - line
		}
	}
	return level
}
