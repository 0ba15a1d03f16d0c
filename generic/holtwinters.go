package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/series"
)

// HoltWinters smooths series with a level, a linear trend and a season. See kernels.HoltWinters, whose stored form it shares.
type HoltWinters[F Float] struct {
	Alpha, Beta, Gamma float64 // weight of the new evidence for the level, the trend and the season, in [0, 1]
	Period             int     // steps in a season, at least 1
	Multiplicative     bool    // the season scales the level, rather than adding to it

	Count, Dim           int       // the shape of every batch; taken from the first when zero
	Level, Trend, Season []float64 // Count×Dim, Count×Dim and Count×Period×Dim: the state before the next step; give all or none
	Phase                int       // the entry of Season that belongs to the next step
	Pending              []int     // Count: 1 while an item waits for its first kept step, then 0; empty beside a given Level
}

// Smooth writes the level after each step of b, going on from where the last call ended.
func (h *HoltWinters[F]) Smooth(dst []F, b Batch[F]) []F {
	return h.advance("generic.HoltWinters.Smooth", dst, &b, false)
}

// Predict advances like [HoltWinters.Smooth], but writes what was predicted for each step before its value was seen.
func (h *HoltWinters[F]) Predict(dst []F, b Batch[F]) []F {
	return h.advance("generic.HoltWinters.Predict", dst, &b, true)
}

// Forecast writes the predictions for the next steps, season included, Count×steps×Dim. It changes no state.
func (h *HoltWinters[F]) Forecast(dst []F, steps int) []F {
	dst, dim := check.HoltWintersForecast("generic.HoltWinters.Forecast", dst, steps, (*check.HoltWinters)(h))
	if len(h.Level) == 0 {
		clear(dst)
	}
	for lo := 0; lo < len(h.Level); lo += dim {
		h.extend(dst[lo*steps:][:steps*dim], h.Level[lo:][:dim], h.Trend[lo:][:dim], h.Season[lo*h.Period:][:h.Period*dim], h.Phase)
	}
	return dst
}

func (h *HoltWinters[F]) advance(fn check.Func, dst []F, b *Batch[F], predict bool) []F {
	dst = check.HoltWintersSteps(fn, dst, b.checked(), (*check.HoltWinters)(h))
	if len(b.Data) == 0 {
		return dst
	}
	dim, size := b.Dim, b.Len*b.Dim
	for item := range b.Count {
		out, x, keeps := dst[item*size:][:size], b.Data[item*size:][:size], b.keeps(item)
		level, trend, season := h.Level[item*dim:][:dim], h.Trend[item*dim:][:dim], h.Season[item*h.Period*dim:][:h.Period*dim]
		for lo := series.StartHoltWinters((*check.HoltWinters)(h), item, out, x, keeps, predict); lo < b.Len; {
			hi, kept := series.Span(&keeps, lo, b.Len)
			span, phase := out[lo*dim:hi*dim], series.Turn(h.Phase, lo, h.Period)
			switch {
			case kept && dim == 1:
				level[0], trend[0] = h.followChannel(span, x[lo:hi], level[0], trend[0], season, phase, predict)
			case kept:
				h.follow(span, x[lo*dim:hi*dim], level, trend, season, phase, predict)
			case predict:
				h.extend(span, level, trend, season, phase)
				coast(level, trend, hi-lo)
			default:
				extendLine(span, level, trend)
				coast(level, trend, hi-lo)
			}
			if lo = hi; lo%series.FlushEvery == 0 || lo == b.Len {
				flush(level)
				flush(trend)
			}
		}
	}
	h.Phase = series.Turn(h.Phase, b.Len, h.Period)
	return dst
}

// follow moves an item through steps that are all kept.
func (h *HoltWinters[F]) follow(dst, x []F, level, trend, season []float64, phase int, predict bool) {
	dim, g, gamma, scales := len(level), newHoltGains(h.Alpha, h.Beta), h.Gamma, h.Multiplicative
	trend = trend[:dim]
	for lo := 0; lo < len(x); lo += dim {
		out, terms := dst[lo:][:dim], season[phase*dim:][:dim]
		for c, v := range x[lo:][:dim] {
			expected := level[c] + trend[c]
			prediction, adjusted, term := seasonStep(float64(v), expected, terms[c], gamma, scales)
			s, b := g.correct(adjusted, expected, trend[c])
			level[c], trend[c], terms[c], out[c] = s, b, term, F(series.Either(predict, prediction, s))
		}
		if phase++; phase == h.Period {
			phase = 0
		}
	}
}

// followChannel is follow for one channel, whose level s and trend b it returns.
func (h *HoltWinters[F]) followChannel(dst, x []F, s, b float64, season []float64, phase int, predict bool) (_, _ float64) {
	g, gamma, scales := newHoltGains(h.Alpha, h.Beta), h.Gamma, h.Multiplicative
	dst = dst[:len(x)]
	for t, v := range x {
		expected := s + b
		prediction, adjusted, term := seasonStep(float64(v), expected, season[phase], gamma, scales)
		s, b = g.correct(adjusted, expected, b)
		season[phase], dst[t] = term, F(series.Either(predict, prediction, s))
		if phase++; phase == len(season) {
			phase = 0
		}
	}
	return s, b
}

// seasonStep gives the prediction for x, x without its season, and the seasonal term after x.
func seasonStep(x, expected, term, gamma float64, scales bool) (prediction, adjusted, next float64) {
	keep := float64((1 - gamma) * term)
	if scales {
		return expected * term, x / term, float64(gamma*(x/expected)) + keep
	}
	return expected + term, x - term, float64(gamma*(x-expected)) + keep
}

// extend fills dst with the predictions for the steps to come.
func (h *HoltWinters[F]) extend(dst []F, level, trend, season []float64, phase int) {
	dim, m := len(level), 1.0
	for lo := 0; lo < len(dst); lo += dim {
		for c, term := range season[phase*dim:][:dim] {
			if expected := level[c] + float64(m*trend[c]); h.Multiplicative {
				dst[lo+c] = F(expected * term)
			} else {
				dst[lo+c] = F(expected + term)
			}
		}
		m++
		if phase++; phase == h.Period {
			phase = 0
		}
	}
}
