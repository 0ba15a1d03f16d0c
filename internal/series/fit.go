package series

import (
	"math"

	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// A Track is one channel of one item, as Fit scores it: the state from which predictions start to count, and the steps that follow.
type Track struct {
	Item, Channel int
	Level, Trend  float64
	From          int // the first step
}

// TrackOf starts one channel of an item as Start would, without changing m. ok is false if the item never gets a state.
func TrackOf[F view.Float](m *Model, b *view.Batch[F], item, channel int) (t Track, ok bool) {
	t = Track{Item: item, Channel: channel}
	pending, gap := 2, 0.0 // as in a Holt without a state
	if len(m.Level) > 0 {
		t.Level, t.Trend, pending = m.Level[item*b.Dim+channel], m.Trend[item*b.Dim+channel], 0
	}
	if m.Waits(item) {
		if pending = m.Pending[item]; m.Period == 0 && pending == 1 {
			gap = float64(m.Gap[item])
		}
	}
	first, _ := b.Span(item)
	for ; pending > 0; pending, gap = pending-1, 0 {
		step, end := b.Keeps(item).Run(t.From)
		if step == end {
			return t, false
		}
		value := valueAt(b, first+step, channel)
		if m.Period == 0 && pending == 1 {
			t.Trend = (value - t.Level) / (gap + float64(step-t.From) + 1)
		}
		t.Level, t.From = value, step+1
	}
	return t, true
}

// Seasons gives each candidate its own copy of the track's terms, entries×candidates, from that of its first step on.
// Without a season they are 0.
func (t *Track) Seasons(terms []float64, m *Model, dim int) {
	for e := 0; len(terms) > 0; e, terms = e+1, terms[candidates:] {
		term := 0.0
		if m.Period > 0 {
			term = m.Season[(t.Item*m.Period+Turn(m.Phase, t.From+e, m.Period))*dim+t.Channel]
		}
		ForAll((*[candidates]float64)(terms), term)
	}
}

// ForAll gives all the candidates one value.
func ForAll(values *[candidates]float64, v float64) {
	for i := range values {
		values[i] = v
	}
}

// scoredValues counts the predictions over b that have a state before them and a value to meet.
func scoredValues[F view.Float](m *Model, b *view.Batch[F]) (n int) {
	for item := 0; item < b.Count && b.Len > 0 && b.Dim > 0; item++ {
		pending := 0
		if len(m.Level) == 0 {
			pending = 2
		} else if m.Waits(item) {
			pending = m.Pending[item]
		}
		n += max(b.Keeps(item).Kept()-pending, 0) * b.Dim
	}
	return n
}

const candidates = loop.Candidates

// Candidates are the sets of coefficients that are tried at once, and Squares the sum of squared errors for each.
type (
	Candidates [candidates]Coefficients
	Squares    [candidates]float64
)

// A Scorer gives the sums of squared errors of a model's predictions over a batch. Arguments go by value, to stay off the heap.
type Scorer func(Candidates) Squares

// FitHolt sets the coefficients of h, which m models, to the best that it finds, and returns their mean squared error.
func FitHolt[F view.Float](h *Holt, m *Model, b *view.Batch[F], score Scorer) float64 {
	var gamma float64
	return fit(m, b, score, &h.Alpha, &h.Beta, &gamma, &h.Phi)
}

// FitHoltWinters is FitHolt with a season.
func FitHoltWinters[F view.Float](h *HoltWinters, m *Model, b *view.Batch[F], score Scorer) float64 {
	return fit(m, b, score, &h.Alpha, &h.Beta, &h.Gamma, &h.Phi)
}

func fit[F view.Float](m *Model, b *view.Batch[F], score Scorer, alpha, beta, gamma, phi *float64) float64 {
	n := scoredValues(m, b)
	if n == 0 {
		return math.NaN()
	}
	s := search{space: newSpace(m.Period > 0, *phi != 0), score: score}
	best := s.minimum()
	if math.IsInf(best.squares, 1) {
		return math.NaN()
	}
	c := s.coefficients(best.at)
	if *alpha, *beta, *gamma = c.Alpha, c.Beta, c.Gamma; *phi != 0 {
		*phi = c.Phi
	}
	return best.squares / float64(n)
}
