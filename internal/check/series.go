package check

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
)

// Window checks the arguments of a moving average, and returns dst.
func Window[F Float](fn Func, dst []F, b *Batch[F], window int) []F {
	fn.AtLeast("window", window, 1)
	return Mapped(fn, dst, b)
}

// EMA checks the arguments of the function of that name, and returns dst.
func EMA[F Float](fn Func, dst []F, b *Batch[F], decay float64, start int) []F {
	fn.ema("decay", decay, "start", start)
	return Mapped(fn, dst, b)
}

func (fn Func) ema(decayName string, decay float64, startName string, start int) {
	if !(0 <= decay && decay < 1 && uint(start) <= 2) {
		fn.Below(decayName, decay, 0, 1)
		fn.Panicf("%s is %d, want FromFirst, FromZero or Debiased", startName, start)
	}
}

// EMAStream has the fields of the public types of that name, so their pointers convert to one another.
type EMAStream[S ~int] struct {
	Decay           float64
	Start           S
	Count, Dim      int
	Average, Weight []float64
}

// EMAStreamSteps checks an EMAStream and its next batch. Only then does it fill in the state that is not given. It returns dst.
func EMAStreamSteps[F Float, S ~int](fn Func, dst []F, b *Batch[F], s *EMAStream[S]) []F {
	fn.ema("Decay", s.Decay, "Start", int(s.Start))
	dst = Mapped(fn, dst, b)
	if s.Count != b.Count || s.Dim != b.Dim {
		fn.sameShape(s.Count, s.Dim, b.Count, b.Dim)
	}
	averages(fn, s.Average, s.Weight, 1, dst, b)

	s.Count, s.Dim = b.Count, b.Dim
	if len(s.Weight) == 0 && hasValues(b) {
		s.Average, s.Weight = startAverages(s.Average, b.Count, b.Dim)
	}
	return dst
}

// averages checks the part of the state that both kinds of stream have.
func averages[F Float](fn Func, average, weight []float64, heaviest float64, dst []F, b *Batch[F]) {
	if len(average)+len(weight) > 0 {
		fn.Len("Average", len(average), "Count×Dim", b.Count*b.Dim)
		state(fn, "Average", average, dst, b)
	}
	if len(weight) > 0 {
		fn.Len("Weight", len(weight), "Count", b.Count)
		state(fn, "Weight", weight, dst, b)
		Apart(fn, "Weight", weight, "Average", average)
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

// filled is slices.Repeat of one value, without its long copies, which cannot be preempted.
func filled[E any](n int, value E) []E {
	s := make([]E, n)
	for i := range s {
		s[i] = value
	}
	return s
}

func hasValues[F Float](b *Batch[F]) bool { return b.Count > 0 && b.Len > 0 && b.Dim > 0 }

// sameShape checks a batch against the shape of a smoother, whose zeros are yet to be set.
func (fn Func) sameShape(count, dim, batchCount, batchDim int) {
	if count != 0 && count != batchCount {
		fn.Panicf("the batch's Count is %d, want the state's Count = %d", batchCount, count)
	}
	if dim != 0 && dim != batchDim {
		fn.Panicf("the batch's Dim is %d, want the state's Dim = %d", batchDim, dim)
	}
}

// state checks that a part of a smoother's state shares no memory with the arguments.
func state[E any, F Float](fn Func, name string, s []E, dst []F, b *Batch[F]) {
	race.Write(s)
	if !b.IsDense() || Overlap(s, dst) || Overlap(s, b.Data) || Overlap(s, mask.Bytes(b.Mask)) {
		Apart(fn, "dst", dst, name, s)
		ApartFromBatch(fn, name, s, b)
	}
}
