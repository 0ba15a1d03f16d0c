package main

import "testing"

func FuzzSum(f *testing.F)                  { fuzz(f, "Sum") }
func FuzzMean(f *testing.F)                 { fuzz(f, "Mean") }
func FuzzMax(f *testing.F)                  { fuzz(f, "Max") }
func FuzzMin(f *testing.F)                  { fuzz(f, "Min") }
func FuzzFirst(f *testing.F)                { fuzz(f, "First") }
func FuzzLast(f *testing.F)                 { fuzz(f, "Last") }
func FuzzWeightedMean(f *testing.F)         { fuzz(f, "WeightedMean") }
func FuzzPositionMean(f *testing.F)         { fuzz(f, "PositionMean") }
func FuzzPowerMean(f *testing.F)            { fuzz(f, "PowerMean") }
func FuzzWeightedPowerMean(f *testing.F)    { fuzz(f, "WeightedPowerMean") }
func FuzzGeM(f *testing.F)                  { fuzz(f, "GeM") }
func FuzzLehmerMean(f *testing.F)           { fuzz(f, "LehmerMean") }
func FuzzSoftmaxPool(f *testing.F)          { fuzz(f, "SoftmaxPool") }
func FuzzSoftmaxMean(f *testing.F)          { fuzz(f, "SoftmaxMean") }
func FuzzSoftArgmax(f *testing.F)           { fuzz(f, "SoftArgmax") }
func FuzzSoftmax(f *testing.F)              { fuzz(f, "Softmax") }
func FuzzInverseVarianceMean(f *testing.F)  { fuzz(f, "InverseVarianceMean") }
func FuzzInverseVariancePool(f *testing.F)  { fuzz(f, "InverseVariancePool") }
func FuzzMinErrorPool(f *testing.F)         { fuzz(f, "MinErrorPool") }
func FuzzAttentionScores(f *testing.F)      { fuzz(f, "AttentionScores") }
func FuzzAttentionPool(f *testing.F)        { fuzz(f, "AttentionPool") }
func FuzzMeanVariance(f *testing.F)         { fuzz(f, "MeanVariance") }
func FuzzMeanStdDev(f *testing.F)           { fuzz(f, "MeanStdDev") }
func FuzzLogSumExp(f *testing.F)            { fuzz(f, "LogSumExp") }
func FuzzMeanAccumulator(f *testing.F)      { fuzz(f, "MeanAccumulator") }
func FuzzPowerAccumulator(f *testing.F)     { fuzz(f, "PowerAccumulator") }
func FuzzSoftmaxAccumulator(f *testing.F)   { fuzz(f, "SoftmaxAccumulator") }
func FuzzMeanOf(f *testing.F)               { fuzz(f, "MeanOf") }
func FuzzGatherMean(f *testing.F)           { fuzz(f, "GatherMean") }
func FuzzNormalize(f *testing.F)            { fuzz(f, "Normalize") }
func FuzzEMAUpdate(f *testing.F)            { fuzz(f, "EMAUpdate") }
func FuzzEMAUpdateBatch(f *testing.F)       { fuzz(f, "EMAUpdateBatch") }
func FuzzEMAUpdateCompensated(f *testing.F) { fuzz(f, "EMAUpdateCompensated") }
func FuzzDebias(f *testing.F)               { fuzz(f, "Debias") }
func FuzzMeanUpdate(f *testing.F)           { fuzz(f, "MeanUpdate") }
func FuzzAdamStep(f *testing.F)             { fuzz(f, "AdamStep") }
func FuzzShadow(f *testing.F)               { fuzz(f, "Shadow") }
func FuzzCumulativeMean(f *testing.F)       { fuzz(f, "CumulativeMean") }
func FuzzSMA(f *testing.F)                  { fuzz(f, "SMA") }
func FuzzWMA(f *testing.F)                  { fuzz(f, "WMA") }
func FuzzEMA(f *testing.F)                  { fuzz(f, "EMA") }
func FuzzEMAStream(f *testing.F)            { fuzz(f, "EMAStream") }
func FuzzHolt(f *testing.F)                 { fuzz(f, "Holt") }
func FuzzHoltWinters(f *testing.F)          { fuzz(f, "HoltWinters") }
