package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/running"
)

// MeanAccumulator is [MeanVariance] of positions that come in parts. The zero value is ready to use.
// A corrected variance is NaN if the square of the total weight is outside the range of float64. See kernels.MeanAccumulator.
type MeanAccumulator[F Float] struct{ state running.Moments }

// Add appends the kept positions of each item of b to that item. weights is Count×Len, or nil for weights of 1.
func (a *MeanAccumulator[F]) Add(b Batch[F], weights []F) {
	const fn check.Func = "generic.MeanAccumulator.Add"
	check.WeightedPart(fn, b.checked(), weights)
	if a.state.Admit(fn, b.Count, b.checked().Positions(), b.Dim) {
		running.AddMoments(&a.state, b.checked(), weights)
	}
}

// Merge adds the positions of other, which it leaves as it is. It returns an error, and changes nothing, for nil or another shape.
func (a *MeanAccumulator[F]) Merge(other *MeanAccumulator[F]) error {
	const fn check.Func = "generic.MeanAccumulator.Merge"
	if other == nil {
		return running.NilOther(fn)
	}
	return a.state.Merge(fn, &other.state)
}

// Mean is Σw·x/Σw so far, Count×Dim.
func (a *MeanAccumulator[F]) Mean(dst []F) []F {
	return running.Means("generic.MeanAccumulator.Mean", dst, &a.state)
}

// Variance is that of [MeanVariance] so far, Count×Dim.
func (a *MeanAccumulator[F]) Variance(dst []F, correction float64) []F {
	return running.Variances("generic.MeanAccumulator.Variance", dst, &a.state, correction)
}

// Weight is Σw of an item so far: without weights, the number of its kept positions. It is NaN after a weight that is negative or not finite.
func (a *MeanAccumulator[F]) Weight(item int) float64 {
	return a.state.Weight("generic.MeanAccumulator.Weight", item)
}

// MarshalBinary gives the whole state, in the format of docs/storage.md.
func (a MeanAccumulator[F]) MarshalBinary() ([]byte, error) { return a.state.Marshal() }

// UnmarshalBinary replaces the whole state.
// Another kind of message, an unknown version or any damage is an error that changes nothing.
func (a *MeanAccumulator[F]) UnmarshalBinary(data []byte) error {
	return a.state.Unmarshal("generic.MeanAccumulator.UnmarshalBinary", data)
}

// MarshalText gives the bytes of MarshalBinary in base64, for encoding/json and its like.
func (a MeanAccumulator[F]) MarshalText() ([]byte, error) { return running.ToText(a) }

// UnmarshalText is UnmarshalBinary of what MarshalText gave.
func (a *MeanAccumulator[F]) UnmarshalText(text []byte) error {
	return running.FromText("generic.MeanAccumulator.UnmarshalText", a, text)
}

// PowerAccumulator is [WeightedPowerMean] of positions that come in parts.
// A total weight that overflows float64 gives NaN. See kernels.PowerAccumulator.
type PowerAccumulator[F Float] struct{ state running.Powers }

// NewPowerAccumulator takes any p but NaN. With +Inf it accumulates [Max], and with −Inf [Min].
func NewPowerAccumulator[F Float](p float64) *PowerAccumulator[F] {
	check.Func("generic.NewPowerAccumulator").Power(p)
	a := new(PowerAccumulator[F])
	a.state.SetParameter(p)
	return a
}

// Add appends the kept positions of each item of b to that item. weights is Count×Len, or nil for weights of 1.
func (a *PowerAccumulator[F]) Add(b Batch[F], weights []F) {
	const fn check.Func = "generic.PowerAccumulator.Add"
	fn.Made(a.state.HasParameter, "PowerAccumulator")
	check.WeightedPart(fn, b.checked(), weights)
	if a.state.Admit(fn, b.Count, b.checked().Positions(), b.Dim) {
		running.AddPowers(&a.state, b.checked(), weights)
	}
}

// Merge adds the positions of other, which it leaves as it is. It returns an error, and changes nothing, for nil or another shape or p.
func (a *PowerAccumulator[F]) Merge(other *PowerAccumulator[F]) error {
	const fn check.Func = "generic.PowerAccumulator.Merge"
	if other == nil {
		return running.NilOther(fn)
	}
	return a.state.Merge(fn, &other.state)
}

