package main

import (
	"fmt"

	"github.com/wavg/wavg/bench/internal/workload"
)

// suite is the rows of one table.
type suite struct {
	name  string
	cases []workload.Case
}

// commonSuites are the jobs that people run most. They run unless others are asked for, and have a chart.
var commonSuites = []suite{
	{"float32", workload.Cases(`
		Mean 1x16x384 mask=ones
		Mean 4x128x384
		WeightedMean 4x128x384
		SoftmaxPool 4x128x384
		Mean 32x128x384 mask=padded
		Mean 512x128x384
		Mean 32x128x384 type=float16
		Mean 2048x32x256 table=30000
		Mean 2048x32x256 table=30000 type=int8
		Mean 32768x2x32 table=10000 type=float16
		Mean 128x1024
		Max 128x1024
		MeanStdDev 8x200x1536
		PowerMean 128x1024 p=2.5
		PowerMean 128x1024 p=-1
		SoftmaxMean 128x1024
		LogSumExp 128x1024
		Attention.Pool 8x128x384
		GeMBackward 2048x49 p=2.9
		EMAUpdate 65536
		Shadow.Update.Compensated 2000x256
		AdamStep 1048576
		EMA 65536
		SMA 65536
		TimedEMA 65536
		HoltWinters.Fit 240
		HoltWinters.Fit.Multiplicative 240`)},
	{"float64", inFloat64(`
		Mean 65536
		Mean 1x128x384
		WeightedMean 65536
		WeightedMean 1x128x384
		Max 65536
		MeanVariance 65536
		MeanVariance 1x128x384
		PowerMean 64x1024 p=2.5
		SoftmaxMean 64x1024
		LogSumExp 64x1024
		SMA 65536
		SMA 1x1024x64
		WMA 65536
		EMA 65536
		SMAStdDev 65536
		SMAStdDev 65536 window=5000
		EMAStdDev 65536
		WeightedSMA 65536
		MovingMax 65536`)},
	{"heads", workload.Cases(`
		QueryPool 8x128x384 heads=1
		QueryPool 8x196x768 heads=12
		QueryPool 4x512x1024 heads=8
		Mean 8x128x128 stride=768
		Mean 32x128x384 type=int8 block=32
		Mean 32x128x384 type=int8 block=128
		ToInt8 1x256x256`)},
}

