package kernels

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/running"
)

// MeanAccumulator is [MeanVariance] of positions that come in parts: chunks of a stream, or shards on other machines.
// The zero value is ready to use.
//
// These rules hold for [PowerAccumulator] and [SoftmaxAccumulator] too:
//   - However the positions are cut, ordered and merged, the result is that of one call, within its bound.
//     An empty part changes nothing.
//   - The first batch fixes Count and Dim, whose product must be below 2³¹, and at most 2²⁸ if the batch views no values.
//     A batch without items, or with neither positions nor channels, fixes nothing.
//     Until then, a dst of any length is filled as for items that keep nothing.
//   - Memory is at most 24 bytes for each output and 48 for each item, however many parts there are.
//   - Reading a result changes nothing, so more parts may follow.
type MeanAccumulator struct{ state running.Moments }

// Add appends the kept positions of each item of b to that item. weights is Count×Len, or nil for weights of 1.
func (a *MeanAccumulator) Add(b Batch, weights []float32) {
	const fn check.Func = "kernels.MeanAccumulator.Add"
	check.WeightedPart(fn, viewOf(&b), weights)
	switch path := isa.Current(); {
	case !a.state.Admit(fn, b.Count, viewOf(&b).Positions(), b.Dim):
	case path.SIMD() && b.Dim > 0:
		pool.AddMoments(path, &a.state, viewOf(&b), weights)
	default:
		running.AddMoments(&a.state, viewOf(&b), weights)
	}
}

// Merge adds the positions of other, which it leaves as it is. It returns an error, and changes nothing, for nil or another shape.
func (a *MeanAccumulator) Merge(other *MeanAccumulator) error {
	const fn check.Func = "kernels.MeanAccumulator.Merge"
	if other == nil {
		return running.NilOther(fn)
	}
	return a.state.Merge(fn, &other.state)
}

// Mean is Σw·x/Σw so far, Count×Dim.
func (a *MeanAccumulator) Mean(dst []float32) []float32 {
	return running.Means("kernels.MeanAccumulator.Mean", dst, &a.state)
}

// Variance is that of [MeanVariance] so far, Count×Dim.
func (a *MeanAccumulator) Variance(dst []float32, correction float64) []float32 {
	return running.Variances("kernels.MeanAccumulator.Variance", dst, &a.state, correction)
}

// Weight is Σw of an item so far: without weights, the number of its kept positions. It is NaN after a weight that is negative or not finite.
func (a *MeanAccumulator) Weight(item int) float64 {
	return a.state.Weight("kernels.MeanAccumulator.Weight", item)
}

// MarshalBinary gives the whole state, in the format of docs/storage.md.
func (a MeanAccumulator) MarshalBinary() ([]byte, error) { return a.state.Marshal() }

// UnmarshalBinary replaces the whole state.
// Another kind of message, an unknown version or any damage is an error that changes nothing.
func (a *MeanAccumulator) UnmarshalBinary(data []byte) error {
	return a.state.Unmarshal("kernels.MeanAccumulator.UnmarshalBinary", data)
}

// MarshalText gives the bytes of MarshalBinary in base64, for encoding/json and its like.
func (a MeanAccumulator) MarshalText() ([]byte, error) { return running.ToText(a) }

// UnmarshalText is UnmarshalBinary of what MarshalText gave.
func (a *MeanAccumulator) UnmarshalText(text []byte) error {
	return running.FromText("kernels.MeanAccumulator.UnmarshalText", a, text)
}

// PowerAccumulator is [WeightedPowerMean] of positions that come in parts, by the rules of [MeanAccumulator].
// Make one with [NewPowerAccumulator], or decode one: the zero value has no p, so Add panics and Merge returns an error.
type PowerAccumulator struct{ state running.Powers }

// NewPowerAccumulator takes any p but NaN. With +Inf it accumulates [Max], and with −Inf [Min].
func NewPowerAccumulator(p float64) *PowerAccumulator {
	check.Func("kernels.NewPowerAccumulator").Power(p)
	a := new(PowerAccumulator)
	a.state.SetParameter(p)
	return a
}

// Add appends the kept positions of each item of b to that item. weights is Count×Len, or nil for weights of 1.
func (a *PowerAccumulator) Add(b Batch, weights []float32) {
	const fn check.Func = "kernels.PowerAccumulator.Add"
	fn.Made(a.state.HasParameter, "PowerAccumulator")
	check.WeightedPart(fn, viewOf(&b), weights)
	switch path := isa.Current(); {
	case !a.state.Admit(fn, b.Count, viewOf(&b).Positions(), b.Dim):
	case path.SIMD() && b.Dim > 0:
		pool.AddPowers(path, &a.state, viewOf(&b), weights)
	default:
		running.AddPowers(&a.state, viewOf(&b), weights)
	}
}

