// Package workload says what the benchmarks run: each kernel's input, its call, the plain loop
// that a user would write in its place, and the float64 result that both must match.
package workload

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Shape is the size of a kernel's input. Element-wise kernels take Count tensors of Len×Dim values.
type Shape struct{ Count, Len, Dim int }

// Flat is the shape of one vector.
func Flat(n int) Shape { return Shape{1, n, 1} }

// Rows is the shape of count rows of one channel.
func Rows(count, length int) Shape { return Shape{count, length, 1} }

// Sequences is the shape of a transformer's output.
func Sequences(count, length, dim int) Shape { return Shape{count, length, dim} }

// Elements is Count×Len×Dim.
func (s Shape) Elements() int { return s.Count * s.Len * s.Dim }

func (s Shape) String() string { return fmt.Sprintf("%dx%dx%d", s.Count, s.Len, s.Dim) }

// ParseShape reads "Len", "CountxLen" or "CountxLenxDim".
func ParseShape(text string) (Shape, error) {
	var sizes []int
	elements := 1
	for field := range strings.SplitSeq(text, "x") {
		n, err := strconv.Atoi(field)
		if err != nil || n < 1 || len(sizes) == 3 {
			return Shape{}, fmt.Errorf("shape %q is not Len, CountxLen or CountxLenxDim with sizes from 1", text)
		}
		if n > math.MaxInt32/elements {
			return Shape{}, fmt.Errorf("shape %q has more than %d elements", text, math.MaxInt32)
		}
		elements *= n
		sizes = append(sizes, n)
	}
	if len(sizes) == 1 {
		return Flat(sizes[0]), nil
	}
	sizes = append(sizes, 1)
	return Shape{sizes[0], sizes[1], sizes[2]}, nil
}

// Case is a kernel with one choice of input. [Settings] describes the fields.
type Case struct {
	Kernel *Kernel `json:"-"`
	Shape
	P           float64
	Temperature float64
	Window      int
	Mask        Masking
	Zeros       float64
	Offset      int
	Type        Stored
	TableRows   int
	Block       int
	Stride      int
	Heads       int
	Values      Content
}

// Cases reads a case from each line of a list in the source, as [Case.String] writes them.
func Cases(list string) (cases []Case) {
	for line := range strings.Lines(strings.TrimSpace(list)) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name == "" {
			continue
		}
		k, err := Find(name)
		if err != nil {
			panic(err)
		}
		cases = append(cases, k.parse(rest))
	}
	return cases
}

// parse reads a shape and then any settings, from text in the source.
func (k *Kernel) parse(text string) Case {
	shapeText, settings, _ := strings.Cut(text, " ")
	shape, err := ParseShape(shapeText)
	if err != nil {
		panic(err)
	}
	return k.On(shape).With(settings)
}

// With changes settings, which the source gives as in "mask=holes type=int8".
func (c Case) With(settings string) Case {
	for field := range strings.FieldsSeq(settings) {
		name, text, _ := strings.Cut(field, "=")
		i := slices.IndexFunc(Settings, func(s Setting) bool { return s.Name == name })
		if i < 0 {
			panic("unknown setting " + name)
		}
		change, err := Settings[i].Parse(text)
		if err != nil {
			panic(err)
		}
		change(&c)
	}
	return c.Canonical()
}

// Canonical clears the settings that the kernel ignores, so that cases that do the same work are equal.
func (c Case) Canonical() Case {
	k := c.Kernel
	if !k.is(powered) {
		c.P = 0
	}
	if !k.is(tempered) {
		c.Temperature = 0
	}
	if !k.is(windowed) {
		c.Window = 0
	}
	if !k.is(withQueries) {
		c.Heads = 0
	}
	if k.is(takesSlices) {
		c.Mask, c.TableRows, c.Stride = Unmasked, 0, 0
	}
	if k.is(takesSlices) && !k.is(takesValues) && c.Type != Float64 {
		c.Type = Float32
	}
	if c.Type != Int8 && !k.is(quantising) {
		c.Block = 0
	}
	if c.Stride == c.Dim {
		c.Stride = 0
	}
	if c.Mask == Packed && (!k.is(pooled) || k.is(withVariances)) {
		c.Mask = Lengths
	}
	return c
}

// Check explains why the case cannot run, or returns nil.
func (c Case) Check() error {
	const mostSearched = 4096
	switch k := c.Kernel; {
	case c.Type == Float64 && k.call64 == nil:
		return fmt.Errorf("%s is not in kernels/f64", k.Name)
	case c.Dim < 2 && k.is(needsChannels):
		return fmt.Errorf("%s needs a shape with Dim of 2 or more, not %v", k.Name, c.Shape)
	case c.Elements() > mostSearched && k.is(searching):
		return fmt.Errorf("%s needs a shape of at most %d values, not %v", k.Name, mostSearched, c.Shape)
	case c.Len < 2*period && k.is(searching):
		return fmt.Errorf("%s needs a shape with Len of %d or more, not %v", k.Name, 2*period, c.Shape)
	case k.is(withDy) && k.is(powered) && (c.P == 0 || math.IsInf(c.P, 0)):
		return fmt.Errorf("%s needs a p that is finite and not 0, not %g", k.Name, c.P)
	case k.is(withDy) && k.is(tempered) && (c.Temperature == 0 || math.IsInf(c.Temperature, 0)):
		return fmt.Errorf("%s needs a temperature that is finite and above 0, not %g", k.Name, c.Temperature)
	case c.Stride != 0 && c.Stride < c.Dim:
		return fmt.Errorf("a stride of %d does not hold the channels of %v", c.Stride, c.Shape)
	case c.Block != 0 && c.vectorSize()%c.Block != 0:
		return fmt.Errorf("blocks of %d do not divide vectors of %d values", c.Block, c.vectorSize())
	case c.Values != Ordinary && c.Values != Centred && !c.Type.isFloat():
		return fmt.Errorf("%s values need the type float32 or float64", c.Values)
	}
	return nil
}

// width is the number of values that are stored for a position.
func (c Case) width() int { return max(c.Dim, c.Stride) }

// vectorSize is the most int8 values that share a scale: those of a position, or a whole row of one channel.
func (c Case) vectorSize() int {
	if c.width() == 1 && c.TableRows == 0 && c.Mask != Packed {
		return c.Len
	}
	return c.width()
}

// Description lists the shape and whatever else is set, as key=value.
func (c Case) Description() []string {
	description := []string{"shape=" + c.Shape.String()}
	for _, s := range Settings {
		if value, shown := s.value(c); shown {
			description = append(description, fmt.Sprintf("%s=%v", s.Name, value))
		}
	}
	return description
}

// String names the case in a table.
func (c Case) String() string {
	return c.Kernel.Name + " " + strings.TrimPrefix(strings.Join(c.Description(), " "), "shape=")
}
