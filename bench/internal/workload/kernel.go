package workload

import (
	"fmt"
	"slices"
	"strings"
)

// Binder allocates what a contender needs and returns the call to be timed, or nil if it cannot do this case.
// The first call must leave the result in Out.
type Binder func(*Input) func()

// Kernel is one row of the benchmark.
type Kernel struct {
	Name    string
	Shapes  []Shape // the shapes that run unless others are asked for
	Further []Case  // masks, stored types and tables that run beside them
	Traffic Traffic
	Call    Binder // through package kernels
	Plain   Binder // the loop that a user would write

	reference func(*Data[float64])
	traits    trait
}

// Traffic counts the arrays of the input's size that a kernel has to move.
type Traffic struct{ Read, Written, Updated int }

// Bytes is the kernel's traffic for one element of the case.
func (c Case) Bytes() int {
	t := c.Kernel.Traffic
	return 4*(t.Read+t.Written+2*t.Updated) - (4-c.Type.size())*min(1, t.Read)
}

type trait uint

const (
	pooled      trait = 1 << iota // writes Count×Dim values
	scoring                       // writes Count×Len values
	takesNoMask                   // takes slices, not a Batch
	powered
	tempered
	stepping // a series kernel
	timed
	searching // reads its input thousands of times, and writes one value
	windowed
	weighted
	withVariances
	withTable
	withLayer
	withDy
	measuring     // writes one number
	takesValues   // takes Values, not a Batch
	byRows        // the plain loop reads vectors through Item.Row alone
	needsChannels // Dim must be 2 or more
)

func (k *Kernel) is(t trait) bool { return k.traits&t != 0 }

// Masks reports whether the kernel takes a mask.
func (k *Kernel) Masks() bool { return !k.is(takesNoMask) }

// Steps reports whether the kernel takes its positions as the steps of a series.
func (k *Kernel) Steps() bool { return k.is(stepping) }

// TakesItemsApart reports whether a call on a batch does what one on each of its items would.
func (k *Kernel) TakesItemsApart() bool { return k.Masks() && !k.is(searching) }

// Fits reports whether the kernel accepts the shape.
func (k *Kernel) Fits(s Shape) bool { return k.CheckShape(s) == nil }

// CheckShape says what the kernel needs of a shape that it does not accept.
func (k *Kernel) CheckShape(s Shape) error {
	const mostSearched = 4096
	switch {
	case s.Dim < 2 && k.is(needsChannels):
		return fmt.Errorf("%s needs a shape with Dim of 2 or more, not %v", k.Name, s)
	case s.Elements() > mostSearched && k.is(searching):
		return fmt.Errorf("%s needs a shape of at most %d values, not %v", k.Name, mostSearched, s)
	}
	return nil
}

func (k *Kernel) outputs(s Shape) int {
	switch {
	case k.is(pooled):
		return s.Count * s.Dim
	case k.is(searching):
		return 1
	case k.is(measuring):
		return 1
	case k.is(scoring):
		return s.Count * s.Len
	}
	return s.Elements()
}

// On is the kernel's case of that shape, with p = 2.5, a temperature of 1 and a window of 20.
func (k *Kernel) On(s Shape) Case { return k.With(Case{Shape: s}) }

// With is On for a shape with a mask, a stored type or a table.
func (k *Kernel) With(c Case) Case {
	c.Kernel, c.P, c.Temperature, c.Window = k, 2.5, 1, 20
	return c.Canonical()
}

// Defaults lists the cases that run unless other shapes are asked for.
func (k *Kernel) Defaults() (cases []Case) {
	for _, shape := range k.Shapes {
		cases = append(cases, k.On(shape))
	}
	for _, c := range k.Further {
		cases = append(cases, k.With(c))
	}
	return cases
}

// Kernels lists every kernel.
var Kernels = slices.Concat(poolingKernels(), spreadKernels(), conversionKernels(), trainingKernels(), backwardKernels(), seriesKernels())

// Find looks a kernel up by name, in any letter case.
func Find(name string) (*Kernel, error) {
	var names []string
	for _, k := range Kernels {
		if strings.EqualFold(k.Name, name) {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return nil, fmt.Errorf("unknown kernel %q; the kernels are %s", name, strings.Join(names, ", "))
}
