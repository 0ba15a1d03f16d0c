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

// Masking is the pattern of a mask. All but Lengths and Packed are given as an int64 for each position.
type Masking string

// The patterns.
const (
	Unmasked Masking = ""
	Ones     Masking = "ones"    // a mask that keeps everything
	Padded   Masking = "padded"  // each item ends in padding, a quarter of it on average
	Lengths  Masking = "lengths" // the same padding, given as each item's length
	Holes    Masking = "holes"   // a quarter of the positions are dropped at random
	Packed   Masking = "packed"  // the padded items without their padding, end to end, given with Offsets
)

// ParseMasking reads a pattern's name, or "none".
func ParseMasking(text string) (Masking, error) {
	if text == "none" {
		return Unmasked, nil
	}
	if m := Masking(text); slices.Contains([]Masking{Ones, Padded, Lengths, Holes, Packed}, m) {
		return m, nil
	}
	return "", fmt.Errorf("unknown mask %q; the masks are none, ones, padded, lengths, holes, packed", text)
}

// Case is a kernel with one choice of input.
type Case struct {
	Kernel *Kernel `json:"-"`
	Shape
	P           float64 // the exponent of a power mean
	Temperature float64
	Window      int
	Mask        Masking
	Zeros       float64 // the share of the values that are zero, as after a ReLU
	Centred     bool    // the values have mean 0, not 0.5
	Offset      int     // how many elements each slice starts past its allocation
	Type        Stored
	TableRows   int // above 0, each item is a bag of Len ids in a table of so many rows
}

// Canonical clears the settings that the kernel ignores, so that cases that do the same work are equal.
func (c Case) Canonical() Case {
	if !c.Kernel.is(powered) {
		c.P = 0
	}
	if !c.Kernel.is(tempered) {
		c.Temperature = 0
	}
	if !c.Kernel.is(windowed) {
		c.Window = 0
	}
	if !c.Kernel.Masks() {
		c.Mask = Unmasked
	}
	if !c.Kernel.Masks() && !c.Kernel.is(takesValues) {
		c.Type = Float32
	}
	if !c.Kernel.Masks() {
		c.TableRows = 0
	}
	if c.Mask == Packed && (!c.Kernel.is(pooled) || c.Kernel.is(withVariances)) {
		c.Mask = Lengths
	}
	return c
}

// Check explains why the kernel does not accept the case's exponent or temperature, or returns nil.
func (c Case) Check() error {
	switch k := c.Kernel; {
	case k.is(withDy) && k.is(powered) && (c.P == 0 || math.IsInf(c.P, 0)):
		return fmt.Errorf("%s needs a p that is finite and not 0, not %g", k.Name, c.P)
	case k.is(withDy) && k.is(tempered) && (c.Temperature == 0 || math.IsInf(c.Temperature, 0)):
		return fmt.Errorf("%s needs a temperature that is finite and above 0, not %g", k.Name, c.Temperature)
	}
	return nil
}

// Settings lists the shape and whatever else is set, as key=value.
func (c Case) Settings() []string {
	settings := []string{"shape=" + c.Shape.String()}
	add := func(set bool, format string, value any) {
		if set {
			settings = append(settings, fmt.Sprintf(format, value))
		}
	}
	add(c.Kernel.is(powered), "p=%g", c.P)
	add(c.Kernel.is(tempered) && c.Temperature != 1, "temperature=%g", c.Temperature)
	add(c.Kernel.is(windowed), "window=%d", c.Window)
	add(c.Mask != Unmasked, "mask=%s", c.Mask)
	add(c.Zeros != 0, "zeros=%g", c.Zeros)
	add(c.Centred, "centred=%t", c.Centred)
	add(c.Offset != 0, "offset=%d", c.Offset)
	add(c.Type != Float32, "type=%s", c.Type)
	add(c.TableRows != 0, "table=%d", c.TableRows)
	return settings
}

// String names the case in a table.
func (c Case) String() string {
	return c.Kernel.Name + " " + strings.TrimPrefix(strings.Join(c.Settings(), " "), "shape=")
}
