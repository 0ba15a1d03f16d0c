// Package f64 computes weighted averages of float64 with AVX2, AVX-512 or NEON, and in plain Go elsewhere.
//
//	prices := f64.Vector(closes).Masked(f64.MaskOf(traded))
//	mean := f64.Mean(nil, prices)[0]
//
// It has the views, the pooling, the series, [EMAUpdate] and [MeanUpdate] of package [github.com/wavg/wavg/kernels],
// under the same names. That package documents them: the arguments, the special values, the paths and the threads.
// Its SetPath and SetThreads, and WAVG_PATH, govern this package too.
//
// Package [github.com/wavg/wavg/generic] has the remaining functions, such as attention, gradients and accumulators,
// in plain Go. It takes the same batches, masks and spans.
//
// # What differs from float32
//
// Each bound on an error is a millionth of that in kernels, on the same scale, with a floor of 2⁻¹⁰²².
// So a [Mean] is within 2e-12 × the mean of |x|. On ordinary data, means and variances are good to the last few digits,
// however large the mean is beside the spread. No result that fits float64 is lost to overflow on the way.
// [Holt] and [HoltWinters] state limits of their own.
package f64
