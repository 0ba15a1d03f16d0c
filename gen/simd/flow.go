package simd

import "slices"

// A Test is a question for a branch. It is asked where the branch is, of what its variables hold then.
type Test struct {
	relation op
	x, y     Int
	cond     Cond

	loadedFrom *Ptr // where x has just come from, if it is compared with 0 and that can be done in memory
}

// Eq tests x == y.
func (x Int) Eq(y Int) Test { return Test{relation: "eq", x: x, y: y} }

// Less tests x < y.
func (x Int) Less(y Int) Test { return Test{relation: "lt", x: x, y: y} }

// AtLeast tests x ≥ n.
func (x Int) AtLeast(n int) Test { return x.Less(x.b.Int(n)).Not() }

// IsZero tests x == 0.
func (x Int) IsZero() Test { return x.Eq(x.b.Int(0)) }

// Not is the opposite test.
func (t Test) Not() Test {
	t.relation = map[op]op{"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "any": "none", "none": "any"}[t.relation]
	return t
}

// A label is a place to branch to. Zero is none.
type label int

func (b *Builder) label() label {
	b.labels++
	return label(b.labels)
}

func (b *Builder) place(l label) { b.together(func() { b.asm.place(l) }).label = l }

func (b *Builder) jump(l label) {
	i := b.together(func() { b.asm.jump(l) })
	i.target, i.neverFalls = l, true
}

func (b *Builder) branch(t Test, l label) {
	load := b.justMade(t.x.register)
	if t.y.isConstant() && t.y.value == 0 && (t.relation == "eq" || t.relation == "ne") {
		t.loadedFrom = load.address
	}
	i := b.together(func() { b.asm.branch(t, l) })
	if i.target, i.hasEffect = l, true; !slices.ContainsFunc(i.uses, func(u *use) bool { return u.register == t.x.register }) {
		i.note = load.note
	}
}

// heated writes code that runs about factor times as often as that around it.
func (b *Builder) heated(factor float64, write func()) {
	outer := b.heat
	b.heat *= factor
	write()
	b.heat = outer
}

// If runs body if t holds.
func (b *Builder) If(t Test, body func()) {
	end := b.label()
	b.branch(t.Not(), end)
	b.heated(0.5, body)
	b.place(end)
}

// IfElse runs body if t holds, and otherwise the other.
func (b *Builder) IfElse(t Test, body, otherwise func()) {
	other, end := b.label(), b.label()
	b.branch(t.Not(), other)
	b.heated(0.5, body)
	b.jump(end)
	b.place(other)
	b.heated(0.5, otherwise)
	b.place(end)
}

// Rarely is If for a body that seldom runs. The body goes out of line, and is the first to lose its registers.
func (b *Builder) Rarely(t Test, body func()) {
	start, end := b.label(), b.label()
	b.branch(t, start)
	b.place(end)
	code := b.capture(func() {
		b.place(start)
		b.heated(1.0/64, body)
		b.jump(end)
	})
	b.cold = append(b.cold, code...)
}

// While runs body as long as t holds.
func (b *Builder) While(t Test, body func()) {
	end := b.label()
	b.branch(t.Not(), end)
	b.DoWhile(body, t)
	b.place(end)
}

// DoWhile runs body, and again as long as t holds.
func (b *Builder) DoWhile(body func(), t Test) {
	start := b.label()
	b.place(start)
	b.heated(8, func() {
		body()
		b.branch(t, start)
	})
}

// Repeat runs body n times.
func (b *Builder) Repeat(n Int, body func()) {
	left := n.Var()
	b.While(left.AtLeast(1), func() {
		body()
		left.Step(-1)
	})
}

// Return leaves the loop's function at once.
func (b *Builder) Return() { b.together(b.asm.leave).neverFalls = true }

// Hoist marks this place, and returns a function that loads the value of each name here, when it is first asked for.
// The body of a loop can so ask for what is loaded before the loop.
func Hoist[Name comparable, T any](b *Builder, load func(name Name) T) func(name Name) T {
	mark, heat, made := b.emit(func() {}), b.heat, map[Name]T{}
	mark.hasEffect = false
	return func(name Name) T {
		if _, ok := made[name]; !ok {
			mark.hoisted = append(mark.hoisted, b.capture(func() { b.heated(heat/b.heat, func() { made[name] = load(name) }) })...)
		}
		return made[name]
	}
}

// Interleave writes body(0) to body(n−1), and merges their instructions so that their chains overlap:
// as many at a time as the target has registers for. The bodies must not branch or depend on each other.
func (b *Builder) Interleave(n int, body func(i int)) {
	ways := b.Registers / 8
	for first := 0; first < n; first += ways {
		var chains [][]*instruction
		longest := 0
		for i := first; i < min(first+ways, n); i++ {
			chain := b.capture(func() { body(i) })
			chains, longest = append(chains, chain), max(longest, len(chain))
		}
		requireIndependent(chains)
		for step := range longest {
			for _, chain := range chains {
				if step < len(chain) {
					b.code = append(b.code, chain[step])
				}
			}
		}
	}
}

func requireIndependent(chains [][]*instruction) {
	writer := map[register]int{}
	eachUse := func(visit func(chain int, u *use)) {
		for chain, code := range chains {
			for _, i := range code {
				require(i.label == 0 && i.target == 0, "a body of Interleave branches")
				for _, u := range i.uses {
					visit(chain, u)
				}
			}
		}
	}
	eachUse(func(chain int, u *use) {
		if u.writes {
			writer[u.register] = chain
		}
	})
	eachUse(func(chain int, u *use) {
		w, written := writer[u.register]
		require(!written || w == chain, "one body of Interleave uses what another writes")
	})
}
