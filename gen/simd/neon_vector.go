package simd

import (
	"fmt"
	"slices"
	"strings"
)

// A neonOp is an instruction's name and its encoding for 32-bit lanes.
type neonOp struct {
	name string
	bits uint32
}

// neonDouble turns an encoding for 32-bit lanes into that for 64-bit lanes.
const neonDouble = 1 << 22

func floats(o neonOp) byKind[neonOp] { return byKind[neonOp]{f32: o, f64: o} }

var neonLanewise = map[op]byKind[neonOp]{
	"add":     {neonOp{"fadd", 0x4e20d400}, neonOp{"fadd", 0x4e20d400}, neonOp{"add", 0x4ea08400}, neonOp{"add", 0x4ea08400}, neonOp{"add", 0x4ea08400}},
	"sub":     {neonOp{"fsub", 0x4ea0d400}, neonOp{"fsub", 0x4ea0d400}, neonOp{"sub", 0x6ea08400}, neonOp{"sub", 0x6ea08400}, neonOp{"sub", 0x6ea08400}},
	"mul":     {neonOp{"fmul", 0x6e20dc00}, neonOp{"fmul", 0x6e20dc00}, neonOp{"mul", 0x4ea09c00}, neonOp{"mul", 0x4ea09c00}, neonOp{}},
	"max":     {neonOp{"fmax", 0x4e20f400}, neonOp{"fmax", 0x4e20f400}, neonOp{"smax", 0x4ea06400}, neonOp{"umax", 0x6ea06400}, neonOp{}},
	"min":     {neonOp{"fmin", 0x4ea0f400}, neonOp{"fmin", 0x4ea0f400}, neonOp{"smin", 0x4ea06c00}, neonOp{"umin", 0x6ea06c00}, neonOp{}},
	"eq":      {neonOp{"fcmeq", 0x4e20e400}, neonOp{"fcmeq", 0x4e20e400}, neonOp{"cmeq", 0x6ea08c00}, neonOp{"cmeq", 0x6ea08c00}, neonOp{"cmeq", 0x6ea08c00}},
	"gt":      {neonOp{"fcmgt", 0x6ea0e400}, neonOp{"fcmgt", 0x6ea0e400}, neonOp{"cmgt", 0x4ea03400}, neonOp{}, neonOp{"cmgt", 0x4ea03400}},
	"ge":      floats(neonOp{"fcmge", 0x6e20e400}),
	"div":     floats(neonOp{"fdiv", 0x6e20fc00}),
	"sqrt":    floats(neonOp{"fsqrt", 0x6ea1f800}),
	"round":   {f32: neonOp{"fcvtns", 0x4e21a800}},
	"tofloat": {i32: neonOp{"scvtf", 0x4e21d800}},
}

var neonBitwise = map[op]neonOp{
	"and": {"and", 0x4e201c00}, "andnot": {"bic", 0x4e601c00}, "xor": {"eor", 0x6e201c00}, "not": {"mvn", 0x6e205800},
}

// arrangement is Arm's name for a register of lanes of a size, and goArrangement is Go's.
func arrangement(size int) string   { return map[int]string{1: "v#.16b", 4: "v#.4s", 8: "v#.2d"}[size] }
func goArrangement(size int) string { return map[int]string{1: "V#.B16", 4: "V#.S4", 8: "V#.D2"}[size] }

// arithmetic appends an instruction whose registers all have lanes of one size.
func (a *neon) arithmetic(o neonOp, size int, uses ...*use) {
	if size == 8 {
		o.bits |= neonDouble
	}
	a.word(o.bits, o.name+" "+strings.Join(slices.Repeat([]string{arrangement(size)}, len(uses)), ", "), uses...)
}

func (a *neon) constant(z Vec, c constant) {
	if c.zero() {
		a.op("VMOVI $0, V#.B16", out(z.register))
		return
	}
	a.op(fmt.Sprintf("VMOVQ $0x%016x, $0x%016x, V#", c.word(0), c.word(1)), out(z.register))
}

func (a *neon) lanewise(o op, z Vec, inputs ...Vec) {
	uses := []*use{out(z.register)}
	for _, x := range inputs {
		uses = append(uses, in(x.held()))
	}
	if bitwise, ok := neonBitwise[o]; ok {
		a.arithmetic(bitwise, 1, uses...)
	} else if o == "or" {
		a.op("VORR V#.B16, V#.B16, V#.B16", uses[2], uses[1], uses[0])
	} else {
		a.arithmetic(lookUp(neonLanewise, o, inputs[0].kind), inputs[0].kind.size(), uses...)
	}
}

