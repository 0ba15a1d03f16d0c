package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// rowsPerStep rows are combined with each other before they join the running entry, so that few operations wait for that.
const rowsPerStep = 4

// A walk64 writes the two forms of a Fold64, for one kind of weights.
type walk64 struct {
	Fold64
	b       *simd.Builder
	weights Weights64
	number  func(name string) simd.Vec
}

// A block64 is where one item's block starts in each kind of memory.
type block64 struct {
	rows            simd.Int
	x, weights, out simd.Ptr
	output          simd.Int // its first, in the planes
	ofItem          func(name string) simd.Vec
}

func (w walk64) eachBlock(form func(block64)) {
	b := w.b
	blocks, count := b.Pointer("Blocks").As(simd.U8).Var(), b.Len("Blocks")
	item, output, packed := b.Int(0).Var(), b.Int(0).Var(), b.Int(0).Var()
	b.DoWhile(func() {
		first := simd.FieldOf[loop.Block64](blocks, "First").LoadInt()
		start := func(name string) simd.Ptr {
			row := first.Var()
			b.If(b.Arg(name+".Packed").IsZero().Not(), func() { row.Set(packed) })
			return b.Pointer(name + ".At").Add(row.Mul(b.Arg(name + ".Stride")))
		}
		k := block64{rows: simd.FieldOf[loop.Block64](blocks, "Rows").LoadInt(), x: start("X"), output: output}
		k.weights, k.out = k.x, k.x // never used, unless they are set here
		if w.weights != NoWeights {
			k.weights = start("Weights")
		}
		if w.Stores {
			k.out = start("Out")
		}
		k.ofItem = simd.Hoist(b, func(name string) simd.Vec { return b.Field("Given." + name).Add(item).Splat() })
		form(k)
		blocks.Set(simd.Next[loop.Block64](blocks))
		packed.Set(packed.Add(k.rows))
		output.Set(output.Add(b.Arg("Width")))
		item.Step(1)
	}, item.Less(count))
}

// along folds a block of one channel.
func (w walk64) along(k block64) {
	b := w.b
	peers := simd.Hoist(b, func(name string) simd.Vec { return b.Field("Given." + name).Add(k.output).Splat() })
	stride := b.Int(loop.Lanes64)
	c := column64{walk64: w, block: k, x: k.x.Var(), weight: k.weights.Var(), out: k.out.Var(), xStride: stride, weightStride: stride, outStride: stride}
	for lane := 0; lane < loop.Lanes64; lane += b.Lanes(simd.F64) {
		c.addRegister(Slot{Offset: lane}, peers)
	}
	c.down(k.rows.Shr(3))
	rest := k.rows.And(b.Int(loop.Lanes64 - 1))
	b.If(rest.AtLeast(1), func() {
		for _, r := range c.registers {
			r.Part = b.Part(simd.F64, rest, r.Offset)
			for p, term := range c.terms(r, 0) {
				r.entries[p].Set(r.Part.Select(term.onto(r.entries[p], w.Planes[p]), r.entries[p]))
			}
		}
	})
	results := make([]simd.Vec, len(w.Planes))
	for p, plane := range w.Planes {
		var lanes simd.Wide
		for _, r := range c.registers {
			lanes = append(lanes, r.entries[p])
		}
		results[p] = lanes.Reduce(combine(plane))
	}
	w.deliver(results, k.output, simd.Ptr.StoreFirst)
}

// across folds a block of several channels: a cache line of them at a time, and the rest register by register.
func (w walk64) across(k block64) {
	b := w.b
	lanes, channel, left := b.Lanes(simd.F64), b.Int(0).Var(), b.Arg("Width").Var()
	columns := func(slots ...Slot) {
		output := k.output.Add(channel)
		c := column64{
			walk64: w, block: k, x: k.x.Add(channel).Var(), weight: k.weights.Add(channel).Var(), out: k.out.Add(channel).Var(),
			xStride: b.Arg("X.Stride"), weightStride: b.Arg("Weights.Stride"), outStride: b.Arg("Out.Stride"),
		}
		if w.weights == WeightPerPosition {
			c.weight, c.weightStride, c.sharesWeight = k.weights.Var(), b.Int(1), true
		}
		for _, at := range slots {
			c.addRegister(at, simd.Hoist(b, func(name string) simd.Vec { return b.Field("Given." + name).Add(output).At(at.Offset).Load() }))
		}
		c.down(k.rows)
		for _, r := range c.registers {
			w.deliver(r.entries, output.Plus(r.Offset), simd.Ptr.Store)
		}
		channel.Step(len(slots) * lanes)
		left.Step(-len(slots) * lanes)
	}
	var line []Slot
	for lane := 0; lane < loop.Lanes64; lane += lanes {
		line = append(line, Slot{Offset: lane})
	}
	b.While(left.AtLeast(loop.Lanes64), func() { columns(line...) })
	b.While(left.AtLeast(1), func() { columns(Slot{Part: b.Part(simd.F64, left, 0)}) })
}

