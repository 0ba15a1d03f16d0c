package skeleton

import (
	"reflect"
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A Window is a moving statistic, told by its partial. Write makes it a loop that takes loop.Windows.
// The functions see one register of lanes.
type Window struct {
	Partial reflect.Type // the struct of package moving that holds the partial in memory
	Fields  []string     // those of its fields that change from step to step
	Kept    int          // how many of them Result needs of a tail: the first, or the first two
	// Origin, unless empty, is the field of a middle from which the steps around it are measured.
	// Without a middle the origin is the first step of the block, which all its windows have.
	Origin string
	// IsMean makes a window of equal steps give their value exactly. The Partial must have a field Level.
	IsMean bool
	// IsWeighted says that the functions use the Weight of a step.
	IsWeighted bool

	Empty   func(origin simd.Vec) WindowPartial
	Prepend func(p WindowPartial, older WindowStep) WindowPartial
	Append  func(p WindowPartial, newer WindowStep) WindowPartial // nil if the order does not matter
	// Watch, unless nil, takes note of what could overflow or underflow. It sees each step of float64 that has an output.
	Watch func(w Watch, s WindowStep)
	// Factors works out what Result needs of the number of steps in a window. It may be nil.
	Factors func(count simd.Vec) []simd.Vec
	Result  func(tail, head WindowPartial, newest WindowStep, factors []simd.Vec) simd.Vec
}

// A WindowPartial has a register for each of a Window's Fields, in their order.
type WindowPartial = Doubles

// A WindowStep is what a Window's functions know of a step.
type WindowStep struct {
	X, Weight, Origin simd.Vec
	Place             simd.Vec // in a head: ½ for its first step, 1½ for the next, and so on
}

// withLevel is a mean whose partial also has the value of its steps if they all equal the origin, and otherwise 0.
func (w Window) withLevel() Window {
	if !w.IsMean {
		return w
	}
	level := func(add func(WindowPartial, WindowStep) WindowPartial) func(WindowPartial, WindowStep) WindowPartial {
		return func(p WindowPartial, s WindowStep) WindowPartial {
			return append(WindowPartial{s.X.Eq(s.Origin).Keep(p[0])}, add(p[1:], s)...)
		}
	}
	return Window{
		Partial: w.Partial, Fields: append([]string{"Level"}, w.Fields...), Kept: 1 + w.Kept, Origin: "Level",
		Empty:   func(origin simd.Vec) WindowPartial { return append(WindowPartial{origin}, w.Empty(origin)...) },
		Prepend: level(w.Prepend), Append: level(w.Append), Watch: w.Watch, Factors: w.Factors,
		Result: func(tail, head WindowPartial, newest WindowStep, factors []simd.Vec) simd.Vec {
			level := head[0].And(tail[0])
			return level.Eq(level.Const(0)).Select(w.Result(tail[1:], head[1:], newest, factors), level)
		},
	}
}

// Write writes the loop.
func (w Window) Write(b *simd.Builder) {
	if w.Append == nil {
		w.Append = w.Prepend
	}
	if w.Factors == nil {
		w.Factors = func(simd.Vec) []simd.Vec { return nil }
	}
	watch := StartWatch(b)
	if w.Watch != nil {
		defer watch.End()
	}
	eachWindowLanes(b, w.IsWeighted, func(lanes windowLanes) {
		walk := windowWalk{Window: w, windowLanes: lanes, watch: watch}
		walk.IsMean = w.IsMean && lanes.f.Is64 // rounding to float32 makes the mean of equal steps exact
		b.IfElse(b.Arg("Totals").IsZero(), walk.blocks, walk.levelled().total)
	})
}

// windowWalk is the walk of a Window through the steps of some lanes.
type windowWalk struct {
	Window
	windowLanes
	origins Doubles
	watch   Watch
}

func (w windowWalk) levelled() windowWalk {
	w.Window = w.withLevel()
	return w
}

// field points to the lanes of register i in a field of the partials.
func (w windowWalk) field(name string, i int) simd.Ptr {
	f, _ := w.Partial.FieldByName(name)
	group, lane := w.lane(i)/loop.WindowLanes, w.lane(i)%loop.WindowLanes
	return w.b.Pointer("Partials").Add(w.channel.Times(loop.PartialFields)).At((group*loop.PartialFields+int(f.Offset)/8)*loop.WindowLanes + lane)
}

// empty makes the variables of a partial of no steps, for each register.
func (w windowWalk) empty() (partials []WindowPartial) {
	for _, origin := range w.origins {
		partials = append(partials, w.Empty(origin).Vars())
	}
	return partials
}

// total writes the partial of a block. Fields that the statistic does not use are 0.
func (w windowWalk) total() {
	w.origins = w.values(w.cursor(w.b.Arg("Block").Plus(-1)))
	partials := w.empty()
	w.backward(w.cursor(w.b.Arg("Block")), w.b.Arg("Block"), func(i, _ int, step WindowStep) {
		step.Origin = w.origins[i]
		partials[i].Set(w.Prepend(partials[i], step))
	}, func(int) {})
	for i := range w.slots {
		for f := range w.Partial.NumField() {
			name, x := w.Partial.Field(f).Name, w.b.F64(0)
			if known := slices.Index(w.Fields, name); known >= 0 {
				x = partials[i][known]
			} else if name == w.Origin {
				x = w.origins[i]
			} else if name == "Count" {
				x = w.b.Field("Count").Splat()
			}
			w.field(name, i).Store(x)
		}
	}
}

// blocks writes the outputs of all the steps, from the last block to the first, so that they may replace the values.
// Blocks whose windows are all full, and a mean's blocks in which no window can be flat, have quicker forms that give the same bits.
func (w windowWalk) blocks() {
	b := w.b
	full, row := w.Factors(b.Field("Window").Splat()), b.Int(0).Var()
	if w.apart {
		w.row(row, full)
		return
	}
	b.DoWhile(func() {
		w.row(row, full)
		row.Set(row.Add(b.Arg("Steps")))
	}, row.Less(b.Arg("AllSteps")))
}

// row writes the outputs of the row that starts at a step, given the factors of a full window.
func (w windowWalk) row(start simd.Int, full []simd.Vec) {
	b, first := w.b, w.b.Arg("LastBlock").Var()
	eachBlock := func(from simd.Int, write func(at windowCursor, steps simd.Int)) {
		b.While(first.Less(from).Not(), func() {
			write(w.cursor(start.Add(first)), b.Arg("Steps").Sub(first).Min(b.Arg("Block")))
			first.Set(first.Sub(b.Arg("Block")))
		})
	}
	eachBlock(b.Arg("Growing"), func(at windowCursor, steps simd.Int) {
		plain := func() { w.block(at, steps, nil, full) }
		if !w.IsMean {
			plain()
			return
		}
		b.IfElse(w.mayBeFlat(at, steps), func() { w.levelled().block(at, steps, nil, full) }, plain)
	})
	if w.apart {
		return
	}
	eachBlock(b.Int(0), func(at windowCursor, steps simd.Int) {
		// The integer becomes the low bits of a float64.
		offset := b.F64(0x1p52).Or(first.Splat(simd.I64)).Sub(b.F64(0x1p52))
		var position Doubles // all groups share it
		for lane := 0; lane < loop.WindowLanes; lane += b.Lanes(simd.F64) {
			position = append(position, b.Field("Position").At(lane).Load().Add(offset))
		}
		w.levelled().block(at, steps, &growth{position, b.Arg("Reach").Add(first).Min(b.Arg("Lead"))}, nil)
	})
}

// growth describes a block of which some windows are not full.
type growth struct {
	position Doubles  // of its first step in the series
	reach    simd.Int // how many steps of its lead can be read
}

// mayBeFlat tests whether a block of float64 may have a window of equal steps. A full one would have a flat middle,
// or else the block's first step and the one half a block before or after it.
func (w windowWalk) mayBeFlat(at windowCursor, steps simd.Int) simd.Test {
	b := w.b
	may := b.Arg("Exact").Var()
	unless := func(holds func(i int) simd.Cond) {
		var found []simd.Cond
		for i, slot := range w.slots {
			found = append(found, slot.F64.And(holds(i)))
		}
		b.If(AnyOf(found).Not(), func() { may.Set(b.Int(0)) })
	}
	b.If(may.AtLeast(1), func() {
		b.IfElse(b.IsNil("Partials").Not(), func() {
			unless(func(i int) simd.Cond { return w.field("Level", i).Load().NotEq(b.F64(0)) })
		}, func() {
			half := b.Arg("Block").Shr(1)
			x, before, after := w.values(at), w.values(w.moved(at, half.Times(-1))), w.values(w.moved(at, half.Min(steps.Plus(-1))))
			unless(func(i int) simd.Cond { return x[i].Eq(before[i]).Or(x[i].Eq(after[i])) })
		})
	})
	return may.AtLeast(1)
}

// block writes the outputs of some steps. It is given their factors unless it is growing.
func (w windowWalk) block(at windowCursor, steps simd.Int, growing *growth, factors []simd.Vec) {
	b := w.b
	w.origins = w.values(at).Vars()
	tails := w.empty()
	b.Rarely(b.IsNil("Partials").Not(), func() { w.startFromMiddles(tails, growing) })
	w.keepTails(at, steps, tails, growing)

	w.watch.During(func(watch Watch) { w.writeOutputs(at, steps, growing, factors, watch) })
}

// writeOutputs walks through a block, and joins each head to the tail that was kept for it.
func (w windowWalk) writeOutputs(at windowCursor, steps simd.Int, growing *growth, factors []simd.Vec, watch Watch) {
	b := w.b
	heads, place, kept := w.empty(), b.F64(0.5).Var(), b.Cursor("Tails")
	w.forward(at, steps, func(i, k int, step WindowStep) simd.Vec {
		step.Origin, step.Place = w.origins[i], place
		if k > 0 {
			step.Place = place.Add(b.F64(float64(k)))
		}
		if w.Watch != nil && w.f.Is64 {
			w.Watch(watch, step)
		}
		heads[i].Set(w.Append(heads[i], step))
		var tail WindowPartial
		for f := range w.Kept {
			tail = append(tail, w.keptField(kept, k, f, i).Load())
		}
		if growing != nil && i < len(growing.position) {
			factors = w.Factors(growing.position[i].Add(place.Add(b.F64(0.5))).Min(b.Field("Window").Splat()))
		}
		return w.Result(tail, heads[i], step, factors)
	}, func(n int) {
		place.Set(place.Add(b.F64(float64(n))))
		kept.Step(n * w.keptSize())
	})
}

// keptSize is how many float64s are kept of the tails at one step.
func (w windowWalk) keptSize() int { return w.Kept * w.lane(len(w.slots)) }

// keptField points to register i of field f of the tail k steps on.
func (w windowWalk) keptField(kept simd.Ptr, k, f, i int) simd.Ptr {
	return kept.At(k*w.keptSize() + w.lane(f*len(w.slots)+i))
}

// keepTails walks back through the lead, and keeps the tail of each of the block's windows.
// It leaves out the steps that lie before the series.
func (w windowWalk) keepTails(at windowCursor, steps simd.Int, tails []WindowPartial, growing *growth) {
	b, lead := w.b, w.b.Arg("Lead")
	kept := b.Pointer("Tails").Add(lead.Times(w.keptSize())).Var()
	keep := func(i, k int) {
		for f := range w.Kept {
			w.keptField(kept, k, f, i).Store(tails[i][f])
		}
	}
	keepAll := func() {
		for i := range tails {
			keep(i, 0)
		}
		kept.Step(-w.keptSize())
	}
	keepAll()
	var earlier Doubles // how many steps the series has before the tail
	if growing != nil {
		lead, earlier = growing.reach, growing.position.Sub(Doubles{b.Field("Gap").Splat()}).Vars()
	}
	w.backward(w.lead(at), lead, func(i, k int, step WindowStep) {
		step.Origin = w.origins[i]
		longer := w.Prepend(tails[i], step)
		if growing != nil {
			longer = longer.Zip(tails[i], earlier.at(i).Greater(b.F64(0)).Select)
		}
		tails[i].Set(longer)
		keep(i, -k)
	}, func(n int) {
		kept.Step(-n * w.keptSize())
		earlier.Set(earlier.Apply(func(x simd.Vec) simd.Vec { return x.Sub(b.F64(float64(n))) }))
	})
	if growing != nil { // the windows that reach before the series all have the longest tail
		rest := b.Arg("Lead").Sub(lead).Min(steps)
		kept.Set(b.Pointer("Tails").Add(rest.Plus(-1).Times(w.keptSize())))
		b.Repeat(rest, keepAll)
	}
}

// startFromMiddles sets the tails and the origins to those of the middles. The first block of a series has none.
func (w windowWalk) startFromMiddles(tails []WindowPartial, growing *growth) {
	for i := range w.slots {
		set := func(variable simd.Vec, name string) {
			middle := w.field(name, i).Load()
			if growing != nil {
				middle = growing.position.at(i).Greater(w.b.F64(0)).Select(middle, variable)
			}
			variable.Set(middle)
		}
		for f, name := range w.Fields {
			set(tails[i][f], name)
		}
		if w.Origin != "" {
			set(w.origins[i], w.Origin)
		}
	}
}
