package simd

// A Cond is true or false in each lane.
type Cond struct {
	b *Builder
	register
	size int // of a lane, in bytes
}

func (b *Builder) cond(size int) Cond { return Cond{b, b.register(b.asm.condClass()), size} }

// Eq is x == y. Like the other comparisons but NotEq, it is false for NaN.
func (x Vec) Eq(y Vec) Cond { return x.compare("eq", y) }

// NotEq is x != y.
func (x Vec) NotEq(y Vec) Cond { return x.compare("ne", y) }

// Less is x < y.
func (x Vec) Less(y Vec) Cond { return x.compare("lt", y) }

// Greater is x > y.
func (x Vec) Greater(y Vec) Cond { return x.compare("gt", y) }

// LessEq is x ≤ y, for floats.
func (x Vec) LessEq(y Vec) Cond { return x.compare("le", y) }

// GreaterEq is x ≥ y, for floats.
func (x Vec) GreaterEq(y Vec) Cond { return x.compare("ge", y) }

// IsNaN is x != x.
func (x Vec) IsNaN() Cond { return x.NotEq(x) }

// HasBit is x & bit != 0, on U32. Each lane of bit has one bit set.
func (x Vec) HasBit(bit Vec) Cond {
	require(x.kind == U32 && bit.kind == U32, "HasBit of %s and %s", x.kind, bit.kind)
	c := x.b.cond(U32.size())
	x.b.asm.hasBit(c, x, bit)
	return c
}

func (x Vec) compare(o op, y Vec) Cond {
	sameKind(o, x, y)
	require(x.kind != U32 || o == "eq" || o == "ne", "there is no %s of %s", o, x.kind)
	if o == "ne" && !x.kind.float() {
		return x.Eq(y).Not()
	}
	c := x.b.cond(x.kind.size())
	x.b.asm.compare(o, c, x, y)
	return c
}

// And is c && d.
func (c Cond) And(d Cond) Cond { return c.logic("and", d) }

// Or is c || d.
func (c Cond) Or(d Cond) Cond { return c.logic("or", d) }

// AndNot is c && !d.
func (c Cond) AndNot(d Cond) Cond { return c.logic("andnot", d) }

// Not is !c.
func (c Cond) Not() Cond { return c.logic("not") }

func (c Cond) logic(o op, others ...Cond) Cond {
	for _, d := range others {
		require(c.size == d.size, "%s of conditions on lanes of %d and %d bytes", o, c.size, d.size)
	}
	z := c.b.cond(c.size)
	c.b.asm.logic(o, z, append([]Cond{c}, others...)...)
	return z
}

// Select is x where c holds and y elsewhere.
func (c Cond) Select(x, y Vec) Vec {
	sameKind("Select", x, y)
	z := c.result(x)
	c.b.asm.choose(z, c, x, y)
	return z
}

// Keep is x where c holds and zero elsewhere. It is cheaper than Select.
func (c Cond) Keep(x Vec) Vec {
	z := c.result(x)
	c.b.asm.keep(z, c, x)
	return z
}

// Compress moves the 32-bit lanes of x where c holds to the front, in order, and counts them. Zeros follow.
func (c Cond) Compress(x Vec) (Vec, Int) {
	require(c.size == 4 && x.kind.size() == 4, "Compress of %s", x.kind)
	return c.b.asm.compress(c, x)
}

func (c Cond) result(x Vec) Vec {
	require(c.size == x.kind.size(), "a condition on lanes of %d bytes selects %s", c.size, x.kind)
	return c.b.vec(x.kind)
}

// Any tests whether c holds in some lane. Targets differ in how many lanes that covers,
// so the code that it guards must leave the other lanes with the bits that they would have had.
func (c Cond) Any() Test { return Test{relation: "any", cond: c} }

// asVec is the all-ones or all-zeros lanes of c, on targets that keep conditions in vector registers.
func (c Cond) asVec() Vec { return Vec{b: c.b, register: c.register, kind: I32} }
