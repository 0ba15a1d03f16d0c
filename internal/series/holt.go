package series

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// FlushEvery is the most steps that a smoother takes between flushes of its state's subnormals to zero.
const FlushEvery = 512

// Span finds the steps from lo on that are all kept or all missing. It stops at n and at a multiple of [FlushEvery].
func Span(keeps *mask.Item, lo, n int) (hi int, kept bool) {
	return keeps.Span(lo, lo+min(n-lo, FlushEvery-lo%FlushEvery))
}

// StartHolt takes an item through the steps that set its level and trend, and returns how many steps that was.
func StartHolt[F check.Float](h *check.Holt, item int, dst, x []F, keeps mask.Item, predict bool) (t int) {
	if len(h.Pending) == 0 {
		return 0
	}
	level, trend := h.Level[item*h.Dim:][:h.Dim], h.Trend[item*h.Dim:][:h.Dim]
	for ; h.Pending[item] > 0 && t*h.Dim < len(x); t++ {
		kept, second := keeps.Keeps(t), h.Pending[item] == 1
		for c, before := range level {
			if kept {
				level[c], trend[c] = float64(x[t*h.Dim+c]), 0
			}
			if kept && second {
				trend[c] = (level[c] - before) / (float64(h.Gap[item]) + 1)
			}
			dst[t*h.Dim+c] = F(Either(predict, before, level[c]))
		}
		if kept {
			h.Pending[item]--
			h.Gap[item] = 0
		} else if second {
			h.Gap[item]++
		}
	}
	return t
}

// StartHoltWinters takes an item through the step that sets its level, and returns how many steps that was.
func StartHoltWinters[F check.Float](h *check.HoltWinters, item int, dst, x []F, keeps mask.Item, predict bool) (t int) {
	if len(h.Pending) == 0 || h.Pending[item] == 0 {
		return 0
	}
	if t = keeps.First(); t < 0 {
		clear(dst)
		return len(x) / h.Dim
	}
	clear(dst[:t*h.Dim])
	for c, v := range x[t*h.Dim:][:h.Dim] {
		h.Level[item*h.Dim+c] = float64(v)
		dst[t*h.Dim+c] = Either(predict, 0, v)
	}
	h.Pending[item] = 0
	return t + 1
}

// Either picks what a step writes.
func Either[F check.Float](predict bool, prediction, level F) F {
	if predict {
		return prediction
	}
	return level
}

// Turn is the entry of the season that comes the given number of steps after phase.
func Turn(phase, steps, period int) int {
	if steps >= period {
		steps %= period
	}
	if steps >= period-phase {
		steps -= period
	}
	return phase + steps
}
