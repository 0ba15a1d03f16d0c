package running

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// Weights sums up the weights of an item. All three are NaN once a weight has been negative or not finite.
type Weights struct {
	Total   float64 // Σw
	Squares float64 // Σw²
	Pairs   float64 // (Σw)² − Σw², kept apart because that difference is lost when one weight dominates
}

// Weighing is the Weights of one position.
func Weighing(w float64) Weights { return Weights{w, float64(w * w), 0} }

// Counting is the Weights of n positions of weight 1.
func Counting(n float64) Weights { return Weights{n, n, float64(n * (n - 1))} }

// WeightsOf is the Weights of an item's kept positions, merged one by one.
func WeightsOf[F view.Float](b *view.Batch[F], weights []F, item int) (whole Weights) {
	for position := range kept(b, item) {
		whole = whole.Merge(Weighing(CheckedWeight(weights, position)))
	}
	return whole
}

// Merge is the Weights of the positions of both.
func (w Weights) Merge(other Weights) Weights {
	return Weights{w.Total + other.Total, w.Squares + other.Squares, w.Pairs + other.Pairs + float64(2*w.Total*other.Total)}
}

// Bessel is Σw/(Σw − correction·Σw²/Σw), the factor that corrects a variance. It is NaN unless that divisor is positive or Σw is 0,
// and where the squares have left the range of float64.
func (w Weights) Bessel(correction float64) float64 {
	if w.Total == 0 || correction == 0 && arith.IsFinite(w.Total) {
		return 1
	}
	if divisor := w.Pairs + float64((1-correction)*w.Squares); divisor >= 0x1p-1022 && arith.IsFinite(w.Pairs+w.Squares) {
		return (w.Pairs + w.Squares) / divisor
	}
	return math.NaN()
}

// A Moment is the mean and the spread of one output.
type Moment struct {
	Mean     float64
	Rest     float64 // what rounding took from Mean, which counts when the spread is small beside it
	Variance float64 // Σw(x − mean)²/Σw
}

// MergeMoments merges each of others into its place in own, by Chan's formula.
// It moves the heavier mean, so that a light outlier cannot round that away.
func MergeMoments(own, others []Moment, shares Shares) {
	heavy, light := own[:len(others)], others
	if shares.Own < shares.Other {
		heavy, light, shares = light, heavy, Shares{shares.Other, shares.Own}
	}
	own, light = own[:len(heavy)], light[:len(heavy)]
	for i := range heavy {
		h, l := &heavy[i], &light[i]
		gap, within := (l.Mean-h.Mean)+(l.Rest-h.Rest), shares.mix(h.Variance, l.Variance)
		step := float64(shares.Other * gap)
		move := h.Rest + step
		if mean := h.Mean + move; arith.IsFinite(gap) {
			own[i] = Moment{mean, move - (mean - h.Mean), within + float64(step*float64(shares.Own*gap))}
		} else {
			own[i] = Moment{Mean: shares.mix(h.Mean, l.Mean), Variance: within + math.Inf(1)}
		}
	}
}

// Moments is the state of a MeanAccumulator.
type Moments struct{ State[Weights, Moment] }

// AddMoments merges each kept position of b into s, in plain Go.
func AddMoments[F view.Float](s *Moments, b *view.Batch[F], weights []F) {
	var room room[F]
	var singles [len(room)]Moment
	for item := range s.Items {
		whole, outputs := &s.Items[item], s.Of(item)
		if b.Dim == 0 && weights == nil { // no memory backs these positions, so they can be too many to visit
			*whole = whole.Merge(Counting(float64(b.Keeps(item).Kept())))
			continue
		}
		for position := range kept(b, item) {
			w := CheckedWeight(weights, position)
			if w == 0 {
				continue
			}
			shares := SharesOf(whole.Total, w)
			*whole = whole.Merge(Weighing(w))
			for first := 0; first < b.Dim; first += len(room) {
				values := room.channels(b, position, first)
				merged := mergeOrdinary(outputs[first:], values, shares)
				if values = values[merged:]; len(values) == 0 {
					continue
				}
				for c, x := range values {
					singles[c] = Moment{Mean: float64(x), Variance: float64(x - x)} // a value that is not finite has no variance
				}
				MergeMoments(outputs[first+merged:], singles[:len(values)], shares)
			}
		}
	}
}

// mergeOrdinary is MergeMoments for single values that are lighter than own. It stops at a gap that is not finite, and returns how far it got.
func mergeOrdinary[F view.Float](own []Moment, values []F, shares Shares) int {
	if !(shares.Own >= shares.Other) {
		return 0
	}
	own = own[:len(values)]
	for i, x := range values {
		m := &own[i]
		gap := (float64(x) - m.Mean) - m.Rest
		if !arith.IsFinite(gap) {
			return i
		}
		step := float64(shares.Other * gap)
		move := m.Rest + step
		mean := m.Mean + move
		m.Mean, m.Rest, m.Variance = mean, move-(mean-m.Mean), float64(shares.Own*m.Variance)+float64(step*float64(shares.Own*gap))
	}
	return len(values)
}

// Merge adds the positions of other to s.
func (s *Moments) Merge(fn check.Func, other *Moments) error {
	return s.merge(fn, &other.State, func(item int, whole Weights, outputs []Moment) {
		if whole.Total == 0 {
			return
		}
		MergeMoments(s.Of(item), outputs, SharesOf(s.Items[item].Total, whole.Total))
		s.Items[item] = s.Items[item].Merge(whole)
	})
}

// Weight is Σw of an item.
func (s *Moments) Weight(fn check.Func, item int) float64 {
	fn.AtLeast("item", item, 0)
	if !s.hasShape() {
		return 0
	}
	if item >= len(s.Items) {
		fn.Panicf("item is %d, want less than Count = %d", item, len(s.Items))
	}
	return s.Items[item].Total
}

// Means finishes s into dst.
func Means[F view.Float](fn check.Func, dst []F, s *Moments) []F {
	dst = results(fn, dst, &s.State, "Count×Dim", len(s.Outputs), 0)
	for i, m := range s.Outputs {
		dst[i] = rounded[F](m.Mean)
	}
	return dst
}

// Variances finishes s into dst.
func Variances[F view.Float](fn check.Func, dst []F, s *Moments, correction float64) []F {
	fn.Correction(correction)
	dst = results(fn, dst, &s.State, "Count×Dim", len(s.Outputs), 0)
	for item, whole := range s.Items {
		bessel := whole.Bessel(correction)
		for c, m := range s.Of(item) {
			dst[item*s.Dim+c] = F(m.Variance * bessel)
		}
	}
	return dst
}
