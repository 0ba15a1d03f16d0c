package skeleton

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// windowLanes are the lanes of a loop.Windows that one walk takes. They know how to read the steps and write the outputs.
type windowLanes struct {
	b        *simd.Builder
	f        Float
	weighted bool
	slots    []DoubleSlot // one for each register
	channel  simd.Int     // of the first lane
	apart    bool         // each lane's steps follow each other in memory, and squares of them are transposed on the way
	starts   []simd.Int   // of lanes that are apart
}

// eachWindowLanes writes walk for each type and layout.
func eachWindowLanes(b *simd.Builder, weighted bool, walk func(windowLanes)) {
	side := b.Lanes(simd.F64)
	EitherFloat(b, func(f Float) {
		b.EitherWay("Apart", func(apart bool) {
			l := windowLanes{b: b, f: f, weighted: weighted, apart: apart, channel: b.Int(0).Var()}
			left := b.Arg("Channels").Var()
			next := func() {
				walk(l)
				l.channel.Step(l.lane(len(l.slots)))
				left.Step(-l.lane(len(l.slots)))
			}
			if apart {
				l.slots = make([]DoubleSlot, loop.WindowLanes/side)
				for lane := range loop.WindowLanes {
					l.starts = append(l.starts, b.Field("Starts").At(lane).LoadInt())
				}
				walk(l)
				return
			}
			// Each addition waits for the one before, so a walk takes two registers where it can.
			l.slots = make([]DoubleSlot, max(2, loop.WindowLanes/side))
			b.While(left.AtLeast(l.lane(len(l.slots))), next)
			b.While(left.AtLeast(1), func() {
				l.slots = nil
				for lane := 0; lane < loop.WindowLanes; lane += side {
					l.slots = append(l.slots, DoubleSlotOf(b, left, lane))
				}
				next()
			})
		})
	})
}

// lane is the first of register i.
func (l windowLanes) lane(i int) int { return i * l.b.Lanes(simd.F64) }

// A windowCursor points to a step of the first lane.
type windowCursor struct{ value, weight, output simd.Ptr }

func (l windowLanes) cursor(step simd.Int) windowCursor {
	series := func(name string) simd.Ptr { return l.b.Pointer(name).As(l.f.Kind()).Add(l.channel) }
	at := windowCursor{series("Values"), l.b.Pointer("Weights").As(simd.F64), series("Outputs")}
	if l.apart {
		at.weight = series("Weights")
	}
	return l.moved(at, step)
}

func (l windowLanes) moved(at windowCursor, steps simd.Int) windowCursor {
	if l.apart {
		return windowCursor{at.value.Add(steps), at.weight.Add(steps), at.output.Add(steps)}
	}
	elements := l.b.Arg("Stride").Mul(steps)
	return windowCursor{at.value.Add(elements), at.weight.Add(steps.Times(loop.WindowLanes)), at.output.Add(elements)}
}

// lead is the cursor at the end of a block's lead, given that at its start. Weights that were copied have no gap.
func (l windowLanes) lead(block windowCursor) windowCursor {
	at := l.moved(block, l.b.Arg("Skip").Times(-1))
	if !l.apart {
		at.weight = block.weight
	}
	return at
}

// load reads register i at a step, and at as many more as a square has if the lanes are apart.
func (l windowLanes) load(p simd.Ptr, i int) []simd.Vec {
	if !l.apart {
		return []simd.Vec{l.slots[i].Load(l.f, p.At(l.lane(i)))}
	}
	var rows []simd.Vec
	for _, start := range l.starts[l.lane(i):l.lane(i+1)] {
		rows = append(rows, DoubleSlot{}.Load(l.f, p.Indexed(start)))
	}
	return simd.Transpose(rows)
}

// store is the reverse of load.
func (l windowLanes) store(p simd.Ptr, i int, steps []simd.Vec) {
	if !l.apart {
		l.slots[i].Store(l.f, p.At(l.lane(i)), steps[0])
		return
	}
	for lane, row := range simd.Transpose(steps) {
		DoubleSlot{}.Store(l.f, p.Indexed(l.starts[l.lane(i)+lane]), row)
	}
}

