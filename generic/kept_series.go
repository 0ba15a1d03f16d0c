package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/view"
)

// eachKeptSeries asks formula for the outputs y of the kept steps of each channel of each item. y never overlaps the series.
// A masked step repeats the output before it.
func eachKeptSeries[F Float](dst []F, b *Batch[F], weights []F, formula func(y []F, s moving.Series[F])) {
	room := new(room)
	defer room.close()
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		series := moving.Series[F]{X: s.x}
		if weights != nil {
			series.Weights = weights[s.first:][:s.steps]
		}
		if end, kept := s.keeps.Stretch(0, s.steps); s.dim > 1 || !kept || end < s.steps {
			s.gathered(room, series.Weights, formula)
			return
		}
		if check.Same(s.dst, s.x) {
			series.X = sized[F](room, forKept, s.steps)
			view.Copy(series.X, s.x)
		}
		formula(s.dst, series)
	})
}

// gathered applies formula to copies of the kept steps. It copies about a cache line of channels at a time.
func (s *timeline[F]) gathered(room *room, weights []F, formula func(y []F, s moving.Series[F])) {
	width, n := min(s.dim, 16), 0
	var keptWeights []F
	if weights != nil {
		keptWeights = sized[F](room, forWeights, s.steps)
	}
	s.eachKeptStretch(func(lo, hi, rank int) {
		if n = rank + hi - lo; weights != nil {
			copy(keptWeights[rank:], weights[lo:hi])
		}
	})
	// The outputs of each channel go to the column before its own.
	columns := sized[F](room, forKept, (width+1)*n)
	for first := 0; first < s.dim && n > 0; first += width {
		channels := min(width, s.dim-first)
		s.eachKeptStretch(func(lo, hi, rank int) {
			for c := range channels {
				_, x := s.channel(first+c, lo, hi)
				column := columns[(c+1)*n+rank:][:hi-lo]
				for i := range column {
					column[i] = x[i*s.dim]
				}
			}
		})
		for c := range channels {
			formula(columns[c*n:][:n], moving.Series[F]{X: columns[(c+1)*n:][:n], Weights: keptWeights})
		}
		s.eachKeptStretch(func(lo, hi, rank int) {
			for c := range channels {
				y, _ := s.channel(first+c, lo, hi)
				for i, v := range columns[c*n+rank:][:hi-lo] {
					y[i*s.dim] = v
				}
			}
		})
	}
	// Only now are the outputs there for the masked steps to repeat.
	for lo, hi := s.nextKept(0, nil); lo < hi; {
		lo, hi = s.nextKept(hi, nil)
	}
}

// eachKeptStretch visits the stretches of kept steps, and says how many kept steps come before each.
func (s *timeline[F]) eachKeptStretch(visit func(lo, hi, rank int)) {
	for lo, rank := 0, 0; lo < s.steps; {
		hi, kept := s.stretch(lo)
		if kept {
			visit(lo, hi, rank)
			rank += hi - lo
		}
		lo = hi
	}
}