func (a *neon) mulAdd(negate bool, z, x, y, addend Vec) {
	a.copy(z.register, addend.held())
	o := either(negate, neonOp{"fmls", 0x4ea0cc00}, neonOp{"fmla", 0x4e20cc00})
	a.arithmetic(o, z.kind.size(), inOut(z.register), in(x.held()), in(y.held()))
}

func (a *neon) mulAddLane(z, x, y Vec, lane int, addend Vec) {
	a.copy(z.register, addend.held())
	a.word(0x4f801000|uint32(lane&1)<<21|uint32(lane>>1)<<11, fmt.Sprintf("fmla v#.4s, v#.4s, v#.s[%d]", lane),
		inOut(z.register), in(x.held()), in(y.held()))
}

func (a *neon) shift(o op, z, x Vec, bits int) {
	lanes := goArrangement(z.kind.size())
	if o == "sar" {
		a.word(0x4f000400|uint32(64-bits)<<16, fmt.Sprintf("sshr v#.4s, v#.4s, %d", bits), out(z.register), in(x.held()))
		return
	}
	a.op(fmt.Sprintf("%s $%d, %s, %[3]s", map[op]string{"shl": "VSHL", "shr": "VUSHR"}[o], bits, lanes), in(x.held()), out(z.register))
}

func (a *neon) widen(lo, hi, x Vec) {
	a.word(0x0e617800, "fcvtl v#.2d, v#.2s", out(lo.register), in(x.held()))
	a.word(0x4e617800, "fcvtl2 v#.2d, v#.4s", out(hi.register), in(x.held()))
}

func (a *neon) narrow(z, lo, hi Vec) {
	a.word(0x0e616800, "fcvtn v#.2s, v#.2d", out(z.register), in(lo.held()))
	a.word(0x4e616800, "fcvtn2 v#.4s, v#.2d", inOut(z.register), in(hi.held()))
}

func (a *neon) compare(o op, c Cond, x, y Vec) {
	switch o {
	case "ne":
		a.logic("not", c, x.Eq(y))
	case "lt":
		a.lanewise("gt", c.asVec(), y, x)
	case "le":
		a.lanewise("ge", c.asVec(), y, x)
	default:
		a.lanewise(o, c.asVec(), x, y)
	}
}

func (a *neon) hasBit(c Cond, x, bit Vec) {
	a.op("VCMTST V#.S4, V#.S4, V#.S4", in(bit.held()), in(x.held()), out(c.register))
}

func (a *neon) logic(o op, c Cond, conds ...Cond) {
	var inputs []Vec
	for _, d := range conds {
		inputs = append(inputs, d.asVec())
	}
	if o == "not" {
		a.opposite[c.register] = conds[0]
	}
	a.lanewise(o, c.asVec(), inputs...)
}

func (a *neon) choose(z Vec, c Cond, x, y Vec) {
	opcode := "VBIT"
	if opposite, ok := a.opposite[c.register]; ok {
		opcode, c = "VBIF", opposite
	}
	a.copy(z.register, y.held())
	a.op(opcode+" V#.B16, V#.B16, V#.B16", in(c.register), in(x.held()), inOut(z.register))
}

func (a *neon) keep(z Vec, c Cond, x Vec) {
	if opposite, ok := a.opposite[c.register]; ok {
		a.lanewise("andnot", z, x, opposite.asVec())
		return
	}
	a.lanewise("and", z, x, c.asVec())
}

// compress closes the gaps from the last to the first: the lanes after each move down by one.
func (a *neon) compress(c Cond, x Vec) (Vec, Int) {
	x = c.Keep(x)
	for gap := a.Lanes(F32) - 2; gap >= 0; gap-- {
		before := a.Table(I32, func(lane int) float64 { return either(lane < gap, -1.0, 0) })
		stays := Cond{a.Builder, c.asVec().Lane(gap).Or(before).register, c.size}
		x = stays.Select(x, x.Const(0).Slide(x, a.Lanes(F32)-1))
	}
	ones, count := c.asVec().As(U32).Shr(31).register, a.newInt()
	a.op("VADDV V#.S4, V#", in(ones), out(ones))
	a.op("VMOV V#.S[0], R#", in(ones), out(count.register))
	return x, count
}

