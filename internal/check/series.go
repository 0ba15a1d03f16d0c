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

// Stream points at the fields of an EMAStream.
type Stream struct {
	Decay           float64
	Start           int
	Count, Dim      *int
	Average, Weight *[]float64
}

// StreamSteps checks an EMAStream and its next batch. Only then does it fill in the state that is not given. It returns dst.
func StreamSteps[F Float](fn Func, dst []F, b *Batch[F], s *Stream) []F {
	fn.ema("Decay", s.Decay, "Start", s.Start)
	dst = Mapped(fn, dst, b)
	fn.sameShape(*s.Count, *s.Dim, b.Count, b.Dim)
	average, weight := *s.Average, *s.Weight
	if len(average)+len(weight) > 0 {
		fn.Len("Average", len(average), "Count×Dim", b.Count*b.Dim)
		state(fn, "Average", average, dst, b)
	}
	if len(weight) > 0 {
		fn.Len("Weight", len(weight), "Count", b.Count)
		state(fn, "Weight", weight, dst, b)
		Apart(fn, "Weight", weight, "Average", average)
		for item, w := range weight {
			if !(0 <= w && w <= 1) {
				fn.Panicf("Weight[%d] is %v, want it in [0, 1]", item, w)
			}
		}
	}

	*s.Count, *s.Dim = b.Count, b.Dim
	switch {
	case len(b.Data) == 0:
	case len(average) == 0:
		*s.Average, *s.Weight = make([]float64, b.Count*b.Dim), make([]float64, b.Count)
	case len(weight) == 0:
		*s.Weight = slices.Repeat([]float64{1}, b.Count)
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
