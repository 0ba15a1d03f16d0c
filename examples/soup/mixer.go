package main

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/nlpodyssey/safetensors"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// blockSize is how many values are averaged at a time, so that they are still in cache when they are encoded.
const blockSize = 1 << 16

// mixer averages one tensor after another in the same memory.
type mixer struct {
	result  []byte
	floats  []float32
	doubles []float64
	halves  []uint16

	progress         io.Writer
	begun, count     int
	written, toWrite uint64
}

func newMixer(tensors []tensor, progress io.Writer) *mixer {
	m := &mixer{
		floats: make([]float32, blockSize), doubles: make([]float64, blockSize), halves: make([]uint16, blockSize),
		progress: progress, count: len(tensors),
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

func (m *mixer) lazily(t tensor) lazyTensor { return lazyTensor{t, m} }

// Data is valid until the next tensor's is asked for.
func (t lazyTensor) Data() []byte {
	m := t.mixer
	m.begun, m.written = m.begun+1, m.written+t.DataLen()
	fmt.Fprintf(m.progress, "%3d%% %d/%d %q %v %v\n", 100*m.written/max(1, m.toWrite), m.begun, m.count, t.name, t.DType(), t.Shape())
	if !isFloat(t.DType()) {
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
func (m *mixer) average(t tensor, start, n int) any {
	if t.DType() == safetensors.F64 {
		return generic.Mean(m.doubles[:n], stack[float64](t, start, n))
	}
	mean := kernels.Mean(m.floats[:n], stack[float32](t, start, n))
	switch t.DType() {
	case safetensors.F16:
		return kernels.ToFloat16(m.halves[:n], mean)
	case safetensors.BF16:
		return kernels.ToBFloat16(m.halves[:n], mean)
	}
	return mean
}

// stack views the same n values of each checkpoint where they lie in its file. Of float32, it is a kernels.Batch.
func stack[F generic.Float](t tensor, start, n int) generic.Batch[F] {
	vectors := make([]generic.Values[F], len(t.parts))
	for i, part := range t.parts {
		size := int(part.DType().Size())
		switch bytes := part.Data()[start*size:][:n*size]; part.DType() {
		case safetensors.F16:
			vectors[i] = generic.Float16[F](bytes)
		case safetensors.BF16:
			vectors[i] = generic.BFloat16[F](bytes)
		case safetensors.F32:
			vectors[i] = generic.Float32[F](bytes)
		case safetensors.F64:
			vectors[i] = generic.Float64[F](bytes)
		}
	}
	return generic.Stack(vectors)
}
