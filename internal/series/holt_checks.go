package series

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// This file checks the arguments and the state of Holt and HoltWinters.

// MaxPeriod keeps a season, even that of a decoded state, from exhausting memory by itself. It is more than the seconds of a year.
const MaxPeriod = 1 << 25

// CheckHoltSteps checks a Holt and its next batch. Only then does it fill in the state that is not given. It returns dst.
func CheckHoltSteps[F view.Float](fn check.Func, dst []F, b *view.Batch[F], h *Holt) []F {
	dst = check.Mapped(fn, dst, b)
	sameShape(fn, h.Count, h.Dim, b.Count, b.Dim)
	checkGains(fn, h.Alpha, h.Beta, 0)
	checkHolt(fn, h, b.Count, b.Dim)
	checkApart(fn, "Level", h.Level, dst, b)
	checkApart(fn, "Trend", h.Trend, dst, b)
	checkApart(fn, "Pending", h.Pending, dst, b)
	checkApart(fn, "Gap", h.Gap, dst, b)
	if h.Alpha == 0 && len(h.Level) == 0 && hasValues(b) {
		fn.Panicf("Alpha is 0 and there is no state, so the model would never learn from its data; set Alpha and Beta, or call Fit")
	}

	h.Count, h.Dim = b.Count, b.Dim
	if hasValues(b) {
		if len(h.Level) == 0 {
			h.reset()
		}
		h.AtStart, h.Smoothed = false, true
	}
	return dst
}

// CheckHoltForecast checks the arguments of Holt.Forecast, and returns dst and the number of channels.
func CheckHoltForecast[F view.Float](fn check.Func, dst []F, steps int, h *Holt) (_ []F, dim int) {
	count, dim := forecastShape(fn, h.Count, h.Dim, h.Level, h.AtStart)
	checkGains(fn, h.Alpha, h.Beta, 0)
	checkHolt(fn, h, count, dim)
	return forecastDst(fn, dst, count, steps, dim, h.Level, h.Trend), dim
}

// CheckHoltFit checks the arguments of Holt.Fit.
func CheckHoltFit[F view.Float](fn check.Func, b *view.Batch[F], h *Holt) {
	check.Shape(fn, b)
	fn.Within("Phi", h.Phi, 0, 1)
	if h.isGiven() || !h.hasState() { // otherwise Fit starts over, with any shape
		sameShape(fn, h.Count, h.Dim, b.Count, b.Dim)
		checkHolt(fn, h, b.Count, b.Dim)
	}
}

func checkGains(fn check.Func, alpha, beta, gamma float64) {
	if !(0 <= alpha && alpha <= 1 && 0 <= beta && beta <= 1 && 0 <= gamma && gamma <= 1) {
		fn.Within("Alpha", alpha, 0, 1)
		fn.Within("Beta", beta, 0, 1)
		fn.Within("Gamma", gamma, 0, 1)
	}
}

func checkHolt(fn check.Func, h *Holt, count, dim int) {
	fn.Within("Phi", h.Phi, 0, 1)
	if !h.hasState() {
		return
	}
	checkLine(fn, h.Level, h.Trend, count*dim)
	if len(h.Pending)+len(h.Gap) > 0 {
		checkCounters(fn, "Pending", h.Pending, count, 2)
		checkCounters(fn, "Gap", h.Gap, count, math.MaxInt)
		check.Apart(fn, "Gap", h.Gap, "Pending", h.Pending)
	}
}