var otherSuites = []suite{
	{"windows", windowCases()},
	{"memory", workload.Cases(`
		Sum 2048x32x64 table=1000000
		Sum 2048x32x64 table=1000000 type=float16
		Sum 2048x32x64 table=1000000 type=int8
		Mean 2048x128x384
		Mean 2048x128x384 type=float16
		Mean 2048x128x384 type=int8
		Mean 256x128x256 mask=padded
		EMAUpdate 33554432`)},
	{"others", append(workload.Cases(`
		Mean 1x8x256
		Mean 1x8x256 mask=ones
		SoftmaxPool 1x8x256 mask=ones
		Mean 1x32x768
		SoftmaxPool 1x32x768 mask=ones
		Mean 1x128x256
		Mean 1x128x1024
		Mean 32x32x384 mask=padded
		Mean 32x32x384 mask=packed
		Mean 32x128x384
		WeightedMean 32x128x384
		SoftmaxPool 32x128x384 mask=ones
		Mean 32x128x384 type=bfloat16
		Mean 32x128x384 type=int8
		Mean 2048x32x256 table=30000 type=float16
		Mean 2048x32x256 table=30000 type=bfloat16
		Mean 32768x2x32 table=10000
		Mean 32768x2x32 table=10000 type=int8
		Sum 32768x2x32 table=10000
		Sum 32768x2x32 table=10000 type=float16
		Sum 32768x2x32 table=10000 type=int8
		Sum 4x128x384
		Sum 128x1024
		WeightedMean 128x1024
		PositionMean 4x128x384
		PositionMean 128x1024
		Max 4x128x384
		Min 4x128x384
		Min 128x1024
		MeanVariance 128x1024
		InverseVarianceMean 4x128x384
		InverseVarianceMean 128x1024
		PowerMean 128x1024 p=0
		PowerMean 128x1024 p=0.5
		PowerMean 128x1024 p=3
		PowerMean 2048x49 p=2.5
		PowerMean 2048x49 p=3
		WeightedPowerMean 128x1024
		GeM 128x1024
		LehmerMean 128x1024
		SoftmaxMean 2048x49
		SoftArgmax 128x1024
		Softmax 128x1024
		Attention.Scores 4x128x384
		InverseVariancePool 4x128x384
		MinErrorPool 4x128x384
		MinErrorPool 4x128x384 values=centred
		MeanAccumulator.Add 1x1x262144
		MeanOf 1x128x384
		GatherMean 1x128x64
		Normalize 1x128x384
		Widen 1x256x256 type=float16
		ToFloat16 1x256x256
		ToBFloat16 1x256x256
		EMAUpdate 1048576
		EMAUpdateBatch 2000x256
		EMAUpdateCompensated 65536
		Shadow.Update 2000x256
		Debias 65536
		MeanUpdate 65536
		AdamStepBatch 200x37500
		ClipNorm 200x37500
		WeightedMeanBackward 8x128x384
		WeightedMeanBackward 2048x49
		SoftmaxPoolBackward 8x128x384
		SoftmaxPoolBackward 2048x49
		GeMBackward 8x128x384
		Attention.Backward 8x128x384
		NormalizeBackward 1x128x384
		CumulativeMean 65536
		WMA 65536
		SMAStdDev 65536
		MovingMin 65536
		EMA 1x21845x3 mask=gaps
		Holt.Smooth 1x256x256
		HoltWinters.Smooth 1x256x256`), inFloat64(`
		Sum 65536
		Sum 1x128x384
		Mean 64x1024
		PositionMean 64x1024
		PositionMean 1x128x384
		Max 1x128x384
		MeanVariance 64x1024
		PowerMean 64x1024 p=0
		PowerMean 64x1024 p=3
		LehmerMean 64x1024
		SoftmaxPool 1x128x384
		Softmax 64x1024
		EMAUpdate 65536
		MovingMin 65536
		TimedEMA 65536`)...)},
}

func inFloat64(list string) []workload.Case {
	cases := workload.Cases(list)
	for i, c := range cases {
		cases[i] = c.With("type=float64")
	}
	return cases
}

// windowCases are the moving statistics in float64, on a lone series, many rows and many channels. The longest window gets longer series.
func windowCases() (cases []workload.Case) {
	for _, kernel := range []string{"SMA", "WMA", "SMAStdDev", "WeightedSMA", "MovingMax"} {
		for _, shapes := range [][2]string{{"65536", "65536"}, {"64x1024", "16x16384"}, {"1x1024x64", "1x16384x16"}} {
			cases = append(cases, inFloat64(fmt.Sprintf("%[1]s %[2]s window=5\n%[1]s %[2]s window=100\n%[1]s %[3]s window=5000", kernel, shapes[0], shapes[1]))...)
		}
	}
	return append(cases, inFloat64(`
		EMA 65536
		EMA 64x1024
		EMA 1x1024x64
		EMAStdDev 65536
		EMAStdDev 64x1024
		EMAStdDev 1x1024x64`)...)
}

// sibling is another job of ours that a case should keep up with, or has the name "" if there is none.
func sibling(c workload.Case) (name string, other workload.Case) {
	switch {
	case c.Stride != 0:
		return "a dense copy", c.With("stride=0")
	case c.Kernel.Name == "ToInt8":
		return "ToFloat16", workload.Cases("ToFloat16 " + c.Shape.String())[0]
	case c.Block != 0:
		return "float32", c.With("type=float32")
	}
	return "", c
}
