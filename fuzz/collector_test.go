package main

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wavg/wavg/kernels"
)

// longCalls run over all of x, in place where they write as much as they read.
var longCalls = []struct {
	name string
	call func(x []float32)
}{
	{"Mean", func(x []float32) { kernels.Mean(nil, kernels.Vector(x)) }},
	{"MeanOfRows", func(x []float32) { kernels.Mean(nil, kernels.Rows(x, 64)) }},
	{"MeanOfChannels", func(x []float32) { kernels.Mean(nil, tokens(x)) }},
	{"MeanOf", func(x []float32) { kernels.MeanOf(x[:len(x)/2], [][]float32{x[:len(x)/2], x[len(x)/2:]}, nil) }},
	{"InverseVariancePool", func(x []float32) { kernels.InverseVariancePool(nil, nil, tokens(x)) }},
	{"MinErrorPool", func(x []float32) { kernels.MinErrorPool(nil, nil, tokens(x)) }},
	{"Attention", func(x []float32) { kernels.NewAttention(x[:128*512], nil, x[:128]).Pool(nil, nil, tokens(x)) }},
	{"MinErrorPoolOfWideRows", func(x []float32) { kernels.MinErrorPool(nil, nil, wideTokens(x[:1<<22])) }},
	{"AttentionOfWideRows", func(x []float32) { kernels.NewAttention(x[:1<<21], nil, x[:1]).Pool(nil, nil, wideTokens(x[:1<<24])) }},
	{"MeanOfOneBag", func(x []float32) { kernels.Mean(nil, kernels.Lookup(kernels.Float32(x), 512, make([]uint8, 1<<20))) }},
	{"MeanVariance", func(x []float32) { kernels.MeanVariance(nil, make([]float32, 512), tokens(x), nil, 1) }},
	{"ClipNorm", func(x []float32) { kernels.ClipNorm([][]float32{x}, inf) }},
	{"WeightedMeanBackward", func(x []float32) { kernels.WeightedMeanBackward(x, nil, tokens(x), nil, filled[float32](512, 1<<18)) }},
	{"GeMBackward", func(x []float32) { kernels.GeMBackward(nil, tokens(x), 3, 1e-6, filled[float32](512, 1)) }},
	{"PowerMean", func(x []float32) { kernels.PowerMean(nil, kernels.Vector(x), 2.5) }},
	{"Softmax", func(x []float32) { kernels.Softmax(x, kernels.Vector(x), 1) }},
	{"Normalize", func(x []float32) { kernels.Normalize(x, x, len(x)) }},
	{"EMAUpdate", func(x []float32) { kernels.EMAUpdate(x[:len(x)/2], x[len(x)/2:], 0.9) }},
	{"EMA", func(x []float32) { kernels.EMA(x, kernels.Vector(x), 0.9, kernels.FromFirst) }},
	{"EMAOfPadding", func(x []float32) {
		kernels.EMA(x, kernels.Vector(x).Masked(kernels.Lengths([]int{1000})), 0.9, kernels.FromFirst)
	}},
	{"TimedEMA", func(x []float32) { kernels.TimedEMA(x, kernels.Vector(x), nil, 10, kernels.Debiased) }},
	{"SMA", func(x []float32) { kernels.SMA(x, kernels.Vector(x), 20) }},
	{"WMA", func(x []float32) { kernels.WMA(x, tokens(x), 5000) }},
	{"Holt", func(x []float32) { (&kernels.Holt{Alpha: 0.5}).Smooth(x, tokens(x)) }},
}

func tokens(x []float32) kernels.Batch { return kernels.Sequences(x, 1, len(x)/512, 512) }

func wideTokens(x []float32) kernels.Batch { return kernels.Sequences(x, 1, len(x)>>21, 1<<21) }

// BenchmarkGC times runtime.GC while another goroutine makes calls on 512 MiB.
func BenchmarkGC(b *testing.B) {
	defer kernels.SetThreads(kernels.SetThreads(1))
	x := filled[float32](1<<27, 1.5)
	for _, long := range longCalls {
		b.Run(long.name, func(b *testing.B) {
			var stop atomic.Bool
			stopped := make(chan struct{})
			go func() {
				defer close(stopped)
				for !stop.Load() {
					long.call(x)
				}
			}()
			var worst time.Duration
			for b.Loop() {
				start := time.Now()
				runtime.GC()
				worst = max(worst, time.Since(start))
			}
			stop.Store(true)
			<-stopped
			b.ReportMetric(worst.Seconds()*1e3, "worst-ms")
		})
	}
}
