package main

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

// tensor is one tensor as each checkpoint has it.
type tensor struct {
	name  string
	parts []safetensors.TensorView
}

// match pairs the checkpoints' tensors by name. It returns an error for the first that they disagree on, or that has no mean.
func match(checkpoints []*checkpoint) (map[string]tensor, error) {
	first, tensors := checkpoints[0], map[string]tensor{}
	for _, c := range checkpoints {
		for _, name := range slices.Sorted(maps.Keys(c.tensors)) {
			if _, ok := first.tensors[name]; !ok {
				return nil, fmt.Errorf("tensor %q is in %s but missing from %s", name, c.path, first.path)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(first.tensors)) {
		t, model := tensor{name: name}, first.tensors[name]
		for _, c := range checkpoints {
			part, ok := c.tensors[name]
			switch {
			case !ok:
				return nil, fmt.Errorf("tensor %q is in %s but missing from %s", name, first.path, c.path)
			case !slices.Equal(part.Shape(), model.Shape()):
				return nil, fmt.Errorf("tensor %q has shape %v in %s but %v in %s", name, model.Shape(), first.path, part.Shape(), c.path)
			case part.DType() != model.DType() && !(isFloat(part.DType()) && isFloat(model.DType())):
				return nil, fmt.Errorf("tensor %q is %v in %s but %v in %s", name, model.DType(), first.path, part.DType(), c.path)
			}
			t.parts = append(t.parts, part)
		}
		if err := t.checkMean(); err != nil {
			return nil, err
		}
		tensors[name] = t
	}
	return tensors, nil
}

// lowRankFactor matches the names that PEFT, diffusers, kohya and LyCORIS give to the factors of an update.
var lowRankFactor = regexp.MustCompile(`(?i)(^|[._])(lora[._](embedding_|linear_layer\.)?(a|b|down|up)|hada_w\d|lokr_w\d)($|[._])`)

// checkMean refuses a tensor whose mean would not be that of what it stands for.
func (t tensor) checkMean() error {
	isCounter := t.values() == 1 && t.DType().Size() >= 4 && !strings.Contains(t.name, "zero") // not the zero point of a quantiser
	switch {
	case !isFloat(t.DType()) && !isCounter && !t.isSameInAll():
		return fmt.Errorf("the integer tensor %q differs between the checkpoints, and cannot be averaged; "+
			"if they are quantised, average the originals and quantise the result", t.name)
	case lowRankFactor.MatchString(t.name) && !t.isSameInAll():
		return fmt.Errorf("tensor %q is a LoRA factor, and the product of the factors' means is not the mean of their products; "+
			"merge each adapter into its model first", t.name)
	}
	return nil
}

func (t tensor) isSameInAll() bool {
	return !slices.ContainsFunc(t.parts[1:], func(part safetensors.TensorView) bool {
		return part.DType() != t.parts[0].DType() || !bytes.Equal(part.Data(), t.parts[0].Data())
	})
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
