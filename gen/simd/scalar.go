package simd

import "math/bits"

// An Int is a 64-bit integer in a general register, or a constant.
type Int struct {
	b *Builder
	register
	value    int // of a constant, which has no register
	variable bool
}

// Int is a constant. It must fit in 32 bits.
func (b *Builder) Int(value int) Int { return Int{b: b, value: value} }

func (b *Builder) newInt() Int { return Int{b: b, register: b.register(general)} }

func (x Int) isConstant() bool { return x.register == 0 }

// loaded is x's register. A constant is loaded here and now.
func (x Int) loaded() register {
	if x.isConstant() {
		return x.Var().register
	}
	return x.register
}

// Var returns a copy of x that Set can change.
func (x Int) Var() Int {
	v := x.b.newInt()
	v.variable = true
	v.Set(x)
	return v
}

// Set changes a variable.
func (x Int) Set(y Int) {
	require(x.variable, "Set of an Int that Var did not make")
	if y.isConstant() {
		x.b.asm.setInt(x, y.value)
		return
	}
	x.b.copy(x.register, y.register)
}

// Step adds n to a variable.
func (x Int) Step(n int) { x.Set(x.Plus(n)) }

// Add is x + y.
func (x Int) Add(y Int) Int { return x.scalar("add", y) }

// Sub is x − y.
func (x Int) Sub(y Int) Int { return x.scalar("sub", y) }

// Mul is x·y.
func (x Int) Mul(y Int) Int { return x.scalar("mul", y) }

// And is x & y.
func (x Int) And(y Int) Int { return x.scalar("and", y) }

// Min is the smaller of x and y.
func (x Int) Min(y Int) Int { return x.scalar("min", y) }

// Max is the larger of x and y.
func (x Int) Max(y Int) Int { return x.scalar("max", y) }

// Plus is x + n.
func (x Int) Plus(n int) Int {
	if n == 0 {
		return x.snapshot()
	}
	return x.Add(x.b.Int(n))
}

// snapshot is what x holds now.
func (x Int) snapshot() Int {
	z := x.Var()
	z.variable = false
	return z
}

// Times is x·n.
func (x Int) Times(n int) Int {
	if n == 1 {
		return x.snapshot()
	}
	if bits.OnesCount(uint(n)) == 1 {
		return x.scalar("shl", x.b.Int(bits.TrailingZeros(uint(n))))
	}
	return x.Mul(x.b.Int(n))
}

// Shr shifts x right, and zeros in.
func (x Int) Shr(bits int) Int { return x.scalar("shr", x.b.Int(bits)) }

// Exp2 is 1<<x, for x from 0 to 63.
func (x Int) Exp2() Int {
	z := x.b.newInt()
	x.b.asm.exp2(z, x)
	return z
}

// OnesCount is how many bits of x are set.
func (x Int) OnesCount() Int {
	z := x.b.newInt()
	x.b.asm.onesCount(z, x)
	return z
}

func (x Int) scalar(o op, y Int) Int {
	z := x.b.newInt()
	x.b.asm.scalar(o, z, x, y)
	return z
}

// Splat has x in every lane of an I32, U32 or I64.
func (x Int) Splat(k Kind) Vec {
	require(!k.float(), "Splat of an Int to %s", k)
	z := x.b.vec(k)
	x.b.asm.splat(z, x)
	return z
}