// CheckHoltWintersSteps checks a HoltWinters and its next batch. Only then does it fill in the state that is not given. It returns dst.
func CheckHoltWintersSteps[F view.Float](fn check.Func, dst []F, b *view.Batch[F], h *HoltWinters) []F {
	dst = check.Mapped(fn, dst, b)
	sameShape(fn, h.Count, h.Dim, b.Count, b.Dim)
	checkGains(fn, h.Alpha, h.Beta, h.Gamma)
	checkHoltWinters(fn, h, b.Count, b.Dim)
	oneLength(fn, b)
	if len(h.Level) == 0 && hasValues(b) {
		fn.Allocatable("Count×Period×Dim", b.Count*b.Dim, h.Period, "give Level, Trend and Season, or call Init")
	}
	checkApart(fn, "Level", h.Level, dst, b)
	checkApart(fn, "Trend", h.Trend, dst, b)
	checkApart(fn, "Season", h.Season, dst, b)
	checkApart(fn, "Pending", h.Pending, dst, b)
	if h.Alpha == 0 && h.Gamma == 0 && len(h.Level) == 0 && hasValues(b) {
		fn.Panicf("Alpha and Gamma are 0 and there is no state, so the model would never learn from its data; set Alpha, Beta and Gamma, or call Fit")
	}

	h.Count, h.Dim = b.Count, b.Dim
	if hasValues(b) {
		if len(h.Level) == 0 {
			h.reset()
		}
		h.AtStart, h.Smoothed = false, true
	}
	return dst
}

// CheckHoltWintersForecast checks the arguments of HoltWinters.Forecast, and returns dst and the number of channels.
func CheckHoltWintersForecast[F view.Float](fn check.Func, dst []F, steps int, h *HoltWinters) (_ []F, dim int) {
	count, dim := forecastShape(fn, h.Count, h.Dim, h.Level, h.AtStart)
	checkGains(fn, h.Alpha, h.Beta, h.Gamma)
	checkHoltWinters(fn, h, count, dim)
	check.Apart(fn, "dst", dst, "Season", h.Season)
	return forecastDst(fn, dst, count, steps, dim, h.Level, h.Trend), dim
}

// CheckHoltWintersInit checks the arguments of HoltWinters.Init.
func CheckHoltWintersInit[F view.Float](fn check.Func, b *view.Batch[F], h *HoltWinters) {
	check.Shape(fn, b)
	sameShape(fn, h.Count, h.Dim, b.Count, b.Dim)
	checkEstimable(fn, b, h)
	if check.Valueless(b) {
		fn.Allocatable("Count×Period×Dim", b.Count*b.Dim, h.Period, "pass a batch that has values")
	}
}

// checkEstimable checks that a start can be estimated from b.
func checkEstimable[F view.Float](fn check.Func, b *view.Batch[F], h *HoltWinters) {
	checkPeriod(fn, h.Period)
	if length := oneLength(fn, b); length/2 < h.Period {
		name := "Len"
		if b.IsSplit() {
			name = "the length of the spans"
		}
		fn.Panicf("%s is %d, want at least two periods of Period = %d", name, length, h.Period)
	}
	for item := 0; h.Multiplicative && !check.Valueless(b) && item < b.Count; item++ {
		first, _ := b.Span(item)
		keeps := b.Keeps(item)
		for step, end := 0, keeps.Last()+1; step < end; step++ {
			for c := 0; c < b.Dim && keeps.Keeps(step); c++ {
				if x := valueAt(b, first+step, c); x < 0 {
					fn.Panicf("item %d has the value %v at step %d, but a multiplicative season is a ratio of values that are not negative; leave Multiplicative unset", item, x, step)
				}
			}
		}
	}
}

// CheckHoltWintersFit checks the arguments of HoltWinters.Fit.
func CheckHoltWintersFit[F view.Float](fn check.Func, b *view.Batch[F], h *HoltWinters) {
	check.Shape(fn, b)
	fn.Within("Phi", h.Phi, 0, 1)
	if h.isGiven() || !h.hasState() { // otherwise Fit starts over, with any shape
		sameShape(fn, h.Count, h.Dim, b.Count, b.Dim)
		checkHoltWinters(fn, h, b.Count, b.Dim)
	}
	if h.isGiven() {
		oneLength(fn, b)
	} else {
		checkEstimable(fn, b, h)
	}
}

// commonLength is the number of steps in each item of a batch whose items have one length.
func commonLength[F view.Float](b *view.Batch[F]) int {
	switch {
	case !b.IsSplit():
		return b.Len
	case b.Count == 0:
		return 0
	}
	lo, hi := b.Span(0)
	return hi - lo
}

