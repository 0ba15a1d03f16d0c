package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

// checkpoint is a mapped safetensors file.
type checkpoint struct {
	safetensors.SafeTensors
	path     string
	mapping  mmap.MMap
	metadata map[string]string
}

func openCheckpoint(path string) (*checkpoint, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path)
	} else if info.Size() == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	c := &checkpoint{path: path}
	if c.mapping, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("cannot map %s: %w", path, err)
	}
	_, header, err := safetensors.ReadMetadata(c.mapping)
	if err == nil {
		c.metadata = header.Metadata()
		c.SafeTensors, err = safetensors.Deserialize(c.mapping)
	}
	if err != nil {
		c.mapping.Unmap()
		return nil, fmt.Errorf("%s is truncated, is not safetensors, or has a type that soup cannot read: %w", path, err)
	}
	return c, nil
}

// blameFault, when deferred, turns the memory fault of reading a file that has shrunk since it was mapped into an error.
func blameFault(err *error, checkpoints []*checkpoint) {
	cause := recover()
	if cause == nil && *err == nil {
		return
	}
	for _, c := range checkpoints {
		if info, statErr := os.Stat(c.path); statErr == nil && info.Size() < int64(len(c.mapping)) {
			*err = fmt.Errorf("%s was truncated while it was read", c.path)
			return
		}
	}
	if cause != nil {
		panic(cause)
	}
}

// tensor is one tensor as each checkpoint has it.
type tensor struct {
	name  string
	parts []safetensors.TensorView
}

// match pairs the checkpoints' tensors by name, and returns an error for the first that they disagree on.
func match(checkpoints []*checkpoint) (tensors []tensor, err error) {
	first := checkpoints[0]
	for _, c := range checkpoints {
		for _, name := range c.Names() {
			if _, ok := first.Tensor(name); !ok {
				return nil, fmt.Errorf("tensor %q is in %s but missing from %s", name, c.path, first.path)
			}
		}
	}
	for _, named := range first.Tensors() {
		t, model := tensor{name: named.Name}, named.TensorView
		for _, c := range checkpoints {
			part, ok := c.Tensor(t.name)
			switch {
			case !ok:
				return nil, fmt.Errorf("tensor %q is in %s but missing from %s", t.name, first.path, c.path)
			case !slices.Equal(part.Shape(), model.Shape()):
				return nil, fmt.Errorf("tensor %q has shape %v in %s but %v in %s", t.name, model.Shape(), first.path, part.Shape(), c.path)
			case isFloat(part.DType()) != isFloat(model.DType()):
				return nil, fmt.Errorf("tensor %q is %v in %s but %v in %s", t.name, model.DType(), first.path, part.DType(), c.path)
			}
			t.parts = append(t.parts, part)
		}
		tensors = append(tensors, t)
	}
	return tensors, nil
}

func isFloat(t safetensors.DType) bool {
	return t == safetensors.F16 || t == safetensors.BF16 || t == safetensors.F32 || t == safetensors.F64
}

// DType is the type of the result, which holds any value of the parts.
func (t tensor) DType() safetensors.DType {
	result := t.parts[0].DType()
	for _, part := range t.parts {
		if isFloat(result) && part.DType() != result {
			if part.DType() == safetensors.F64 || result == safetensors.F64 {
				return safetensors.F64
			}
			result = safetensors.F32
		}
	}
	return result
}

func (t tensor) Shape() []uint64 { return t.parts[0].Shape() }

// DataLen is the bytes of the result.
func (t tensor) DataLen() uint64 { return uint64(t.values()) * t.DType().Size() }

func (t tensor) values() int { return len(t.parts[0].Data()) / int(t.parts[0].DType().Size()) }
