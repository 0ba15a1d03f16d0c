package series

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// EMAStream has the fields of the public types of that name, so their pointers convert to one another.
type EMAStream[S ~int] struct {
	Decay           float64
	Start           S
	Count, Dim      int
	Average, Weight []float64
}

// CheckEMAStreamSteps checks an EMAStream and its next batch. Only then does it fill in the state that is not given. It returns dst.
func CheckEMAStreamSteps[F view.Float, S ~int](fn check.Func, dst []F, b *view.Batch[F], s *EMAStream[S]) []F {
	fn.Decay("Decay", s.Decay, "Start", int(s.Start))
	dst = check.Mapped(fn, dst, b)
	if s.Count != b.Count || s.Dim != b.Dim {
		sameShape(fn, s.Count, s.Dim, b.Count, b.Dim)
	}
	checkAverages(fn, s.Average, s.Weight, 1, dst, b)
	if s.Decay == 0 && len(s.Average) == 0 && hasValues(b) {
		fn.Panicf("Decay is 0 and there is no state, so the stream would only copy its data; set Decay, as with DecayFromSpan")
	}

	s.Count, s.Dim = b.Count, b.Dim
	if len(s.Weight) == 0 && hasValues(b) {
		s.Average, s.Weight = startAverages(s.Average, b.Count, b.Dim)
	}
	return dst
}

// checkAverages checks the part of the state that both kinds of stream have.
func checkAverages[F view.Float](fn check.Func, average, weight []float64, heaviest float64, dst []F, b *view.Batch[F]) {
	if len(average)+len(weight) > 0 {
		fn.Len("Average", len(average), "Count×Dim", b.Count*b.Dim)
		checkApart(fn, "Average", average, dst, b)
	}
	if len(weight) > 0 {
		fn.Len("Weight", len(weight), "Count", b.Count)
		checkApart(fn, "Weight", weight, dst, b)
		check.Apart(fn, "Weight", weight, "Average", average)
		for item := surelyWithin(weight, heaviest); item < len(weight); item++ {
			if w := weight[item]; !(0 <= w && w <= heaviest) {
				fn.Panicf("Weight[%d] is %v, want it in [0, %v]", item, w, heaviest)
			}
		}
	}
}

// surelyWithin counts the first values that a quick look finds in [0, most]. Such floats are in the order of their bits.
func surelyWithin(x []float64, most float64) (n int) {
	limit := math.Float64bits(most)
	for ; n+8 <= len(x); n += 8 {
		w := (*[8]uint64)(unsafe.Pointer(&x[n]))
		if w[0]|w[1]|w[2]|w[3]|w[4]|w[5]|w[6]|w[7] > limit && max(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]) > limit {
			break
		}
	}
	return n
}

// startAverages is the state of a stream that has no weights yet: a given average has a full weight.
func startAverages(given []float64, count, dim int) (average, weight []float64) {
	if len(given) > 0 {
		return given, filled(count, 1.0)
	}
	return make([]float64, count*dim), make([]float64, count)
}
