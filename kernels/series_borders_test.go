package kernels_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/kernels"
)

var borderCases = flag.Int("borders", 100, "how many calls TestSeriesAcrossBorders draws")

// The sizes on both sides of each border at which a series kernel takes another route.
var (
	borderCounts  = []int{1, 2, 3, 11, 12, 15, 16, 17, 31, 32, 33, 49, 70, 513, 1025}
	borderLens    = []int{1, 2, 3, 7, 8, 9, 16, 17, 32, 33, 64, 65, 170, 171, 256, 257, 511, 512, 513, 1024, 1025, 2049, 4096, 4097, 8200, 16_385, 40_001}
	borderDims    = []int{1, 1, 1, 1, 2, 2, 3, 4, 5, 8, 9, 15, 16, 17, 32, 33, 56, 57, 255, 256, 257, 385, 1024, 1025, 1026, 2050}
	borderWindows = []int{1, 2, 4, 5, 8, 9, 10, 16, 17, 32, 33, 63, 64, 65, 66, 129, 513, 1025, 1026, 2049, 2050, 4097, 4098, 8195}
)

// TestSeriesAcrossBorders draws combinations of those sizes, masks and states. The SIMD paths must be near the generic one,
// and give the same bits as each other, on threads, in place, with stale scratch and for an item on its own.
func TestSeriesAcrossBorders(t *testing.T) {
	least := parallel.LeastWork
	t.Cleanup(func() { parallel.LeastWork = least })
	parallel.LeastWork = 1
	cases := *borderCases
	if testing.Short() {
		cases /= 10
	}
	for seed := range cases {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		b := borderBatch(random)
		name, call := borderCall(random, b.Len)
		t.Run(fmt.Sprintf("%d %s of %d×%d×%d", seed, name, b.Count, b.Len, b.Dim), func(t *testing.T) {
			earlier := b.Masked(borderMask(random, b.Count, b.Len))
			b.Mask = borderMask(random, b.Count, b.Len)
			item := random.IntN(b.Count)
			requirePathsAgree(t, func() []float32 {
				spoilScratch()
				got := call(nil, earlier, b)
				inPlace := b
				inPlace.Data = slices.Clone(b.Data)
				requireSameBits(t, call(inPlace.Data, earlier, inPlace), got)
				alone := call(nil, oneItem(earlier, item), oneItem(b, item))
				requireSameBits(t, alone, got[item*len(alone):][:len(alone)])
				return got
			})
		})
	}
}

func oneOf[E any](random *rand.Rand, choices ...E) E { return choices[random.IntN(len(choices))] }

// borderBatch holds values from 1 to 3, and now and then a few that are not finite.
func borderBatch(random *rand.Rand) (b kernels.Batch) {
	for b.Count == 0 || b.Count*b.Len > 200_000/b.Dim {
		b.Count, b.Len, b.Dim = oneOf(random, borderCounts...), oneOf(random, borderLens...), oneOf(random, borderDims...)
	}
	b.Data = make([]float32, b.Count*b.Len*b.Dim)
	for i := range b.Data {
		b.Data[i] = 1 + random.Float32() + float32(i/b.Dim%b.Len)/float32(b.Len)
	}
	for range oneOf(random, 0, 0, 3) {
		b.Data[random.IntN(len(b.Data))] = float32(oneOf(random, math.NaN(), math.Inf(1), math.Inf(-1)))
	}
	return b
}

// borderMask is none, lengths, or flags that pad some items on either side and make holes in others.
func borderMask(random *rand.Rand, count, length int) kernels.Mask {
	lengths, narrow, wide := make([]int, count), make([]bool, count*length), make([]int64, count*length)
	for item := range count {
		lengths[item] = oneOf(random, 0, 1, length, length, random.IntN(length+1), random.IntN(length+1))
		first, holes := oneOf(random, 0, 0, random.IntN(length)), oneOf(random, 0, 0, 0.002, 0.3)
		for i := first; i < lengths[item]; i++ {
			if random.Float64() >= holes {
				narrow[item*length+i], wide[item*length+i] = true, 1
			}
		}
	}
	return oneOf(random, kernels.Mask{}, kernels.Mask{}, kernels.Lengths(lengths), kernels.MaskOf(narrow), kernels.MaskOf(wide))
}

// borderCall draws a kernel. One with a state gets that from the earlier batch.
func borderCall(random *rand.Rand, length int) (string, func(dst []float32, earlier, b kernels.Batch) []float32) {
	window, period := oneOf(random, borderWindows...), oneOf(random, 1, 2, 7, 52, 600)
	if window > length {
		window = oneOf(random, max(length-1, 1), length, length/2+1, 1+random.IntN(min(length, 70)))
	}
	decay, start := oneOf(random, 0, 1e-40, 0.5, 0.99, 0.99999), kernels.Start(random.IntN(3))
	multiplicative, resumes, output := random.IntN(2) == 0, random.IntN(3) > 0, random.IntN(3)
	forecast := func(h forecaster, dst []float32, earlier, b kernels.Batch) []float32 {
		if resumes {
			h.Smooth(nil, earlier)
		}
		switch output {
		case 0:
			return h.Smooth(dst, b)
		case 1:
			return h.Predict(dst, b)
		}
		return h.Forecast(h.Smooth(dst, b), b.Len)
	}
	name := oneOf(random, "CumulativeMean", "SMA", "WMA", "EMA", "EMAStream", "TimedEMAStream", "Holt", "HoltWinters")
	return name, func(dst []float32, earlier, b kernels.Batch) []float32 {
		switch name {
		case "CumulativeMean":
			return kernels.CumulativeMean(dst, b)
		case "SMA":
			return kernels.SMA(dst, b, window)
		case "WMA":
			return kernels.WMA(dst, b, window)
		case "EMA":
			return kernels.EMA(dst, b, decay, start)
		case "EMAStream":
			stream := kernels.EMAStream{Decay: max(decay, 1e-60), Start: start}
			stream.Smooth(nil, earlier)
			return stream.Smooth(dst, b)
		case "TimedEMAStream":
			stream := kernels.TimedEMAStream{HalfLife: float64(window), Start: start &^ kernels.FromZero}
			if resumes {
				stream.Smooth(nil, earlier, nil)
			}
			return stream.Smooth(dst, b, nil)
		case "Holt":
			return forecast(&kernels.Holt{Alpha: 0.3, Beta: 0.01}, dst, earlier, b)
		}
		return forecast(&kernels.HoltWinters{Alpha: 0.3, Beta: 0.01, Gamma: 0.1, Period: period, Multiplicative: multiplicative}, dst, earlier, b)
	}
}

func oneItem(b kernels.Batch, item int) kernels.Batch {
	size := b.Len * b.Dim
	return kernels.Sequences(b.Data[item*size:][:size], 1, b.Len, b.Dim).Masked(mask.Items(b.Mask, item, 1, b.Len))
}

// spoilScratch leaves NaNs in the buffers that the next call will borrow.
func spoilScratch() {
	spoil(&scratch.Float32)
	spoil(&scratch.Float64)
}

func spoil[F float32 | float64](pool *scratch.Pool[F]) {
	for range 2 {
		buffer := pool.Get(1 << 14)
		defer pool.Put(buffer)
		for i := range buffer.Values {
			buffer.Values[i] = F(math.NaN())
		}
	}
}