// values are those of one step. No later one is read.
func (l windowLanes) values(at windowCursor) (x Doubles) {
	for i := range l.slots {
		x = append(x, l.load(at.value.At(1-l.atOnce()), i)[l.atOnce()-1])
	}
	return x
}

// steps is load for both the values and the weights.
func (l windowLanes) steps(at windowCursor, i int) (steps []WindowStep) {
	weights := []simd.Vec{at.weight.At(l.lane(i) % loop.WindowLanes).Load()}
	if l.apart {
		weights = l.load(at.weight, i)
	}
	for k, x := range l.load(at.value, i) {
		steps = append(steps, WindowStep{X: x, Weight: weights[k]})
	}
	return steps
}

// forward writes the outputs of n steps from a cursor on. It takes a few steps at a time: output is called
// for register i at the k-th of them, and then next is told how many they were.
func (l windowLanes) forward(at windowCursor, n simd.Int, output func(i, k int, step WindowStep) simd.Vec, next func(steps int)) {
	l.walk(at, n, 1, next, func(at windowCursor, i int) {
		var outputs []simd.Vec
		for k, step := range l.steps(at, i) {
			outputs = append(outputs, output(i, k, step))
		}
		l.store(at.output, i, outputs)
	})
}

// backward is like forward for the n steps before a cursor, the last first, and has no outputs.
func (l windowLanes) backward(at windowCursor, n simd.Int, visit func(i, k int, step WindowStep), next func(steps int)) {
	l.walk(l.moved(at, l.b.Int(-l.atOnce())), n, -1, next, func(at windowCursor, i int) {
		steps := l.steps(at, i)
		slices.Reverse(steps)
		for k, step := range steps {
			visit(i, k, step)
		}
	})
}

// atOnce is how many steps a walk takes at a time. It rounds its length up to them.
func (l windowLanes) atOnce() int {
	if l.apart {
		return l.b.Lanes(simd.F64)
	}
	return 1
}

func (l windowLanes) walk(from windowCursor, n simd.Int, direction int, next func(steps int), visit func(at windowCursor, i int)) {
	at, left := windowCursor{from.value.Var(), from.weight.Var(), from.output.Var()}, n.Var()
	size := 4
	if l.f.Is64 {
		size = 8
	}
	// The distance is in bytes, since some CPUs take longer to add an index that is scaled.
	bytes, weights := l.b.Int(direction*l.atOnce()*size), direction*l.atOnce()
	if !l.apart {
		bytes, weights = l.b.Arg("Stride").Times(direction*size), direction*loop.WindowLanes
	}
	fetchAhead := l.fetcher(at, direction > 0)
	l.b.While(left.AtLeast(1), func() {
		fetchAhead()
		for i := range l.slots {
			visit(at, i)
		}
		next(l.atOnce())
		at.value.As(simd.U8).Advance(bytes)
		at.output.As(simd.U8).Advance(bytes)
		at.weight.Step(weights)
		left.Step(-l.atOnce())
	})
}

// fetcher returns the function that asks for the memory ahead of a cursor. It leaves out the last few channels, which share their lines with others.
func (l windowLanes) fetcher(at windowCursor, withOutputs bool) func() {
	if !l.slots[0].F64.Whole() {
		return func() {}
	}
	ahead, series := l.b.Arg("Ahead"), []simd.Ptr{at.value}
	if withOutputs {
		series = append(series, at.output)
	}
	if l.apart && l.weighted {
		series = append(series, at.weight)
	}
	return func() {
		l.b.Rarely(ahead.IsZero().Not(), func() {
			for _, p := range series {
				p = p.Add(ahead)
				for _, start := range l.starts {
					p.Indexed(start).PrefetchFar()
				}
				for lane := 0; !l.apart && lane < l.lane(len(l.slots)); lane += loop.WindowLanes {
					p.At(lane).PrefetchFar()
				}
			}
		})
	}
}
