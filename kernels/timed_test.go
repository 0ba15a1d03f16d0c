package kernels_test

import (
	"bytes"
	"encoding/gob"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestTimedEMAValues(t *testing.T) {
	const unix = 1_700_000_000_000_000_000
	irregular := []float32{2, 6, 10, 0}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			x        []float32
			keep     []int
			times    []int64
			halfLife float64
			start    kernels.Start
			want     []float32
		}{
			{irregular, nil, []int64{0, 2, 8, 9}, 4, kernels.FromFirst, []float32{2, 3.171573, 7.585786, 6.378861}},
			{irregular, nil, []int64{unix, unix + 2, unix + 8, unix + 9}, 4, kernels.Debiased, []float32{2, 4.343146, 7.870845, 4.519299}},
			{irregular[:3], nil, []int64{5, 5, 5}, 4, kernels.Debiased, []float32{2, 4, 6}},
			{irregular[:3], nil, []int64{5, 5, 5}, 1e-320, kernels.FromFirst, []float32{2, 2, 2}},
			{[]float32{2, 99, 99, 8}, []int{1, 0, 0, 1}, nil, 1, kernels.Debiased, []float32{2, 2, 2, 7.333333}},
			{irregular, []int{0, 1, 0, 1}, []int64{9, 1, -7, 2}, 1, kernels.FromFirst, []float32{0, 6, 6, 3}},
			{[]float32{4, 8}, nil, []int64{math.MinInt64, math.MaxInt64}, 0x1p64, kernels.FromFirst, []float32{4, 6}},
			{[]float32{3e38, 0}, nil, []int64{0, 400}, 1, kernels.FromFirst, []float32{3e38, 0}},
			{[]float32{0, 1}, nil, []int64{0, 1}, 1e15, kernels.FromFirst, []float32{0, math.Ln2 * 1e-15}},
		} {
			for _, dim := range []int{1, 2, 19, 1100} {
				b := laidOut(c.x, 0, dim).Masked(kernels.MaskOf(c.keep))
				testkit.AllNear(t, kernels.TimedEMA(nil, b, c.times, c.halfLife, c.start), laidOut(c.want, 0, dim).Data, 0, 3e-7)
			}
		}
	})
}

func TestTimedEMAAgreesWithPandasAndPolars(t *testing.T) {
	var answers struct {
		Values []float32
		Keep   []bool
		Times  []int64
		Cases  []struct {
			Timed    bool
			HalfLife float64
			Start    kernels.Start
			Want     []float64
		}
	}
	if readAnswers(t, "timed.json", &answers); len(answers.Cases) == 0 {
		t.Fatal("no answers")
	}
	b := kernels.Vector(answers.Values).Masked(kernels.MaskOf(answers.Keep))
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range answers.Cases {
			times := map[bool][]int64{true: answers.Times}[c.Timed]
			testkit.AllNear(t, kernels.TimedEMA(nil, b, times, c.HalfLife, c.Start), c.Want, 2e-5, 0) // pandas rounds times to float64
		}
	})
}

func risingTimes(rng *rand.Rand, n int) []int64 {
	times := make([]int64, n)
	for i := 1; i < n; i++ {
		times[i] = times[i-1] + rng.Int64N(4)
	}
	return times
}

func TestTimesMayBeShared(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	testkit.OnEveryPath(t, func(t *testing.T) {
		for masking, shape := range [][3]int{{3, 700, 1}, {70, 1, 1}, {9, 1, 3}, {3, 40, 21}} {
			b, _ := noisySeries(rng, shape, masking)
			times := risingTimes(rng, b.Len)
			for _, start := range []kernels.Start{kernels.FromFirst, kernels.Debiased} {
				want := kernels.TimedEMA(nil, b, slices.Repeat(times, b.Count), 5, start)
				requireSameBits(t, kernels.TimedEMA(nil, b, times, 5, start), want)
				requireSameBits(t, (&kernels.TimedEMAStream{HalfLife: 5, Start: start}).Smooth(nil, b, times), want)
			}
		}
	})
}

func TestTimedEMAStreamFromAGivenAverage(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		s := kernels.TimedEMAStream{HalfLife: 10, Average: []float64{8}, Time: []int64{100}}
		b := kernels.Vector([]float32{9, 2}).Masked(kernels.MaskOf([]int{0, 1}))
		testkit.AllNear(t, s.Smooth(nil, b, []int64{0, 110}), []float32{8, 5}, 0, 0)
	})
}

