package main

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/nlpodyssey/safetensors"

	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// blockSize is how many values are averaged at a time, so that they are still in cache when they are encoded.
const blockSize = 1 << 16

// mixer averages one tensor after another in the same memory.
type mixer struct {
	weights []float64

	result  []byte
	floats  []float32
	doubles []float64
	halves  []uint16

	progress         io.Writer
	begun, count     int
	written, toWrite uint64
}

func newMixer(tensors map[string]tensor, weights []float64, progress io.Writer) *mixer {
	m := &mixer{
		floats: make([]float32, blockSize), doubles: make([]float64, blockSize), halves: make([]uint16, blockSize),
		weights: weights, progress: progress, count: len(tensors),
	}
	largest := uint64(0)
	for _, t := range tensors {
		largest, m.toWrite = max(largest, t.DataLen()), m.toWrite+t.DataLen()
	}
	m.result = make([]byte, 0, largest)
	return m
}

// lazyTensor is a safetensors.View whose data is computed when the writer asks for it.
type lazyTensor struct {
	tensor
	mixer *mixer
}

// Data is valid until the next tensor's is asked for.
func (t lazyTensor) Data() []byte {
	m := t.mixer
	m.begun, m.written = m.begun+1, m.written+t.DataLen()
	fmt.Fprintf(m.progress, "%3d%% %d/%d %q %v %v\n", 100*m.written/max(1, m.toWrite), m.begun, m.count, t.name, t.DType(), t.Shape())
	if !isFloat(t.DType()) || t.isSameInAll() {
		return t.parts[0].Data()
	}
	result := m.result
	for start := 0; start < t.values(); start += blockSize {
		block := m.average(t.tensor, start, min(blockSize, t.values()-start))
		result, _ = binary.Append(result, binary.LittleEndian, block) // a slice of numbers always encodes
	}
	return result
}

// average gives n values from start on, as a slice of the tensor's type.
// It works in float64, so that a value on which the checkpoints agree, as in a row that training has not touched, comes back as it was.
func (m *mixer) average(t tensor, start, n int) any {
	mean := f64.WeightedMean(m.doubles[:n], stack(t, start, n), m.weights)
	if t.DType() == safetensors.F64 {
		return mean
	}
	for i, x := range mean {
		m.floats[i] = float32(x)
	}
	switch t.DType() {
	case safetensors.F16:
		return kernels.ToFloat16(m.halves[:n], m.floats[:n])
	case safetensors.BF16:
		return kernels.ToBFloat16(m.halves[:n], m.floats[:n])
	}
	return m.floats[:n]
}

// stack views the same n values of each checkpoint where they lie in its file.
func stack(t tensor, start, n int) f64.Batch {
	vectors := make([]f64.Values, len(t.parts))
	for i, part := range t.parts {
		size := int(part.DType().Size())
		switch bytes := part.Data()[start*size:][:n*size]; part.DType() {
		case safetensors.F16:
			vectors[i] = f64.Float16(bytes)
		case safetensors.BF16:
			vectors[i] = f64.BFloat16(bytes)
		case safetensors.F32:
			vectors[i] = f64.Float32(bytes)
		case safetensors.F64:
			vectors[i] = f64.Float64(bytes)
		}
	}
	return f64.Stack(vectors)
}
