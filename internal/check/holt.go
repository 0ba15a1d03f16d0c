package check

import (
	"math"
	"slices"
)

// Holt has the fields of the public types of that name, so their pointers convert to one another.
type Holt struct {
	Alpha, Beta  float64
	Count, Dim   int
	Level, Trend []float64
	Pending, Gap []int
}

// HoltWinters has the fields of the public types of that name, so their pointers convert to one another.
type HoltWinters struct {
	Alpha, Beta, Gamma   float64
	Period               int
	Multiplicative       bool
	Count, Dim           int
	Level, Trend, Season []float64
	Phase                int
	Pending              []int
}

// HoltSteps checks a Holt and its next batch. Only then does it fill in the state that is not given. It returns dst.
func HoltSteps[F Float](fn Func, dst []F, b *Batch[F], h *Holt) []F {
	dst = Mapped(fn, dst, b)
	fn.sameShape(h.Count, h.Dim, b.Count, b.Dim)
	fn.holt(h, b.Count, b.Dim)
	state(fn, "Level", h.Level, dst, b)
	state(fn, "Trend", h.Trend, dst, b)
	state(fn, "Pending", h.Pending, dst, b)
	state(fn, "Gap", h.Gap, dst, b)

	h.Count, h.Dim = b.Count, b.Dim
	if len(h.Level) == 0 && len(b.Data) > 0 {
		h.Level, h.Trend = make([]float64, b.Count*b.Dim), make([]float64, b.Count*b.Dim)
		h.Pending, h.Gap = slices.Repeat([]int{2}, b.Count), make([]int, b.Count)
	}
	return dst
}

// HoltForecast checks the arguments of Holt.Forecast, and returns dst and the number of channels.
func HoltForecast[F Float](fn Func, dst []F, steps int, h *Holt) (_ []F, dim int) {
	count, dim := fn.ownShape(h.Count, h.Dim, h.Level)
	fn.holt(h, count, dim)
	return forecast(fn, dst, count, steps, dim, h.Level, h.Trend), dim
}

func (fn Func) holt(h *Holt, count, dim int) {
	fn.Within("Alpha", h.Alpha, 0, 1)
	fn.Within("Beta", h.Beta, 0, 1)
	if len(h.Level)+len(h.Trend)+len(h.Pending)+len(h.Gap) == 0 {
		return
	}
	fn.line(h.Level, h.Trend, count*dim)
	if len(h.Pending)+len(h.Gap) > 0 {
		fn.counters("Pending", h.Pending, count, 2)
		fn.counters("Gap", h.Gap, count, math.MaxInt)
		Apart(fn, "Gap", h.Gap, "Pending", h.Pending)
	}
}

// HoltWintersSteps checks a HoltWinters and its next batch. Only then does it fill in the state that is not given. It returns dst.
func HoltWintersSteps[F Float](fn Func, dst []F, b *Batch[F], h *HoltWinters) []F {
	dst = Mapped(fn, dst, b)
	fn.sameShape(h.Count, h.Dim, b.Count, b.Dim)
	fn.holtWinters(h, b.Count, b.Dim)
	state(fn, "Level", h.Level, dst, b)
	state(fn, "Trend", h.Trend, dst, b)
	state(fn, "Season", h.Season, dst, b)
	state(fn, "Pending", h.Pending, dst, b)

	h.Count, h.Dim = b.Count, b.Dim
	if len(h.Level) == 0 && len(b.Data) > 0 {
		h.Reset()
	}
	return dst
}

// Reset gives every item the state that waits for its first value.
func (h *HoltWinters) Reset() {
	flat := 0.0
	if h.Multiplicative {
		flat = 1
	}
	h.Season = slices.Repeat([]float64{flat}, h.Count*h.Dim*h.Period)
	h.Level, h.Trend = make([]float64, h.Count*h.Dim), make([]float64, h.Count*h.Dim)
	h.Pending = slices.Repeat([]int{1}, h.Count)
}

// HoltWintersForecast checks the arguments of HoltWinters.Forecast, and returns dst and the number of channels.
func HoltWintersForecast[F Float](fn Func, dst []F, steps int, h *HoltWinters) (_ []F, dim int) {
	count, dim := fn.ownShape(h.Count, h.Dim, h.Level)
	fn.holtWinters(h, count, dim)
	Apart(fn, "dst", dst, "Season", h.Season)
	return forecast(fn, dst, count, steps, dim, h.Level, h.Trend), dim
}

// HoltWintersInit checks the arguments of HoltWinters.Init.
func HoltWintersInit[F Float](fn Func, b *Batch[F], h *HoltWinters) {
	Shape(fn, b)
	fn.sameShape(h.Count, h.Dim, b.Count, b.Dim)
	fn.AtLeast("Period", h.Period, 1)
	if b.Len/2 < h.Period {
		fn.Panicf("Len is %d, want at least two periods of Period = %d", b.Len, h.Period)
	}
}

func (fn Func) holtWinters(h *HoltWinters, count, dim int) {
	fn.Within("Alpha", h.Alpha, 0, 1)
	fn.Within("Beta", h.Beta, 0, 1)
	fn.Within("Gamma", h.Gamma, 0, 1)
	fn.AtLeast("Period", h.Period, 1)
	if h.Phase < 0 || h.Phase >= h.Period {
		fn.Panicf("Phase is %d, outside Period = %d", h.Phase, h.Period)
	}
	seasonal := fn.Product("Count×Period×Dim", count*dim, h.Period)
	if len(h.Level)+len(h.Trend)+len(h.Season)+len(h.Pending) == 0 {
		return
	}
	fn.line(h.Level, h.Trend, count*dim)
	fn.Len("Season", len(h.Season), "Count×Period×Dim", seasonal)
	Apart(fn, "Season", h.Season, "Level", h.Level)
	Apart(fn, "Season", h.Season, "Trend", h.Trend)
	if len(h.Pending) > 0 {
		fn.counters("Pending", h.Pending, count, 1)
	}
}

func (fn Func) line(level, trend []float64, n int) {
	fn.Len("Level", len(level), "Count×Dim", n)
	fn.Len("Trend", len(trend), "Count×Dim", n)
	Apart(fn, "Trend", trend, "Level", level)
}

func (fn Func) counters(name string, counters []int, count, most int) {
	fn.Len(name, len(counters), "Count", count)
	for item, n := range counters {
		if n < 0 || n > most {
			fn.Panicf("%s[%d] is %d, want 0 to %d", name, item, n, most)
		}
	}
}

// ownShape is the shape of a smoother that may have seen no batch. A single level can have only one.
func (fn Func) ownShape(count, dim int, level []float64) (_, _ int) {
	fn.sizes(count, 0, dim)
	switch {
	case len(level) == 1:
		return max(count, 1), max(dim, 1)
	case len(level) == 0 && count == 0 && dim == 0:
		fn.Panicf("there is no state yet; smooth a batch first, or give the state with its Count and Dim")
	}
	return count, dim
}

func forecast[F Float](fn Func, dst []F, count, steps, dim int, level, trend []float64) []F {
	fn.AtLeast("steps", steps, 0)
	dst = Dst(fn, dst, "Count×steps×Dim", fn.Product("Count×steps×Dim", count*dim, steps))
	Apart(fn, "dst", dst, "Level", level)
	Apart(fn, "dst", dst, "Trend", trend)
	return dst
}