func TestTimedEMARefusesBadArguments(t *testing.T) {
	dst, b := make([]float32, 4), kernels.Rows([]float32{1, 2, 3, 4}, 2)
	stream := kernels.TimedEMAStream{HalfLife: 1, Average: []float64{1, 1}, Time: []int64{0, 7}}
	for want, call := range map[string]func(){
		"kernels.TimedEMA: halfLife is 0, want it above 0":       func() { kernels.TimedEMA(dst, b, nil, 0, kernels.FromFirst) },
		"generic.TimedEMA: halfLife is NaN":                      func() { generic.TimedEMA(dst, b, nil, math.NaN(), kernels.FromFirst) },
		"start is FromZero":                                      func() { kernels.TimedEMA(dst, b, nil, 1, kernels.FromZero) },
		"len(times) is 3, want Len = 2 or Count×Len = 4":         func() { kernels.TimedEMA(dst, b, []int64{1, 2, 3}, 1, kernels.Debiased) },
		"times[3] is 1, before item 1's previous time 2":         func() { kernels.TimedEMA(dst, b, []int64{3, 4, 2, 1}, 1, kernels.Debiased) },
		"times[1] is 1, before item 0's previous time 2":         func() { kernels.TimedEMA(dst, b, []int64{2, 1}, 1, kernels.Debiased) },
		"times[0] is 6, before item 1's previous time 7":         func() { stream.Smooth(dst, b, []int64{6, 8}) },
		"times is nil, which puts item 1 at 0, before its":       func() { stream.Smooth(dst, b, nil) },
		"TimedEMAStream.Smooth: len(Time) is 0, want Count = 2":  func() { (&kernels.TimedEMAStream{HalfLife: 1, Average: []float64{1, 1}}).Smooth(dst, b, nil) },
		"TimedEMAStream.Smooth: len(Steps) is 1, want Count = 2": func() { (&kernels.TimedEMAStream{HalfLife: 1, Steps: []int64{1}}).Smooth(dst, b, nil) },
	} {
		testkit.Panics(t, want, call)
		if slices.Max(dst) != 0 || stream.Count != 0 || stream.Weight != nil || stream.Average[0] != 1 {
			t.Errorf("%s: something was written", want)
		}
	}
}

// timedSmoother is a stream with nil times. Its methods of storage are the stream's.
type timedSmoother struct{ kernels.TimedEMAStream }

func (s *timedSmoother) Smooth(dst []float32, b kernels.Batch) []float32 {
	return s.TimedEMAStream.Smooth(dst, b, nil)
}

func TestTimedEMAStreamIsNoOtherSmoother(t *testing.T) {
	saved, err := os.ReadFile("testdata/timedemastream-debiased-v1.gob")
	if err != nil {
		t.Fatal(err)
	}
	var wide generic.TimedEMAStream[float64]
	if err := gob.NewDecoder(bytes.NewReader(saved)).Decode(&wide); err != nil || wide.HalfLife != 2 {
		t.Errorf("package generic reads %+v, with the error %v", wide, err)
	}
	for _, other := range []smoother{&kernels.EMAStream{Decay: 0.5}, &kernels.Holt{Alpha: 0.5}, &kernels.HoltWinters{Alpha: 0.5, Period: 2}} {
		other.Smooth(nil, kernels.Vector([]float32{1, 2, 3}))
		if gob.NewDecoder(bytes.NewReader(gobOf(t, other))).Decode(new(kernels.TimedEMAStream)) == nil {
			t.Errorf("a %T decodes into a TimedEMAStream", other)
		}
		if gob.NewDecoder(bytes.NewReader(saved)).Decode(other) == nil {
			t.Errorf("a TimedEMAStream decodes into a %T", other)
		}
	}
}

func TestDamagedTimedEMAStreamChangesNothing(t *testing.T) {
	s := kernels.TimedEMAStream{HalfLife: 2}
	s.Smooth(nil, kernels.Rows([]float32{1, 2, 3, 4}, 2), nil)
	good, err := s.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	version := bytes.IndexByte(good, '\n') + 1
	bad := [][]byte{append(slices.Clone(good), 0)}
	for n := range good {
		bad = append(bad, good[:n])
	}
	for _, at := range []int{0, version, version + 5*8, version + 5*8 + 7} { // the kind, the version, and both ends of a length
		bad = append(bad, slices.Clone(good))
		bad[len(bad)-1][at] ^= 0x20
	}
	for _, data := range bad {
		into := kernels.TimedEMAStream{HalfLife: 7}
		if into.UnmarshalBinary(data) == nil || !reflect.DeepEqual(into, kernels.TimedEMAStream{HalfLife: 7}) {
			t.Fatalf("%q is taken, or changes the stream", data)
		}
	}
}
