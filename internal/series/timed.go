package series

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// TimedEMAStream has the fields of the public types of that name, so their pointers convert to one another.
type TimedEMAStream[S ~int] struct {
	HalfLife        float64
	Start           S
	Count, Dim      int
	Average, Weight []float64
	Time, Steps     []int64
}

// CheckTimedEMA checks the arguments of the function of that name, and returns dst.
func CheckTimedEMA[F view.Float](fn check.Func, dst []F, b *view.Batch[F], times []int64, halfLife float64, start int) []F {
	checkHalfLife(fn, "halfLife", halfLife, "start", start)
	dst = check.Mapped(fn, dst, b)
	timesFit(fn, times, dst, b)
	timesInOrder(fn, times, b, &TimedEMAStream[int]{})
	return dst
}

// CheckTimedEMAStreamSteps checks a TimedEMAStream and its next batch. Only then does it fill in the state that is not given. It returns dst.
func CheckTimedEMAStreamSteps[F view.Float, S ~int](fn check.Func, dst []F, b *view.Batch[F], times []int64, s *TimedEMAStream[S]) []F {
	checkHalfLife(fn, "HalfLife", s.HalfLife, "Start", int(s.Start))
	dst = check.Mapped(fn, dst, b)
	sameShape(fn, s.Count, s.Dim, b.Count, b.Dim)
	checkAverages(fn, s.Average, s.Weight, math.MaxFloat64, dst, b)
	timesFit(fn, times, dst, b)
	if len(s.Average)+len(s.Time) > 0 {
		fn.Len("Time", len(s.Time), "Count", b.Count)
		checkApart(fn, "Time", s.Time, dst, b)
		check.Apart(fn, "Time", s.Time, "times", times)
	}
	if len(s.Steps) > 0 {
		fn.Len("Steps", len(s.Steps), "Count", b.Count)
		checkApart(fn, "Steps", s.Steps, dst, b)
		check.Apart(fn, "Steps", s.Steps, "times", times)
		check.Apart(fn, "Steps", s.Steps, "Time", s.Time)
	}
	timesInOrder(fn, times, b, s)

	if s.Count, s.Dim = b.Count, b.Dim; !hasValues(b) {
		return dst
	}
	if len(s.Weight) == 0 {
		s.Average, s.Weight = startAverages(s.Average, b.Count, b.Dim)
	}
	if len(s.Time) == 0 {
		s.Time = make([]int64, b.Count)
	}
	if len(s.Steps) == 0 {
		s.Steps = make([]int64, b.Count)
	}
	return dst
}

func checkHalfLife(fn check.Func, halfLifeName string, halfLife float64, startName string, start int) {
	switch {
	case !(halfLife > 0):
		fn.Panicf("%s is %v, want it above 0", halfLifeName, halfLife)
	case start == check.FromZero:
		fn.Panicf("%s is FromZero, which has no time for its zero; want FromFirst or Debiased", startName)
	case start != check.FromFirst && start != check.Debiased:
		fn.Panicf("%s is %d, want FromFirst or Debiased", startName, start)
	}
}

func timesFit[F view.Float](fn check.Func, times []int64, dst []F, b *view.Batch[F]) {
	switch {
	case times == nil || len(times) == b.Len || len(times) == b.Positions():
		check.Apart(fn, "dst", dst, "times", times)
	case b.IsSplit():
		fn.Len("times", len(times), "Len", b.Len)
	default:
		fn.Panicf("len(times) is %d, want Len = %d or Count×Len = %d", len(times), b.Len, b.Positions())
	}
}

// timesInOrder checks that no kept step comes before the item's previous one, which may be in the state of a stream.
func timesInOrder[F view.Float, S ~int](fn check.Func, times []int64, b *view.Batch[F], s *TimedEMAStream[S]) {
	if !hasValues(b) || (times == nil || b.Len == 1) && len(s.Average) == 0 {
		return
	}
	if !b.IsSplit() && b.Len == 1 && len(s.Time) > 0 && streamsInOrder(times, s.Time, s.Steps, b.Mask) {
		return
	}
	shared := times != nil && len(times) < b.Positions()
	sharedAscend := shared && slices.IsSorted(times)
	for item := range b.Count {
		lo, hi := b.Span(item)
		if lo == hi {
			continue
		}
		previous, first := int64(math.MinInt64), int64(0)
		if len(s.Average) > 0 && (len(s.Weight) == 0 || s.Weight[item] > 0) {
			previous = s.Time[item]
		}
		at := lo // in times
		if shared {
			at = 0
		}
		if times != nil {
			first = times[at]
		} else if len(s.Steps) > 0 {
			first = s.Steps[item]
		}
		if previous > first || !(times == nil || sharedAscend || slices.IsSorted(times[at:][:hi-lo])) {
			keptTimesInOrder(fn, times, at, first, previous, b.Keeps(item), item)
		}
	}
}

// streamsInOrder is a quick look at one step of many streams. It may miss that they are in order.
func streamsInOrder(times, latest, steps []int64, m mask.Mask) bool {
	if times == nil {
		times = steps
	}
	if len(times) != len(latest) {
		return len(times) == 1 && times[0] >= slices.Max(latest)
	}
	for stream, latest := range latest {
		if times[stream] < latest && mask.Keeps(m, stream, 1) {
			return false
		}
	}
	return true
}

// keptTimesInOrder looks past the masked steps of one item, whose times start at times[at] or count from first.
func keptTimesInOrder(fn check.Func, times []int64, at int, first, previous int64, keeps mask.Item, item int) {
	for lo, hi := keeps.NextKept(0); lo < hi; lo, hi = keeps.NextKept(hi) {
		if times == nil {
			if first+int64(lo) < previous {
				fn.Panicf("times is nil, which puts item %d at %d, before its previous time %d", item, first+int64(lo), previous)
			}
			return
		}
		for i := at + lo; i < at+hi; i++ {
			if times[i] < previous {
				fn.Panicf("times[%d] is %d, before item %d's previous time %d", i, times[i], item, previous)
			}
			previous = times[i]
		}
	}
}
