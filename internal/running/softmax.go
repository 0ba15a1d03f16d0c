package running

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/view"
)

// Scores sums up the scores of an item.
type Scores struct {
	Top   float64 // the highest score, or NaN if one was
	Total float64 // Σexp((score − Top)/T), which is 0 only if no score was above −Inf
}

// Scoring is the Scores of one position.
func Scoring(score float64) Scores {
	if math.IsInf(score, -1) {
		return Scores{}
	}
	return Scores{score, 1}
}

// Merge is the Scores of the positions of both, and the share of each. A share is 0 only for positions that are skipped.
func (s Scores) Merge(other Scores, temperature float64) (Scores, Shares) {
	switch {
	case other.Total == 0:
		return s, Shares{1, 0}
	case s.Total == 0 && !math.IsNaN(other.Top):
		return other, Shares{0, 1}
	}
	top := max(s.Top, other.Top)
	own, added := s.totalBelow(top, temperature), other.totalBelow(top, temperature)
	return Scores{top, own + added}, SharesOf(own, added)
}

// faint stands for a weight that underflows, which must still carry a NaN or an infinity.
const faint = 1e-280

// totalBelow is Total, measured from a score that is at least Top.
func (s Scores) totalBelow(top, temperature float64) float64 {
	switch {
	case math.IsNaN(top):
		return top
	case s.Top == top:
		return s.Total
	case temperature == 0 || math.IsInf(top, 1):
		return 0
	}
	gap := (s.Top - top) / temperature
	if !arith.IsFinite(s.Top - top) {
		gap = s.Top/temperature - top/temperature
	}
	return max(float64(s.Total*portable.Exp(gap)), faint)
}

// LogSumExp is T·log Σexp(score/T).
func (s Scores) LogSumExp(temperature float64) float64 {
	switch s.Total {
	case 0:
		return math.Inf(-1)
	case 1: // at any temperature, +Inf too
		return s.Top
	}
	log := portable.Log(s.Total)
	if sum := s.Top + float64(temperature*log); arith.IsFinite(sum) {
		return sum
	}
	return 2 * (float64(s.Top/2) + float64(temperature/2*log)) // the product alone may have overflowed
}

// Softmaxes is the state of a SoftmaxAccumulator. It has the weighted mean so far for each output.
type Softmaxes struct{ State[Scores, float64] }

// AddSoftmaxes merges each kept position of b into s, in plain Go.
func AddSoftmaxes[F view.Float](s *Softmaxes, b *view.Batch[F], scores []F) {
	var room room[F]
	for item := range s.Items {
		means := s.Of(item)
		for position := range kept(b, item) {
			var shares Shares
			s.Items[item], shares = s.Items[item].Merge(Scoring(float64(scores[position])), s.Parameter)
			for first := 0; first < b.Dim; first += len(room) {
				for c, x := range room.channels(b, position, first) {
					means[first+c] = shares.Blend(means[first+c], float64(x))
				}
			}
		}
	}
}

// Merge adds the positions of other to s.
func (s *Softmaxes) Merge(fn check.Func, other *Softmaxes) error {
	if err := s.sameParameter(fn, "SoftmaxAccumulator", "temperature", &other.State); err != nil {
		return err
	}
	return s.merge(fn, &other.State, func(item int, scores Scores, means []float64) {
		var shares Shares
		s.Items[item], shares = s.Items[item].Merge(scores, s.Parameter)
		own := s.Of(item)
		for c, mean := range means {
			own[c] = shares.Blend(own[c], mean)
		}
	})
}

// SoftmaxMeans finishes s into dst.
func SoftmaxMeans[F view.Float](fn check.Func, dst []F, s *Softmaxes) []F {
	dst = results(fn, dst, &s.State, "Count×Dim", len(s.Outputs), 0)
	for i, mean := range s.Outputs {
		dst[i] = rounded[F](mean)
	}
	return dst
}

// LogSumExps finishes the scores of s into dst.
func LogSumExps[F view.Float](fn check.Func, dst []F, s *Softmaxes) []F {
	dst = results(fn, dst, &s.State, "Count", len(s.Items), math.Inf(-1))
	for item, scores := range s.Items {
		dst[item] = F(scores.LogSumExp(s.Parameter))
	}
	return dst
}
