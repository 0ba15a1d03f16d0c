// Package kernels computes weighted averages of float32 with AVX2, AVX-512 or NEON, and in plain Go elsewhere.
// For float64, package [github.com/wavg/wavg/kernels/f64] has the pooling and the series under the same names.
// Package [github.com/wavg/wavg/generic] has nearly everything in plain Go, for both types.
//
//	tokens := kernels.Sequences(hidden, count, length, dim).Masked(kernels.MaskOf(attentionMask))
//	vectors := kernels.Mean(nil, tokens) // count×dim
//
// # Finding a function
//
// Most read a [Batch], which views your memory as Count items of Len positions of Dim channels, and copies nothing:
//   - a float32 slice: [Vector], [Rows], [Sequences]
//   - another stored type, or the bytes of a file: the [Values] from [Float16], [BFloat16], [Int8] or [Float32]
//   - rows of a table: [Lookup]; separate vectors: [Stack]
//   - packed sequences, bags and windows: its method Split, with [Offsets], [Ranges] or [Every]
//   - padding and missing steps: its method Masked, with [MaskOf], [Lengths], [NotNaN] or [Bitmap]
//   - some of the channels, or a matrix with a stride: its method Channels
//
// Pooling averages along Len, and gives Count×Dim values:
//   - by position: [Mean], [Sum], [WeightedMean], [WeightedSum], [PositionMean], [First], [Last]
//   - by size: [Max], [Min], [PowerMean], [WeightedPowerMean], [GeM], [LehmerMean]
//   - by score: [SoftmaxPool], [SoftmaxMean], [SoftArgmax], [LogSumExp], [Attention], [QueryPool]; [Softmax] gives the weights alone
//   - by reliability: [InverseVarianceMean], [InverseVariancePool], [MinErrorPool]
//   - with the spread: [MeanVariance], [MeanStdDev]
//   - in chunks or shards that merge: [MeanAccumulator], [PowerAccumulator], [SoftmaxAccumulator]
//
// Series have time along Len, and an output for each step:
//   - whole, in one call: [CumulativeMean], [SMA], [WMA], [EMA], and [TimedEMA] for irregular times
//   - with the spread: [SMAStdDev], [EMAStdDev]
//   - other moving windows: [WeightedSMA], [MovingMax], [MovingMin]
//   - in chunks, carrying state: [EMAStream], [TimedEMAStream]
//   - with a trend and a season, fitted and forecast: [Holt], [HoltWinters]
//
// Training:
//   - the moving average of a whole model, with checkpoints: [Shadow], warmed up by [WarmupTensorFlow] or [WarmupTimm]
//   - averages of tensors that you keep: [EMAUpdate], [EMAUpdateBatch], [EMAUpdateCompensated], [Debias], [MeanUpdate]
//   - the optimizer: [ClipNorm], then [AdamStep] or [AdamStepBatch], with a config from [DefaultAdam]
//   - gradients, with no tape: [WeightedMeanBackward], [SoftmaxPoolBackward], [GeMBackward], [NormalizeBackward], [Attention.Backward]
//
// Plain slices:
//   - unit vectors: [Normalize]
//   - the mean of separate vectors: [MeanOf]; of some rows of a table: [GatherMean]
//   - to float32 and from it: [Widen], [ToFloat16], [ToBFloat16], [ToInt8]
//
// # Arguments
//
// The output, dst, comes first and is returned. Pass nil to have it allocated, or a slice of exactly the right length.
// A second output, such as weights or variance, is left out when nil. Given its outputs, a call that stays on one
// goroutine allocates nothing in steady state.
//
// dst may be the very slice that holds the data, if their lengths agree. Outputs may overlap nothing else.
//
// Coefficients are float64. A decay is always the weight of the old value; [DecayFromSpan], [DecayFromHalfLife]
// and [DecayFromWindow] convert to it.
//
// A mistake in the call panics before anything is written: a wrong length or shape, a coefficient out of range,
// a setting left out, an id outside its table, a forbidden overlap. The message says which:
//
//	kernels.Mean: len(dst) is 12, want Count×Dim = 16
//
// # Special values and errors
//
// No value of the data panics, except a negative one from which [HoltWinters] is to estimate a multiplicative season.
// A batch may be empty. For one that views no values, a nil dst stands for at most 2²⁸ values.
//
// A position that is masked, has weight 0 or has score −Inf is skipped, so even a NaN there changes nothing.
// An item that keeps nothing gives zeros, unless its function says otherwise. A kept NaN reaches the outputs that depend on it, and no others.
// In a series a masked step is a missing one.
//
// Each function states a bound on its error, against exact arithmetic on the same inputs. The bounds hold at any length,
// with a floor of 2⁻¹²⁶, and a result that is an ordinary float32 is not lost to overflow or underflow on the way.
// They assume the default floating-point mode, which C code in the same process can change, as by flushing subnormals to zero.
//
// The bound of a sum is relative to the size of its terms, not to its own. Where terms cancel, small ones may be lost:
// the [Mean] of 2, 1e8, 4 and −1e8 may be 0. Package f64 adds in float64, and gives 1.5.
// It reads float32 as it lies, through f64.Float32.
//
// # Paths and threads
//
// The best path that the CPU can run is chosen at start-up: see [Path], [Paths] and [SetPath].
// The environment variable WAVG_PATH chooses another, and the build tags purego and noasm leave the assembly out.
//
// A large call spreads over several goroutines, which end with it; [SetThreads] limits them.
// Functions may be called from many goroutines at once. A value that carries state belongs to one at a time,
// and a copy of it shares that state.
//
// AVX2, AVX-512 and NEON give the same bits, apart from the payload of a NaN. Neither the number of threads, nor alignment,
// nor the other items of the batch change an item's result. Moving its padding may change the last bits,
// and the generic path agrees only within the bounds.
//
// # Compatibility
//
// A program that follows the documentation of one release keeps working with the next. It is broken only where users gain,
// as when a mistake that gave a wrong number starts to panic, and CHANGELOG.md then says what to write instead.
//
// Whatever is not documented for users may change: the last bits of a result, the wording of a panic, the module's root package.
// Structs may gain fields, so name the fields in literals.
//
// What you stored with a release, be it a [ShadowState], a smoother or an accumulator, opens whole in every later one.
package kernels
