package series

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A Track is one channel of one item, up to its last kept step.
type Track struct {
	X              []float64
	Kept           []uint8 // zero for a missing step
	Multiplicative bool

	item, channel int
	first         int     // the first kept step
	largest       float64 // of |X|
}

// TapedPerStep is how many Lanes of a tape one step takes: its error, or with a multiplicative season its level, its term and a ratio.
func (t *Track) TapedPerStep() int {
	if t.Multiplicative {
		return 3
	}
	return 1
}

// openingSteps is how many steps the start is estimated from. Later ones say next to nothing of it, and a tape would grow with them.
func (t *Track) openingSteps(period int) int {
	const steps, periods = 1 << 14, 4
	return t.first + min(len(t.X)-t.first, max(steps, periods*period))
}

// A sample is a copy of what Fit reads many times: the tracks of a batch, and the state that each starts from.
type sample struct {
	tracks  []Track
	starts  []float64 // entries for each track
	entries int       // of a state
	kept    int       // values in all
	unit    float64   // a power of two, in which all values are below about 1, so that their squares are in range

	values *scratch.Buffer[float64] // on loan, from gather to release
	flags  *scratch.Buffer[uint8]
	list   *scratch.Buffer[Track]
}

var trackPool scratch.Pool[Track]

// cutOff takes n values from the front of rest.
func cutOff[E any](rest *[]E, n int) (front []E) {
	front, *rest = (*rest)[:n:n], (*rest)[n:]
	return front
}

// gather fills an empty sample, and reports whether there are values to fit and all are finite.
func gather[F view.Float](s *sample, m *Model, b *view.Batch[F]) bool {
	steps, longest, tracks := 0, 0, 0
	for item := range b.Count {
		if n := b.Keeps(item).Last() + 1; n > 0 {
			steps, longest, tracks = steps+n, max(longest, n), tracks+b.Dim
		}
	}
	s.entries = 2 + min(m.Period, longest)
	s.values, s.flags, s.list = scratch.Float64.Get(steps*b.Dim+tracks*s.entries), scratch.Uint8.Get(steps), trackPool.Get(tracks)
	values, flags, largest := s.values.Values, s.flags.Values, 0.0
	s.tracks, s.starts = s.list.Values[:0], cutOff(&values, tracks*s.entries)[:0]
	for item := range b.Count {
		keeps := b.Keeps(item)
		n := keeps.Last() + 1
		if n == 0 {
			continue
		}
		kept := cutOff(&flags, n)
		for step := range kept {
			if kept[step] = 0; keeps.Keeps(step) {
				kept[step], s.kept = 1, s.kept+b.Dim
			}
		}
		position, _ := b.Span(item)
		for channel := range b.Dim {
			t := Track{X: cutOff(&values, n), Kept: kept, Multiplicative: m.Multiplicative, item: item, channel: channel, first: keeps.First()}
			for step, flag := range t.Kept {
				if t.X[step] = 0; flag != 0 {
					t.X[step] = valueAt(b, position+step, channel)
					t.largest = max(t.largest, math.Abs(t.X[step]))
				}
			}
			for entry := range s.entries {
				s.starts = append(s.starts, *t.stateIn(m, b.Dim, entry))
			}
			s.tracks = append(s.tracks, t)
			largest = max(largest, t.largest, math.Abs(*t.stateIn(m, b.Dim, 0)))
		}
	}
	if s.kept == 0 || !(largest <= math.MaxFloat64) {
		return false
	}
	s.unit = unitOf(largest)
	for i := range s.tracks {
		scale(s.tracks[i].X, 1/s.unit)
		s.tracks[i].largest /= s.unit
	}
	s.scaleStarts(1 / s.unit)
	return true
}

// unitOf is a power of two near largest, whose reciprocal is in range too.
func unitOf(largest float64) float64 {
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, min(max(exponent, -1000), 1000))
}

func (s *sample) release() {
	view.Clear(s.tracks) // or their pool would keep the values alive
	scratch.Float64.Put(s.values)
	scratch.Uint8.Put(s.flags)
	trackPool.Put(s.list)
}

// scatter makes the starts the state of m.
func (s *sample) scatter(m *Model, dim int) {
	s.scaleStarts(s.unit)
	for i := range s.tracks {
		for entry, v := range s.starts[i*s.entries:][:s.entries] {
			*s.tracks[i].stateIn(m, dim, entry) = v
		}
	}
}

// stateIn finds an entry of the track's state in its model.
func (t *Track) stateIn(m *Model, dim, entry int) *float64 {
	switch entry {
	case 0:
		return &m.Level[t.item*dim+t.channel]
	case 1:
		return &m.Trend[t.item*dim+t.channel]
	}
	return &m.Season[(t.item*m.Period+Turn(m.Phase, entry-2, m.Period))*dim+t.channel]
}

// scaleStarts changes their unit. The terms of a multiplicative season have none.
func (s *sample) scaleStarts(factor float64) {
	for state := range slices.Chunk(s.starts, s.entries) {
		if s.tracks[0].Multiplicative {
			state = state[:2]
		}
		scale(state, factor)
	}
}

func scale(x []float64, factor float64) {
	for i := range x {
		x[i] *= factor
	}
}
