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

	Empty   func(origin simd.Vec) WindowPartial
	Prepend func(p WindowPartial, older WindowStep) WindowPartial
	Append  func(p WindowPartial, newer WindowStep) WindowPartial // nil if the order does not matter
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
		Prepend: level(w.Prepend), Append: level(w.Append), Factors: w.Factors,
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
	eachGroup := func(w Window, partials string, body func(windowWalk)) {
		walk := windowWalk{Window: w, b: b, values: b.Cursor("Values"), partials: b.Cursor(partials), stride: b.Arg("Groups").Times(loop.WindowLanes)}
		left := b.Arg("Groups").Var()
		// Each addition waits for the one before, so a walk takes two registers where it can.
		for walk.groups = max(1, 2*b.Lanes(simd.F64)/loop.WindowLanes); walk.groups > 0; walk.groups-- {
			b.While(left.AtLeast(walk.groups), func() {
				walk.weights = b.Pointer("Weights")
				body(walk)
				walk.values.Step(walk.groups * loop.WindowLanes)
				walk.partials.Step(walk.groups * groupPartials)
				left.Step(-walk.groups)
			})
		}
	}
	b.IfElse(b.IsNil("Totals"),
		func() { eachGroup(w, "Middles", windowWalk.blocks) },
		func() { eachGroup(w.withLevel(), "Totals", windowWalk.total) })
}

// windowWalk is the walk of a Window through one group, or two.
type windowWalk struct {
	Window
	b               *simd.Builder
	groups          int
	values, weights simd.Ptr // at the step before the lead of the block in hand
	stride          simd.Int // from step to step of the values
	partials        simd.Ptr // the groups' middles or totals
	origins         Doubles
}

// groupPartials is the size of a loop.WindowPartials.
const groupPartials = loop.PartialFields * loop.WindowLanes

// registers visits the first lane of each register of the walk.
func (w windowWalk) registers(visit func(i, lane int)) {
	for i := range w.groups * loop.WindowLanes / w.b.Lanes(simd.F64) {
		visit(i, i*w.b.Lanes(simd.F64))
	}
}

func (w windowWalk) load(p simd.Ptr) (x Doubles) {
	w.registers(func(_, lane int) { x = append(x, p.At(lane).Load()) })
	return x
}

// positions are those of the first step, which all groups share.
func (w windowWalk) positions() Doubles {
	w.groups = 1
	return w.load(w.b.Field("Position"))
}

// field points to a lane of a field of the partials.
func (w windowWalk) field(name string, lane int) simd.Ptr {
	f, _ := w.Partial.FieldByName(name)
	return w.partials.At(lane/loop.WindowLanes*groupPartials + int(f.Offset)/8*loop.WindowLanes + lane%loop.WindowLanes)
}

// empty makes the variables of a partial of no steps, for each register.
func (w windowWalk) empty() (partials []WindowPartial) {
	for _, origin := range w.origins {
		partials = append(partials, w.Empty(origin).Vars())
	}
	return partials
}

// A windowCursor points to a step's value and weight, and to the two fields of a tail that are kept there.
// The first takes the place of the value, which is not needed again.
type windowCursor struct{ value, weight, second simd.Ptr }

func (w windowWalk) cursor(step simd.Int) windowCursor {
	group := step.Times(loop.WindowLanes)
	return windowCursor{w.values.Add(step.Mul(w.stride)).Var(), w.weights.Add(group).Var(), w.b.Pointer("Tails").Add(group.Times(w.groups)).Var()}
}

// steps runs body n times, and moves the cursors on after each, forward if direction is 1 and backward if it is −1.
func (w windowWalk) steps(n simd.Int, direction int, body func(), cursors ...windowCursor) {
	bytes := w.stride.Times(8 * direction) // some CPUs take longer to add an index that is scaled
	w.b.Repeat(n, func() {
		body()
		for _, at := range cursors {
			at.value.As(simd.U8).Advance(bytes)
			at.weight.Step(direction * loop.WindowLanes)
			at.second.Step(direction * w.groups * loop.WindowLanes)
		}
	})
}

func (w windowWalk) step(at windowCursor, i, lane int) WindowStep {
	return WindowStep{X: at.value.At(lane).Load(), Weight: at.weight.At(lane % loop.WindowLanes).Load(), Origin: w.origins[i]}
}

func (w windowWalk) keptFields(at windowCursor) []simd.Ptr {
	return []simd.Ptr{at.value, at.second}[:w.Kept]
}

// total writes the partial of a block. Fields that the statistic does not use are 0.
func (w windowWalk) total() {
	w.origins = w.load(w.values)
	partials, at := w.empty(), w.cursor(w.b.Arg("Block").Plus(-1))
	w.steps(w.b.Arg("Block"), -1, func() {
		w.registers(func(i, lane int) { partials[i].Set(w.Prepend(partials[i], w.step(at, i, lane))) })
	}, at)
	w.registers(func(i, lane int) {
		for f := range w.Partial.NumField() {
			name, x := w.Partial.Field(f).Name, w.b.F64(0)
			if known := slices.Index(w.Fields, name); known >= 0 {
				x = partials[i][known]
			} else if name == w.Origin {
				x = w.origins[i]
			} else if name == "Count" {
				x = w.b.Field("Count").Splat()
			}
			w.field(name, lane).Store(x)
		}
	})
}