// Mean is the power mean so far, Count×Dim.
func (a *PowerAccumulator[F]) Mean(dst []F) []F {
	return running.PowerMeans("generic.PowerAccumulator.Mean", dst, &a.state)
}

// MarshalBinary gives the whole state, in the format of docs/storage.md.
func (a PowerAccumulator[F]) MarshalBinary() ([]byte, error) { return a.state.Marshal() }

// UnmarshalBinary replaces the whole state, p included.
// Another kind of message, an unknown version or any damage is an error that changes nothing.
func (a *PowerAccumulator[F]) UnmarshalBinary(data []byte) error {
	return a.state.Unmarshal("generic.PowerAccumulator.UnmarshalBinary", data)
}

// MarshalText gives the bytes of MarshalBinary in base64, for encoding/json and its like.
func (a PowerAccumulator[F]) MarshalText() ([]byte, error) { return running.ToText(a) }

// UnmarshalText is UnmarshalBinary of what MarshalText gave.
func (a *PowerAccumulator[F]) UnmarshalText(text []byte) error {
	return running.FromText("generic.PowerAccumulator.UnmarshalText", a, text)
}

// SoftmaxAccumulator is [SoftmaxPool] of positions that come in parts. See kernels.SoftmaxAccumulator.
type SoftmaxAccumulator[F Float] struct{ state running.Softmaxes }

// NewSoftmaxAccumulator takes a temperature from 0 to +Inf.
func NewSoftmaxAccumulator[F Float](temperature float64) *SoftmaxAccumulator[F] {
	check.Func("generic.NewSoftmaxAccumulator").Temperature(temperature)
	a := new(SoftmaxAccumulator[F])
	a.state.SetParameter(temperature)
	return a
}

// Add appends the kept positions of each item of b to that item. scores is Count×Len.
func (a *SoftmaxAccumulator[F]) Add(b Batch[F], scores []F) {
	const fn check.Func = "generic.SoftmaxAccumulator.Add"
	fn.Made(a.state.HasParameter, "SoftmaxAccumulator")
	check.ScoredPart(fn, b.checked(), scores)
	if a.state.Admit(fn, b.Count, b.checked().Positions(), b.Dim) {
		running.AddSoftmaxes(&a.state, b.checked(), scores)
	}
}

// Merge adds the positions of other, which it leaves as it is. It returns an error, and changes nothing, for nil or another shape or temperature.
func (a *SoftmaxAccumulator[F]) Merge(other *SoftmaxAccumulator[F]) error {
	const fn check.Func = "generic.SoftmaxAccumulator.Merge"
	if other == nil {
		return running.NilOther(fn)
	}
	return a.state.Merge(fn, &other.state)
}

// Mean is Σ softmax(scores/T)·x so far, Count×Dim.
func (a *SoftmaxAccumulator[F]) Mean(dst []F) []F {
	return running.SoftmaxMeans("generic.SoftmaxAccumulator.Mean", dst, &a.state)
}

// LogSumExp is the [LogSumExp] of each item's kept scores so far, Count values. At T = +Inf it is +Inf for two scores or more.
func (a *SoftmaxAccumulator[F]) LogSumExp(dst []F) []F {
	return running.LogSumExps("generic.SoftmaxAccumulator.LogSumExp", dst, &a.state)
}

// MarshalBinary gives the whole state, in the format of docs/storage.md.
func (a SoftmaxAccumulator[F]) MarshalBinary() ([]byte, error) { return a.state.Marshal() }

// UnmarshalBinary replaces the whole state, the temperature included.
// Another kind of message, an unknown version or any damage is an error that changes nothing.
func (a *SoftmaxAccumulator[F]) UnmarshalBinary(data []byte) error {
	return a.state.Unmarshal("generic.SoftmaxAccumulator.UnmarshalBinary", data)
}

// MarshalText gives the bytes of MarshalBinary in base64, for encoding/json and its like.
func (a SoftmaxAccumulator[F]) MarshalText() ([]byte, error) { return running.ToText(a) }

// UnmarshalText is UnmarshalBinary of what MarshalText gave.
func (a *SoftmaxAccumulator[F]) UnmarshalText(text []byte) error {
	return running.FromText("generic.SoftmaxAccumulator.UnmarshalText", a, text)
}
