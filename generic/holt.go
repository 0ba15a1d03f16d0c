package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/series"
)

// Holt smooths series with a level and a linear trend. See kernels.Holt, whose stored form it shares.
type Holt[F Float] struct {
	Alpha, Beta float64 // weight of the new evidence for the level and for the trend, in [0, 1]

	Count, Dim   int       // the shape of every batch; taken from the first when zero
	Level, Trend []float64 // Count×Dim: the state before the next step; give both or neither
	Pending, Gap []int     // Count: the kept steps that an item still needs to start (2, 1 or 0), and the steps missed since its first; empty beside a given Level
}

// Smooth writes the level after each step of b, going on from where the last call ended.
func (h *Holt[F]) Smooth(dst []F, b Batch[F]) []F {
	return h.advance("generic.Holt.Smooth", dst, &b, false)
}

// Predict advances like [Holt.Smooth], but writes what was predicted for each step before its value was seen.
func (h *Holt[F]) Predict(dst []F, b Batch[F]) []F {
	return h.advance("generic.Holt.Predict", dst, &b, true)
}

// Forecast writes level + m·trend for m from 1 to steps, Count×steps×Dim. It changes no state.
func (h *Holt[F]) Forecast(dst []F, steps int) []F {
	dst, dim := check.HoltForecast("generic.Holt.Forecast", dst, steps, (*check.Holt)(h))
	if len(h.Level) == 0 {
		clear(dst)
	}
	for lo := 0; lo < len(h.Level); lo += dim {
		extendLine(dst[lo*steps:][:steps*dim], h.Level[lo:][:dim], h.Trend[lo:][:dim])
	}
	return dst
}

func (h *Holt[F]) advance(fn check.Func, dst []F, b *Batch[F], predict bool) []F {
	dst = check.HoltSteps(fn, dst, b.checked(), (*check.Holt)(h))
	if len(b.Data) == 0 {
		return dst
	}
	dim, size := b.Dim, b.Len*b.Dim
	gains := newHoltGains(h.Alpha, h.Beta)
	for item := range b.Count {
		out, x, keeps := dst[item*size:][:size], b.Data[item*size:][:size], b.keeps(item)
		level, trend := h.Level[item*dim:][:dim], h.Trend[item*dim:][:dim]
		for lo := series.StartHolt((*check.Holt)(h), item, out, x, keeps, predict); lo < b.Len; {
			hi, kept := series.Span(&keeps, lo, b.Len)
			if kept {
				holtSteps(out[lo*dim:hi*dim], x[lo*dim:hi*dim], level, trend, gains, predict)
			} else {
				extendLine(out[lo*dim:hi*dim], level, trend)
				coast(level, trend, hi-lo)
			}
			if lo = hi; lo%series.FlushEvery == 0 || lo == b.Len {
				flush(level)
				flush(trend)
			}
		}
	}
	return dst
}

// holtGains are α, 1−α and αβ.
type holtGains struct{ level, keep, trend float64 }

func newHoltGains(alpha, beta float64) holtGains { return holtGains{alpha, 1 - alpha, alpha * beta} }

// correct gives the level and trend after x, for which expected was predicted.
// The conversions forbid fusing: a lone series takes this code on every path, and must give the same bits on each.
func (g holtGains) correct(x, expected, trend float64) (_, _ float64) {
	return float64(g.level*x) + float64(g.keep*expected), trend + float64(g.trend*(x-expected))
}

// holtSteps moves an item through steps that are all kept.
func holtSteps[F Float](dst, x []F, level, trend []float64, g holtGains, predict bool) {
	dim := len(level)
	dst, trend = dst[:len(x)], trend[:dim]
	if dim == 1 {
		s, b := level[0], trend[0]
		for t, v := range x {
			expected := s + b
			s, b = g.correct(float64(v), expected, b)
			dst[t] = F(series.Either(predict, expected, s))
		}
		level[0], trend[0] = s, b
		return
	}
	for lo := 0; lo < len(x); lo += dim {
		out := dst[lo:][:dim]
		for c, v := range x[lo:][:dim] {
			expected := level[c] + trend[c]
			s, b := g.correct(float64(v), expected, trend[c])
			level[c], trend[c], out[c] = s, b, F(series.Either(predict, expected, s))
		}
	}
}

// extendLine fills dst with the levels of the steps to come.
func extendLine[F Float](dst []F, level, trend []float64) {
	m := 1.0
	for lo := 0; lo < len(dst); lo += len(level) {
		for c, s := range level {
			dst[lo+c] = F(s + float64(m*trend[c]))
		}
		m++
	}
}

// coast moves the level over missing steps.
func coast(level, trend []float64, steps int) {
	for c, b := range trend {
		level[c] += float64(float64(steps) * b)
	}
}
