package simd

import "cmp"

// A Kind is the type of a lane, or of what a [Ptr] points to.
type Kind string

// The kinds. Those of under four bytes exist only in memory.
const (
	F32  Kind = "float32"
	F64  Kind = "float64"
	I32  Kind = "int32"
	U32  Kind = "uint32"
	I64  Kind = "int64"
	U8   Kind = "uint8"
	U16  Kind = "uint16"
	I8   Kind = "int8"
	F16  Kind = "float16"
	BF16 Kind = "bfloat16"
)

func (k Kind) size() int {
	return sizes[k]
}

var sizes = map[Kind]int{U8: 1, I8: 1, U16: 2, F16: 2, BF16: 2, F32: 4, I32: 4, U32: 4, F64: 8, I64: 8}

// inRegister is the kind of a lane that holds one element.
func (k Kind) inRegister() Kind {
	return cmp.Or(map[Kind]Kind{U8: U32, U16: U32, I8: I32, F16: F32, BF16: F32}[k], k)
}

func (k Kind) float() bool { return k == F32 || k == F64 }

// An op is an operation that the back ends look up in their tables.
type op string

// A Vec is one vector register, or a constant.
type Vec struct {
	b *Builder
	register
	constant constant
	kind     Kind
	variable bool
}

// Builder is the builder that made x.
func (x Vec) Builder() *Builder { return x.b }

// Kind is the type of x's lanes.
func (x Vec) Kind() Kind { return x.kind }

func (b *Builder) vec(k Kind) Vec { return Vec{b: b, register: b.register(vector), kind: k} }

// Var returns a copy of x that Set can change. It also keeps a constant in a register.
func (x Vec) Var() Vec {
	v := x.b.vec(x.kind)
	v.variable = true
	v.Set(x)
	return v
}

// Set changes a variable, and with it every Vec that is the same variable.
func (x Vec) Set(y Vec) {
	require(x.variable, "Set of a Vec that Var did not make")
	sameKind("Set", x, y)
	if y.constant != nil {
		x.b.asm.constant(x, y.constant)
		return
	}
	x.b.copy(x.register, y.register)
}

// As views the same bits as another kind.
func (x Vec) As(k Kind) Vec {
	x.kind = k
	return x
}

// Add is x + y.
func (x Vec) Add(y Vec) Vec { return x.lanewise("add", y) }

// Sub is x − y.
func (x Vec) Sub(y Vec) Vec { return x.lanewise("sub", y) }

// Mul is x·y.
func (x Vec) Mul(y Vec) Vec { return x.lanewise("mul", y) }

// Div is x/y.
func (x Vec) Div(y Vec) Vec { return x.lanewise("div", y) }

// Sqrt is √x.
func (x Vec) Sqrt() Vec { return x.lanewise("sqrt") }

// Max is the larger of x and y, and NaN where x is.
// The targets disagree where only y is NaN, and on which of +0 and −0 wins.
func (x Vec) Max(y Vec) Vec { return x.lanewise("max", y) }

// Min is the smaller of x and y, with the caveats of Max.
func (x Vec) Min(y Vec) Vec { return x.lanewise("min", y) }

// And is x & y, on bits. Here and in Or and Xor, y may be of any kind.
func (x Vec) And(y Vec) Vec { return x.lanewise("and", y.As(x.kind)) }

// Or is x | y.
func (x Vec) Or(y Vec) Vec { return x.lanewise("or", y.As(x.kind)) }

// Xor is x ^ y.
func (x Vec) Xor(y Vec) Vec { return x.lanewise("xor", y.As(x.kind)) }

// Abs clears a float's sign.
func (x Vec) Abs() Vec { return x.And(x.b.bits(x.kind, x.signBit()-1)) }

// Neg flips a float's sign.
func (x Vec) Neg() Vec { return x.Xor(x.b.bits(x.kind, x.signBit())) }

// Sign is a zero with x's sign.
func (x Vec) Sign() Vec { return x.And(x.b.bits(x.kind, x.signBit())) }

func (x Vec) signBit() uint64 { return 1 << (8*x.kind.size() - 1) }

// MulAdd is x·y + addend, rounded once.
func (x Vec) MulAdd(y, addend Vec) Vec { return x.mulAdd(false, y, addend) }

// NegMulAdd is addend − x·y, rounded once.
func (x Vec) NegMulAdd(y, addend Vec) Vec { return x.mulAdd(true, y, addend) }

func (x Vec) mulAdd(negate bool, y, addend Vec) Vec {
	sameKind("MulAdd", x, y, addend)
	z := x.b.vec(x.kind)
	x.b.asm.mulAdd(negate, z, x, y, addend)
	return z
}

// Shl shifts each lane's bits left.
func (x Vec) Shl(bits int) Vec { return x.shift("shl", bits) }

// Shr shifts each lane's bits right. Only I32 keeps its sign; the other kinds shift zeros in.
func (x Vec) Shr(bits int) Vec {
	if x.kind == I32 {
		return x.shift("sar", bits)
	}
	return x.shift("shr", bits)
}

func (x Vec) shift(o op, bits int) Vec {
	z := x.b.vec(x.kind)
	x.b.asm.shift(o, z, x, bits)
	return z
}

// ToFloat converts I32 to F32.
func (x Vec) ToFloat() Vec { return x.lanewise("tofloat").As(F32) }

// Round converts F32 to the nearest I32, with ties to even. The targets disagree on what does not fit.
func (x Vec) Round() Vec { return x.lanewise("round").As(I32) }

// Widen converts the two halves of an F32 to F64.
func (x Vec) Widen() (lo, hi Vec) {
	require(x.kind == F32, "Widen of %s", x.kind)
	lo, hi = x.b.vec(F64), x.b.vec(F64)
	x.b.asm.widen(lo, hi, x)
	return lo, hi
}

// Narrow rounds two F64 to the halves of an F32.
func Narrow(lo, hi Vec) Vec {
	require(lo.kind == F64 && hi.kind == F64, "Narrow of %s and %s", lo.kind, hi.kind)
	z := lo.b.vec(F32)
	lo.b.asm.narrow(z, lo, hi)
	return z
}

func (x Vec) lanewise(o op, others ...Vec) Vec {
	sameKind(o, x, others...)
	z := x.b.vec(x.kind)
	x.b.asm.lanewise(o, z, append([]Vec{x}, others...)...)
	return z
}

func sameKind(o op, x Vec, others ...Vec) {
	for _, y := range others {
		require(x.kind == y.kind, "%s of %s and %s", o, x.kind, y.kind)
	}
}

// byKind is a row of a back end's table.
type byKind[T comparable] struct{ f32, f64, i32, u32, i64 T }

func lookUp[T comparable](table map[op]byKind[T], o op, k Kind) T {
	row := table[o]
	entry := map[Kind]T{F32: row.f32, F64: row.f64, I32: row.i32, U32: row.u32, I64: row.i64}[k]
	require(entry != *new(T), "there is no %s of %s", o, k)
	return entry
}