// oneLength checks that all items have the same number of steps, and returns it.
func oneLength[F view.Float](fn check.Func, b *view.Batch[F]) int {
	length := commonLength(b)
	for item := 1; b.IsSplit() && item < b.Count; item++ {
		if lo, hi := b.Span(item); hi-lo != length {
			fn.Panicf("item %d has %d steps and item 0 has %d, but there is one Phase for all", item, hi-lo, length)
		}
	}
	return length
}

func checkPeriod(fn check.Func, period int) {
	if period < 1 || period > MaxPeriod {
		fn.AtLeast("Period", period, 1)
		fn.Panicf("Period is %d, above the limit of %d", period, MaxPeriod)
	}
}

func checkHoltWinters(fn check.Func, h *HoltWinters, count, dim int) {
	fn.Within("Phi", h.Phi, 0, 1)
	seasonal := fn.Product("Count×Period×Dim", count*dim, max(h.Period, 0))
	checkPeriod(fn, h.Period)
	if h.Phase < 0 || h.Phase >= h.Period {
		fn.Panicf("Phase is %d, outside Period = %d", h.Phase, h.Period)
	}
	if !h.hasState() {
		return
	}
	checkLine(fn, h.Level, h.Trend, count*dim)
	fn.Len("Season", len(h.Season), "Count×Period×Dim", seasonal)
	check.Apart(fn, "Season", h.Season, "Level", h.Level)
	check.Apart(fn, "Season", h.Season, "Trend", h.Trend)
	if len(h.Pending) > 0 {
		checkCounters(fn, "Pending", h.Pending, count, 1)
	}
}

func checkLine(fn check.Func, level, trend []float64, n int) {
	fn.Len("Level", len(level), "Count×Dim", n)
	fn.Len("Trend", len(trend), "Count×Dim", n)
	check.Apart(fn, "Trend", trend, "Level", level)
}

func checkCounters(fn check.Func, name string, counters []int, count, most int) {
	fn.Len(name, len(counters), "Count", count)
	if uint(AllBits(counters)) <= uint(most) {
		return
	}
	for item, n := range counters {
		if n < 0 || n > most {
			fn.Panicf("%s[%d] is %d, want 0 to %d", name, item, n, most)
		}
	}
}

// AllBits is the bitwise or of some counters: at least the largest, and negative if any is.
func AllBits(counters []int) (all int) {
	for ; len(counters) >= 8; counters = counters[8:] {
		all |= counters[0] | counters[1] | counters[2] | counters[3] | counters[4] | counters[5] | counters[6] | counters[7]
	}
	for _, n := range counters {
		all |= n
	}
	return all
}

// forecastShape checks that a model has a state to forecast from, and returns its shape. A single level can have only one.
func forecastShape(fn check.Func, count, dim int, level []float64, atStart bool) (_, _ int) {
	fn.Sizes(count, 0, dim)
	empty := (count == 0) != (dim == 0) // as after a batch with no items or no channels
	switch {
	case len(level) == 0 && !empty:
		fn.Panicf("there is no state yet; smooth a batch first, or give the state with its Count and Dim")
	case len(level) > 0 && atStart:
		fn.Panicf("Fit or Init left the state before the first step, so this would forecast the start of the series; call Smooth or Predict on the series first")
	case len(level) == 1:
		return max(count, 1), max(dim, 1)
	}
	return count, dim
}

// forecastDst checks the output of a forecast, and returns it.
func forecastDst[F view.Float](fn check.Func, dst []F, count, steps, dim int, level, trend []float64) []F {
	fn.AtLeast("steps", steps, 0)
	if dst == nil {
		fn.Allocatable("Count×steps×Dim", count*dim, steps, "pass a dst")
	}
	dst = check.Dst(fn, dst, "Count×steps×Dim", fn.Product("Count×steps×Dim", count*dim, steps))
	check.Apart(fn, "dst", dst, "Level", level)
	check.Apart(fn, "dst", dst, "Trend", trend)
	return dst
}
