// Package series holds what the smoothers of the public packages share: their state and its checks, how they start,
// the search for their coefficients, and their stored form.
package series

import (
	"math"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Coefficients are those of Holt-Winters. Phi is 1 for no damping.
type Coefficients struct{ Alpha, Beta, Gamma, Phi float64 }

// A Model is a HoltWinters or, with Period 0, a Holt, whose arguments are checked. Its slices are theirs.
type Model struct {
	Coefficients
	Period, Phase        int
	Multiplicative       bool
	Level, Trend, Season []float64
	Pending, Gap         []int

	Padded bool // masked steps come after the end of their series, and leave the state alone
}

// Holt makes m the model of h.
func (m *Model) Holt(h *Holt) *Model {
	m.Alpha, m.Beta, m.Phi = h.Alpha, h.Beta, damping(h.Phi)
	m.Level, m.Trend, m.Pending, m.Gap = h.Level, h.Trend, h.Pending, h.Gap
	return m
}

// HoltWinters makes m the model of h.
func (m *Model) HoltWinters(h *HoltWinters) *Model {
	m.Alpha, m.Beta, m.Gamma, m.Phi = h.Alpha, h.Beta, h.Gamma, damping(h.Phi)
	m.Period, m.Phase, m.Multiplicative = h.Period, h.Phase, h.Multiplicative
	m.Level, m.Trend, m.Season, m.Pending = h.Level, h.Trend, h.Season, h.Pending
	return m
}

func damping(phi float64) float64 {
	if phi == 0 {
		return 1
	}
	return phi
}

// Waits reports whether an item still needs values to start from.
func (m *Model) Waits(item int) bool { return len(m.Pending) > 0 && m.Pending[item] > 0 }

// Start takes an item that waits through the steps of x that set its state, and returns how many those were.
func Start[F view.Float](m *Model, item, dim int, dst, x []F, keeps mask.Item, predict bool) (t int) {
	level, trend := m.Level[item*dim:][:dim], m.Trend[item*dim:][:dim]
	for ; m.Pending[item] > 0 && t*dim < len(x); t++ {
		kept, second := keeps.Keeps(t), m.Period == 0 && m.Pending[item] == 1
		for c, shown := range level {
			value := float64(x[t*dim+c])
			switch {
			case m.Period > 0:
				shown = 0
			case kept && second:
				trend[c] = (value - shown) / (float64(m.Gap[item]) + 1)
			case kept:
				trend[c] = 0
			}
			if kept {
				level[c] = value
			}
			if kept && !predict {
				shown = value
			}
			dst[t*dim+c] = F(shown)
		}
		switch {
		case kept && m.Period == 0:
			m.Pending[item], m.Gap[item] = m.Pending[item]-1, 0
		case kept:
			m.Pending[item]--
		case second && !m.Padded && m.Gap[item] < math.MaxInt:
			m.Gap[item]++
		}
	}
	return t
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

// valueAt reads one channel of one position of any view.
func valueAt[F view.Float](b *view.Batch[F], position, channel int) float64 {
	var room [1]F
	return float64(b.Position(room[:], position, channel)[0])
}