// Merge adds the positions of other, which it leaves as it is. It returns an error, and changes nothing, for nil or another shape or p.
func (a *PowerAccumulator) Merge(other *PowerAccumulator) error {
	const fn check.Func = "kernels.PowerAccumulator.Merge"
	if other == nil {
		return running.NilOther(fn)
	}
	return a.state.Merge(fn, &other.state)
}

// Mean is the power mean so far, Count×Dim.
func (a *PowerAccumulator) Mean(dst []float32) []float32 {
	return running.PowerMeans("kernels.PowerAccumulator.Mean", dst, &a.state)
}

// MarshalBinary gives the whole state, in the format of docs/storage.md.
func (a PowerAccumulator) MarshalBinary() ([]byte, error) { return a.state.Marshal() }

// UnmarshalBinary replaces the whole state, p included.
// Another kind of message, an unknown version or any damage is an error that changes nothing.
func (a *PowerAccumulator) UnmarshalBinary(data []byte) error {
	return a.state.Unmarshal("kernels.PowerAccumulator.UnmarshalBinary", data)
}

// MarshalText gives the bytes of MarshalBinary in base64, for encoding/json and its like.
func (a PowerAccumulator) MarshalText() ([]byte, error) { return running.ToText(a) }

// UnmarshalText is UnmarshalBinary of what MarshalText gave.
func (a *PowerAccumulator) UnmarshalText(text []byte) error {
	return running.FromText("kernels.PowerAccumulator.UnmarshalText", a, text)
}

// SoftmaxAccumulator is [SoftmaxPool] of positions that come in parts, by the rules of [MeanAccumulator].
// Make one with [NewSoftmaxAccumulator], or decode one: the zero value has no temperature, so Add panics and Merge returns an error.
type SoftmaxAccumulator struct{ state running.Softmaxes }

// NewSoftmaxAccumulator takes a temperature from 0 to +Inf.
func NewSoftmaxAccumulator(temperature float64) *SoftmaxAccumulator {
	check.Func("kernels.NewSoftmaxAccumulator").Temperature(temperature)
	a := new(SoftmaxAccumulator)
	a.state.SetParameter(temperature)
	return a
}

// Add appends the kept positions of each item of b to that item. scores is Count×Len.
func (a *SoftmaxAccumulator) Add(b Batch, scores []float32) {
	const fn check.Func = "kernels.SoftmaxAccumulator.Add"
	fn.Made(a.state.HasParameter, "SoftmaxAccumulator")
	check.ScoredPart(fn, viewOf(&b), scores)
	switch path := isa.Current(); {
	case !a.state.Admit(fn, b.Count, viewOf(&b).Positions(), b.Dim):
	case path.SIMD():
		f64.AddSoftmaxes(path, &a.state, viewOf(&b), scores)
	default:
		running.AddSoftmaxes(&a.state, viewOf(&b), scores)
	}
}

// Merge adds the positions of other, which it leaves as it is. It returns an error, and changes nothing, for nil or another shape or temperature.
func (a *SoftmaxAccumulator) Merge(other *SoftmaxAccumulator) error {
	const fn check.Func = "kernels.SoftmaxAccumulator.Merge"
	if other == nil {
		return running.NilOther(fn)
	}
	return a.state.Merge(fn, &other.state)
}

// Mean is Σ softmax(scores/T)·x so far, Count×Dim.
func (a *SoftmaxAccumulator) Mean(dst []float32) []float32 {
	return running.SoftmaxMeans("kernels.SoftmaxAccumulator.Mean", dst, &a.state)
}

// LogSumExp is the [LogSumExp] of each item's kept scores so far, Count values. At T = +Inf it is +Inf for two scores or more.
func (a *SoftmaxAccumulator) LogSumExp(dst []float32) []float32 {
	return running.LogSumExps("kernels.SoftmaxAccumulator.LogSumExp", dst, &a.state)
}

// MarshalBinary gives the whole state, in the format of docs/storage.md.
func (a SoftmaxAccumulator) MarshalBinary() ([]byte, error) { return a.state.Marshal() }

// UnmarshalBinary replaces the whole state, the temperature included.
// Another kind of message, an unknown version or any damage is an error that changes nothing.
func (a *SoftmaxAccumulator) UnmarshalBinary(data []byte) error {
	return a.state.Unmarshal("kernels.SoftmaxAccumulator.UnmarshalBinary", data)
}

// MarshalText gives the bytes of MarshalBinary in base64, for encoding/json and its like.
func (a SoftmaxAccumulator) MarshalText() ([]byte, error) { return running.ToText(a) }

// UnmarshalText is UnmarshalBinary of what MarshalText gave.
func (a *SoftmaxAccumulator) UnmarshalText(text []byte) error {
	return running.FromText("kernels.SoftmaxAccumulator.UnmarshalText", a, text)
}