// flags gives each lane its bit, and adds up the bytes. Lanes of one byte make two sums of eight.
func (a *neon) flags(z Int, x, significant Vec, size int) {
	found, own := a.vec(U32), constant{0x8040201008040201}
	if size > 1 {
		own = a.Table(map[int]Kind{4: U32, 8: I64}[size], func(lane int) float64 { return float64(int(1) << lane) }).constant
	}
	a.op(fmt.Sprintf("VCMTST %s, %[1]s, %[1]s", goArrangement(size)), in(significant.held()), in(x.held()), out(found.register))
	sums := found.And(Vec{b: a.Builder, constant: own, kind: U32}).register
	for range either(size == 1, 3, 0) {
		a.op("VADDP V#.B16, V#.B16, V#.B16", in(sums), in(sums), out(sums))
	}
	if size > 1 {
		a.op("VADDV V#.S4, V#", in(sums), out(sums))
	}
	a.op("VMOV V#.H[0], R#", in(sums), out(z.register))
}

// wordFlags narrows each flag to a byte.
func (a *neon) wordFlags(xs []Vec, significant Vec) Int {
	var found []Vec
	for _, x := range xs {
		z := a.vec(U32)
		a.op("VCMTST V#.D2, V#.D2, V#.D2", in(significant.held()), in(x.held()), out(z.register))
		found = append(found, z)
	}
	bytes := joinPairs(found, func(_ int, lo, hi Vec) Vec {
		z := a.vec(U32)
		a.op("VUZP1 V#.B16, V#.B16, V#.B16", in(hi.register), in(lo.register), out(z.register))
		return z
	})
	return bytes.Flags(bytes, 1)
}

func (a *neon) splat(z Vec, n Int) {
	a.op("VDUP R#, "+goArrangement(z.kind.size()), in(n.loaded()), out(z.register))
}

func (a *neon) shuffle(z, x Vec, from []int) {
	if slices.Min(from) == slices.Max(from) {
		a.op(fmt.Sprintf("VDUP V#.S[%d], V#.S4", from[0]), in(x.held()), out(z.register))
		return
	}
	bytes := a.Table(U32, func(lane int) float64 { return float64(0x03020100 + 0x04040404*from[lane]) })
	a.op("VTBL V#.B16, [V#.B16], V#.B16", in(bytes.held()), in(x.held()), out(z.register))
}

func (a *neon) swap(z, x Vec, bytes int) {
	if bytes == 8 {
		a.slide(z, x, x, 8)
		return
	}
	a.op("VREV64 V#.S4, V#.S4", in(x.held()), out(z.register))
}

func (a *neon) slide(z, x, before Vec, bytes int) {
	a.op(fmt.Sprintf("VEXT $%d, V#.B16, V#.B16, V#.B16", 16-bytes), in(x.held()), in(before.held()), out(z.register))
}

func (a *neon) transpose(rows []Vec) []Vec {
	return transposeQuads(rows, func(x, y Vec, size, half int) Vec {
		z := a.vec(x.kind)
		a.op(fmt.Sprintf("VZIP%d %s, %[2]s, %[2]s", half+1, goArrangement(size)), in(y.held()), in(x.held()), out(z.register))
		return z
	})
}

// lookUp goes by bytes, in one register at a time. An index past the register picks nothing.
func (a *neon) lookUp(z Vec, table []Vec, index Vec) {
	bytes := index.And(a.U32(7)).Mul(a.U32(0x04040404)).Or(a.U32(0x03020100))
	a.op("VTBL V#.B16, [V#.B16], V#.B16", in(bytes.register), in(table[0].register), out(z.register))
	upper := bytes.Xor(a.U32(0x10101010))
	a.word(0x4e001000, "tbx v#.16b, {v#.16b}, v#.16b", inOut(z.register), in(table[1].register), in(upper.register))
}

var neonMove = map[int]string{4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}

func (a *neon) loadBytes(z register, p Ptr, bytes int) {
	a.op(fmt.Sprintf("%s %d(R#), F#", neonMove[bytes], p.offset), in(p.base.loaded()), out(z))
}

func (a *neon) storeBytes(p Ptr, x Vec, bytes int) {
	a.op(fmt.Sprintf("%s F#, %d(R#)", neonMove[bytes], p.offset), in(x.held()), in(p.base.loaded()))
}