// deliver sets each plane from output on, or combines the entries with what is there.
func (w walk64) deliver(entries []simd.Vec, output simd.Int, store func(simd.Ptr, simd.Vec)) {
	if len(w.Planes) == 0 {
		return
	}
	partial := w.b.Pointer("Partial").Add(output)
	each := func(next func(p int, old simd.Ptr) simd.Vec) func() {
		return func() {
			for p, plane := range w.Planes {
				at := partial.At(int(plane) * len(loop.Plane64{}))
				store(at, next(p, at))
			}
		}
	}
	w.b.IfElse(w.b.Arg("Fresh").IsZero(),
		each(func(p int, old simd.Ptr) simd.Vec { return combine(w.Planes[p])(old.Load(), entries[p]) }),
		each(func(p int, _ simd.Ptr) simd.Vec { return entries[p] }))
}

// A column64 is a few neighbouring registers on their way down the rows of a block.
type column64 struct {
	walk64
	block                            block64
	registers                        []register64
	x, weight, out                   simd.Ptr // variables, at the next row
	xStride, weightStride, outStride simd.Int
	sharesWeight                     bool // all lanes of a row have the same
}

// A register64 has the running entry of each plane for one slot of a row.
type register64 struct {
	Slot
	entries, surplus []simd.Vec // the surplus is what rounding has added to a compensated sum
	ofOutput         func(name string) simd.Vec
}

func (c *column64) addRegister(at Slot, ofOutput func(name string) simd.Vec) {
	r := register64{Slot: at, ofOutput: ofOutput}
	for _, plane := range c.Planes {
		r.entries, r.surplus = append(r.entries, neutral(c.b, plane).Var()), append(r.surplus, c.b.F64(0).Var())
	}
	c.registers = append(c.registers, r)
}

// down folds so many rows.
func (c *column64) down(rows simd.Int) {
	left := rows.Var()
	for _, n := range []int{rowsPerStep, 1} {
		c.b.While(left.AtLeast(n), func() {
			for _, r := range c.registers {
				c.step(r, n)
			}
			c.x.Set(c.x.Strides(c.xStride, n))
			if c.weights != NoWeights {
				c.weight.Set(c.weight.Strides(c.weightStride, n))
			}
			if c.Stores {
				c.out.Set(c.out.Strides(c.outStride, n))
			}
			left.Step(-n)
		})
	}
}

// step folds the next n rows into one register.
func (c *column64) step(r register64, n int) {
	joined, ways := make([]simd.Vec, len(c.Planes)), min(n, c.b.Registers/8)
	for first := 0; first < n; first += ways {
		rows := make([][]Term64, ways)
		c.b.Interleave(ways, func(i int) { rows[i] = c.terms(r, first+i) })
		for i, terms := range rows {
			for p, term := range terms {
				if first+i == 0 {
					joined[p] = term.value()
				} else {
					joined[p] = term.onto(joined[p], c.Planes[p])
				}
			}
		}
	}
	for p, entry := range r.entries {
		if !c.Compensated {
			entry.Set(combine(c.Planes[p])(entry, joined[p]))
			continue
		}
		added := joined[p].Sub(r.surplus[p]) // Kahan's sum
		sum := entry.Add(added)
		r.surplus[p].Set(sum.Sub(entry).Sub(added))
		entry.Set(sum)
	}
}

// terms are those of one register, so many rows ahead.
func (c *column64) terms(r register64, row int) []Term64 {
	at := Position64{
		X: r.Load(c.x.Strides(c.xStride, row)), Weight: c.b.F64(1), Weighted: c.weights != NoWeights,
		Number: c.number, OfOutput: r.ofOutput, OfItem: c.block.ofItem,
		Store: func(x simd.Vec) { r.Store(c.out.Strides(c.outStride, row), x) },
	}
	if c.sharesWeight {
		at.Weight = c.weight.At(row).Splat()
	} else if at.Weighted {
		at.Weight = r.Load(c.weight.Strides(c.weightStride, row))
	}
	return c.Terms(at)
}