// blocks writes the outputs of all the steps. Blocks whose windows are all full, and a mean's blocks in which
// no window can be flat, have quicker forms that give the same bits.
func (w windowWalk) blocks() {
	b := w.b
	w.values, w.weights = w.values.Var(), w.weights.Var()
	left := b.Arg("Steps").Var()
	next := func(position Doubles, factors []simd.Vec) {
		steps, levelled := left.Min(b.Arg("Block")), w
		if levelled.Window = w.withLevel(); w.IsMean {
			b.IfElse(w.mayBeFlat(position != nil), func() { levelled.block(steps, position, factors) }, func() { w.block(steps, position, factors) })
		} else {
			w.block(steps, position, factors)
		}
		w.values.Advance(steps.Mul(w.stride))
		w.weights.Advance(steps.Times(loop.WindowLanes))
		left.Set(left.Sub(steps))
	}
	b.If(b.Arg("Growing").AtLeast(1), func() { next(w.positions(), nil) })
	full := w.Factors(b.Field("Window").Splat())
	b.While(left.AtLeast(1), func() { next(nil, full) })
}

// mayBeFlat tests whether a block of float64 may have a window of equal steps. A full one would have a flat middle,
// or else the block's first step and the one half a block before or after it.
func (w windowWalk) mayBeFlat(growing bool) simd.Test {
	b := w.b
	may := b.Arg("Float64").Var()
	if growing {
		return may.AtLeast(1)
	}
	unless := func(holds func(lane int) simd.Cond) {
		found := holds(0)
		for lane := b.Lanes(simd.F64); lane < w.groups*loop.WindowLanes; lane += b.Lanes(simd.F64) {
			found = found.Or(holds(lane))
		}
		b.If(found.Any().Not(), func() { may.Set(b.Int(0)) })
	}
	b.If(may.AtLeast(1), func() {
		b.IfElse(b.IsNil("Middles"), func() {
			first, half := w.cursor(b.Arg("Lead").Plus(1)).value, b.Arg("Block").Shr(1).Mul(w.stride)
			before, after := first.Add(half.Times(-1)), first.Add(half)
			unless(func(lane int) simd.Cond {
				x := first.At(lane).Load()
				return x.Eq(before.At(lane).Load()).Or(x.Eq(after.At(lane).Load()))
			})
		}, func() {
			unless(func(lane int) simd.Cond { return w.field("Level", lane).Load().NotEq(b.F64(0)) })
		})
	})
	return may.AtLeast(1)
}

// block writes the outputs of some steps. It is given the position of the first if some windows are not full, and otherwise their factors.
func (w windowWalk) block(steps simd.Int, position Doubles, factors []simd.Vec) {
	b := w.b
	newest := w.cursor(b.Arg("Lead").Plus(1))
	w.origins = w.load(newest.value).Vars()
	tails := w.empty()
	b.Rarely(b.IsNil("Middles").Not(), func() { w.startFromMiddles(tails, position) })
	if position == nil {
		w.keepTails(tails, nil)
	} else {
		b.IfElse(b.Arg("Fresh").IsZero(), func() { w.keepTails(tails, position) }, func() {
			at := w.cursor(b.Int(0))
			w.steps(steps, 1, func() { w.registers(func(i, lane int) { w.keep(at, tails[i], lane) }) }, at)
		})
	}

	heads, place, output := w.empty(), b.F64(0.5).Var(), w.cursor(b.Int(0))
	w.steps(steps, 1, func() {
		w.registers(func(i, lane int) {
			step := w.step(newest, i, lane)
			step.Place = place
			heads[i].Set(w.Append(heads[i], step))
			var tail WindowPartial
			for _, field := range w.keptFields(output) {
				tail = append(tail, field.At(lane).Load())
			}
			if i < len(position) {
				factors = w.Factors(position[i].Add(place.Add(b.F64(0.5))).Min(b.Field("Window").Splat()))
			}
			output.value.At(lane).Store(w.Result(tail, heads[i], step, factors))
		})
		place.Set(place.Add(b.F64(1)))
	}, newest, output)
}

// keepTails walks back through the lead, and keeps each tail where the output of its window will go.
// Given the position of the block, it leaves out the steps that lie before the series.
func (w windowWalk) keepTails(tails []WindowPartial, position Doubles) {
	b, at := w.b, w.cursor(w.b.Arg("Lead"))
	var earlier Doubles // how many steps the series has before the tail
	if position != nil {
		earlier = position.Sub(Doubles{b.Field("Gap").Splat()}).Vars()
	}
	w.steps(b.Arg("Lead"), -1, func() {
		w.registers(func(i, lane int) {
			step := w.step(at, i, lane)
			w.keep(at, tails[i], lane)
			longer := w.Prepend(tails[i], step)
			if position != nil {
				longer = longer.Zip(tails[i], earlier.at(i).Greater(b.F64(0)).Select)
			}
			tails[i].Set(longer)
		})
		for _, n := range earlier {
			n.Set(n.Sub(b.F64(1)))
		}
	}, at)
	w.registers(func(i, lane int) { w.keep(at, tails[i], lane) })
}

func (w windowWalk) keep(at windowCursor, tail WindowPartial, lane int) {
	for f, field := range w.keptFields(at) {
		field.At(lane).Store(tail[f])
	}
}

// startFromMiddles sets the tails and the origins to those of the middles. The first block of a series has none.
func (w windowWalk) startFromMiddles(tails []WindowPartial, position Doubles) {
	w.registers(func(i, lane int) {
		set := func(variable simd.Vec, name string) {
			middle := w.field(name, lane).Load()
			if position != nil {
				middle = position.at(i).Greater(w.b.F64(0)).Select(middle, variable)
			}
			variable.Set(middle)
		}
		for f, name := range w.Fields {
			set(tails[i][f], name)
		}
		if w.Origin != "" {
			set(w.origins[i], w.Origin)
		}
	})
}