func (a *neon) load(z Vec, p Ptr)       { a.loadBytes(z.register, p, 16) }
func (a *neon) store(p Ptr, x Vec)      { a.storeBytes(p, x, 16) }
func (a *neon) storeFirst(p Ptr, x Vec) { a.storeBytes(p, x, x.kind.size()) }

func (a *neon) loadSplat(z Vec, p Ptr) {
	a.op("VLD1R (R#), ["+goArrangement(p.kind.size())+"]", in(p.Address().loaded()), out(z.register))
}

func (a *neon) loadNarrow(z Vec, p Ptr) {
	a.loadBytes(z.register, p, 4*p.kind.size())
	switch p.kind {
	case F16:
		a.word(0x0e217800, "fcvtl v#.4s, v#.4h", out(z.register), in(z.register))
	case BF16:
		a.word(0x2e613800, "shll v#.4s, v#.4h, 16", out(z.register), in(z.register))
	case I8:
		a.word(0x0f08a400, "sxtl v#.8h, v#.8b", out(z.register), in(z.register))
		a.word(0x0f10a400, "sxtl v#.4s, v#.4h", out(z.register), in(z.register))
	case U8:
		a.op("VUXTL V#.B8, V#.H8", in(z.register), out(z.register))
		fallthrough
	case U16:
		a.op("VUXTL V#.H4, V#.S4", in(z.register), out(z.register))
	}
}

func (a *neon) storeNarrow(p Ptr, x Vec) {
	half, o := a.vec(U32), either(p.kind == F16, neonOp{"fcvtn", 0x0e216800}, neonOp{"xtn", 0x0e612800})
	a.word(o.bits, o.name+" v#.4h, v#.4s", out(half.register), in(x.held()))
	a.storeBytes(p, half, 8)
}

func (a *neon) storeInt8(p Ptr, xs []Vec) {
	for i := 0; i < len(xs); i += 4 {
		a.store(p.At(4*i), joinPairs(xs[i:i+4], func(_ int, lo, hi Vec) Vec {
			z := a.vec(I32)
			a.op("VUZP1 V#.B16, V#.B16, V#.B16", in(hi.register), in(lo.register), out(z.register))
			return z
		}))
	}
}

func (a *neon) loadWidened(z Vec, p Ptr) {
	a.loadBytes(z.register, p, 8)
	a.word(0x0e617800, "fcvtl v#.2d, v#.2s", out(z.register), in(z.register))
}

func (a *neon) loadPart(z Vec, p Ptr, part Part) {
	a.constant(z, constant{0})
	a.byLanes(p, part, func(form, at, lanes string) { a.op("VLD1"+form+" "+at+", "+lanes, inOut(z.register)) })
}

func (a *neon) storePart(p Ptr, x Vec, part Part) {
	r := x.held()
	a.byLanes(p, part, func(form, at, lanes string) { a.op("VST1"+form+" "+lanes+", "+at, in(r)) })
}

// byLanes moves a part of 0 to 4 words, as NEON has no masked moves: four words, or else the first, a pair, and the third.
func (a *neon) byLanes(p Ptr, part Part, move func(form, at, lanes string)) {
	skipUnless := func(bit, instructions int) {
		a.op(fmt.Sprintf("TBZ $%d, R#, %d(PC)", bit, instructions+1), in(part.words.register))
	}
	a.together(func() {
		a.op(fmt.Sprintf("ADD $%d, R#, R27", p.offset), in(p.base.register))
		skipUnless(2, 1)
		move("", "(R27)", "[V#.S4]")
		skipUnless(0, 1)
		move("", "(R27)", "V#.S[0]")
		skipUnless(1, 3)
		move(".P", "8(R27)", "V#.D[0]")
		skipUnless(0, 1)
		move("", "(R27)", "V#.S[2]")
	})
}

func (a *neon) prefetch(p Ptr, level int) {
	a.op(fmt.Sprintf("PRFM (R#), PLDL%dKEEP", level), in(p.Address().loaded()))
}

func (a *neon) loadWidenedPart(z Vec, p Ptr, part Part) { a.widen(z, a.vec(F64), part.Load(p)) }

func (a *neon) storeNarrowed(p Ptr, x Vec, part Part) {
	half := a.vec(F32)
	a.word(0x0e616800, "fcvtn v#.2s, v#.2d", out(half.register), in(x.held()))
	if part.Whole() {
		a.storeBytes(p, half, 8)
		return
	}
	a.storePart(p, half, part)
}
