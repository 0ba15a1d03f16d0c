package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// Float is the precision of a case.
type Float = generic.Float

// Binder allocates what a contender needs and returns the call to be timed, or nil if it cannot do this case.
// The first call must leave the result in Out.
type Binder[F Float] = func(*Data[F]) func()

// Kernel is one row of the benchmark.
type Kernel struct {
	Name    string
	Shapes  []Shape  // the shapes that run unless others are asked for
	Further []string // shapes with settings, which run beside them
	Traffic Traffic
	Call    Binder[float32] // through package kernels
	Plain   Binder[float32] // the loop that a user would write

	call64, plain64 Binder[float64] // the same for package kernels/f64; nil if it lacks the kernel
	reference       func(*wide)
	traits          trait
}

// wide is the data of a reference.
type wide = Data[float64]

// Traffic counts the arrays of the input's size that a kernel has to move.
type Traffic struct{ Read, Written, Updated int }

// Bytes is the kernel's traffic for one element of the case.
func (c Case) Bytes() int {
	t, size := c.Kernel.Traffic, max(4, c.Type.Size())
	return size*(t.Read+t.Written+2*t.Updated) - (size-c.Type.Size())*min(1, t.Read)
}

type trait uint

const (
	pooled        trait = 1 << iota // writes Count×Dim values, for each head if it has any
	scoring                         // writes Count×Len values
	measuring                       // writes one number
	searching                       // reads its input thousands of times, and writes one number
	narrowing                       // writes a smaller type than it reads
	quantising                      // writes int8, in blocks
	takesSlices                     // and not a Batch
	takesOneItem                    // so a case with more is that many calls
	takesValues                     // takes Values, in any stored type
	powered                         // takes an exponent
	tempered                        // takes a temperature
	timed                           // takes the time of each step
	windowed                        // takes a window
	weighted                        // takes a weight or a score for each position
	withVariances                   // takes a variance for each value
	withTable                       // takes a table and ids of its own
	withLayer                       // takes Attention's hidden layer
	withQueries                     // takes a query for each head
	withDy                          // is a backward function
	byRows                          // the plain loop reads vectors through Item.Row alone
	needsChannels                   // Dim must be 2 or more
)

func (k *Kernel) is(t trait) bool { return k.traits&t != 0 }

// Searches reports whether the kernel is an optimiser, whose result depends on where it stops.
func (k *Kernel) Searches() bool { return k.is(searching) }

// IsOneCall reports whether the kernel takes the whole case in one call.
func (c Case) IsOneCall() bool { return c.Count == 1 || !c.Kernel.is(takesOneItem) }

func (c Case) outputs() int {
	switch k := c.Kernel; {
	case k.is(pooled):
		return c.Count * max(1, c.Heads) * c.Dim
	case k.is(searching | measuring):
		return 1
	case k.is(scoring):
		return c.Count * c.Len
	}
	return c.Elements()
}

// On is the kernel's case of that shape, with p = 2.5, a temperature of 1, a window of 20 and one head.
func (k *Kernel) On(s Shape) Case {
	return Case{Kernel: k, Shape: s, P: 2.5, Temperature: 1, Window: 20, Heads: 1}.Canonical()
}

// Defaults lists the cases that run unless other shapes are asked for.
func (k *Kernel) Defaults() (cases []Case) {
	for _, shape := range k.Shapes {
		cases = append(cases, k.On(shape))
	}
	for _, text := range k.Further {
		cases = append(cases, k.parse(text))
	}
	return cases
}

// Kernels lists every kernel.
var Kernels = slices.Concat(
	inBothPrecisions(poolingKernels[float32](), poolingKernels[float64]()),
	inBothPrecisions(spreadKernels[float32](), spreadKernels[float64]()),
	embeddingKernels(), accumulatorKernels(), conversionKernels(),
	inBothPrecisions(updateKernels[float32](), updateKernels[float64]()),
	trainingKernels(), backwardKernels(),
	inBothPrecisions(seriesKernels[float32](), seriesKernels[float64]()),
	inBothPrecisions(windowKernels[float32](), windowKernels[float64]()))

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

// newKernel makes a kernel of one precision.
func newKernel[F Float](name string, traits trait, traffic Traffic, plain, call Binder[F], shapes ...Shape) *Kernel {
	k := &Kernel{Name: name, Shapes: shapes, Traffic: traffic, traits: traits}
	*either[*Binder[F]](&k.Call, &k.call64) = call
	*either[*Binder[F]](&k.Plain, &k.plain64) = plain
	return k
}

// inBothPrecisions joins the two instances of one list. The reference is the float64 call, on the path generic.
func inBothPrecisions(singles, doubles []*Kernel) []*Kernel {
	for i, k := range singles {
		k.call64, k.plain64 = doubles[i].call64, doubles[i].plain64
		k.reference = func(d *wide) {
			defer setPath(kernels.Path())
			setPath("generic")
			k.call64(d)()
		}
	}
	return singles
}

// either takes a thing in float32 and in float64, and returns the one that is a T.
func either[T any](single, double any) T {
	if thing, ok := single.(T); ok {
		return thing
	}
	return double.(T)
}

func setPath(path string) {
	if err := kernels.SetPath(path); err != nil {
		panic(err)
	}
}
