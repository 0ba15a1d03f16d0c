package check

import (
	"slices"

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
	if len(s.Average)+len(s.Weight) > 0 {
		fn.Len("Average", len(s.Average), "Count×Dim", b.Count*b.Dim)
		state(fn, "Average", s.Average, dst, b)
	}
	if len(s.Weight) > 0 {
		fn.Len("Weight", len(s.Weight), "Count", b.Count)
		state(fn, "Weight", s.Weight, dst, b)
		Apart(fn, "Weight", s.Weight, "Average", s.Average)
		for item, w := range s.Weight {
			if !(0 <= w && w <= 1) {
				fn.Panicf("Weight[%d] is %v, want it in [0, 1]", item, w)
			}
		}
	}

	s.Count, s.Dim = b.Count, b.Dim
	switch {
	case len(b.Data) == 0:
	case len(s.Average) == 0:
		s.Average, s.Weight = make([]float64, b.Count*b.Dim), make([]float64, b.Count)
	case len(s.Weight) == 0:
		s.Weight = slices.Repeat([]float64{1}, b.Count)
	}
	return dst
}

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
	if Overlap(s, dst) || Overlap(s, b.Data) || Overlap(s, mask.Bytes(b.Mask)) {
		Apart(fn, "dst", dst, name, s)
		Apart(fn, name, s, "Data", b.Data)
		Apart(fn, name, s, "Mask", mask.Bytes(b.Mask))
	}
}
