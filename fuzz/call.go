package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/kernels"
)

// call turns a problem into arguments of type F, and collects the outputs.
type call[F generic.Float] struct {
	*problem
	memory    *memory
	toKernels bool // to package kernels or kernels/f64, rather than to generic
	ofF64     any  // the function of kernels/f64, if the call goes there
	outputs   [][]F
	data      []F // x, once placed
	laid      *layout
	moved     []movedOutput[F]
}

// either picks the function of the package under test; that of kernels/f64 comes from the table.
// The assertions also prove that the signatures agree.
func either[F generic.Float, Func any](c *call[F], ofKernels any, ofGeneric Func) Func {
	if c.ofF64 != nil {
		return c.ofF64.(Func)
	} else if c.toKernels {
		return ofKernels.(Func)
	}
	return ofGeneric
}

// eitherType is either for the methods of a type, whose row has a zero value of that type in place of a function of kernels/f64.
func eitherType[F generic.Float, Methods any](c *call[F], ofKernels, ofF64 any, ofGeneric Methods) Methods {
	if c.ofF64 != nil {
		return ofF64.(Methods)
	}
	return either(c, ofKernels, ofGeneric)
}

func (c *call[F]) input(x []float64) []F {
	return place(c.memory, convert[F](laidOut(c, x, nan)), readOnly)
}

// state places a slice that is both read and written.
func (c *call[F]) state(x []float64) []F {
	s := place(c.memory, convert[F](x), written)
	c.outputs = append(c.outputs, s)
	return s
}

// unwritten fills outputs beforehand. No reference expects it.
const unwritten = -1.2345e33

func (c *call[F]) blank(n int) []F {
	s := make([]F, n)
	fill(s, unwritten)
	return place(c.memory, s, written)
}

// moves reports whether an output of n values is one for each position, and the view moves those.
func (c *call[F]) moves(n int) bool {
	return c.view != (view{}) && c.perPosition(n) > 0 && c.layout(true).moved
}

// output places the values that an output starts with.
func (c *call[F]) output(x []float64) []F {
	if !c.moves(len(x)) {
		return place(c.memory, convert[F](x), written)
	}
	s := place(c.memory, convert[F](laidOut(c, x, unwritten)), written)
	c.moved = append(c.moved, movedOutput[F]{s, c.perPosition(len(x))})
	return s
}

// dst is an output of n values: nil, x itself where that is allowed, or a slice of its own.
func (c *call[F]) dst(n int) []F {
	switch {
	case c.inPlace && n == len(c.x) && c.view.stored == floats && c.source() == inSequence && c.stride() == c.dim:
		c.data = c.output(c.x)
		return c.data
	case c.nilDst && !c.moves(n):
		return nil
	}
	return c.output(filled(n, unwritten))
}

func (c *call[F]) pooled() []F {
	n := c.count * max(c.heads, 1) * c.dim
	if c.view.grouping != unsplit && !c.nilDst { // such a batch cannot be pooled in place
		return c.blank(n)
	} else if c.nilDst && c.view != (view{}) {
		return nil
	}
	return c.dst(n)
}

func (c *call[F]) mapped() []F { return c.dst(len(c.x)) }

// second is an optional output of n values.
func (c *call[F]) second(n int) []F {
	if c.skipSecond {
		return nil
	}
	c.outputs = append(c.outputs, c.output(filled(n, unwritten)))
	return c.outputs[len(c.outputs)-1]
}

// values is x. Ask for dst first, which may be the same slice.
func (c *call[F]) values() []F {
	if c.data == nil {
		c.data = c.input(c.x)
	}
	return c.data
}

// returned records a kernel's result as the first output.
func (c *call[F]) returned(dst []F) { c.outputs = slices.Insert(c.outputs, 0, dst) }

// results are the outputs of a call, widened exactly.
type results [][]float64

func invoke[F generic.Float](run func(*call[F]), c *call[F]) (out results, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	run(c)
	for _, output := range c.outputs {
		out = append(out, convert[float64](c.dense(output)))
	}
	return out, c.memory.verify()
}

// call runs the function of package kernels or kernels/f64.
func (k *kernel) call(p *problem, m *memory) (results, error) {
	if k.precision == draw.Float64 {
		return invoke(k.run64, &call[float64]{problem: p, memory: m, toKernels: true, ofF64: k.ofF64})
	}
	return invoke(k.run32, &call[float32]{problem: p, memory: m, toKernels: true})
}

// settings guards the path and the thread limit, which belong to the whole process.
var settings sync.Mutex

// on makes the call on a path. Given several threads, it uses them however small the call.
func (k *kernel) on(path string, threads int, p *problem, m *memory) (results, error) {
	settings.Lock()
	defer settings.Unlock()
	previous, least := kernels.Path(), parallel.LeastWork
	defer kernels.SetThreads(kernels.SetThreads(threads))
	parallel.LeastWork = 1
	err := kernels.SetPath(path)
	out, failure := k.call(p, m)
	parallel.LeastWork = least
	return out, errors.Join(err, failure, kernels.SetPath(previous))
}

// sameBits compares two results, NaN payloads aside.
func sameBits(got, want results) error {
	for o := range want {
		for i := range want[o] {
			if !sameFloat(got[o][i], want[o][i]) {
				return fmt.Errorf("output %d[%d] is %v against %v", o, i, got[o][i], want[o][i])
			}
		}
	}
	return nil
}
