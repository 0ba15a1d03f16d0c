package simd

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

var x86Lanewise = map[op]byKind[string]{
	"add":     {"VADDPS", "VADDPD", "VPADDD", "VPADDD", "VPADDQ"},
	"sub":     {"VSUBPS", "VSUBPD", "VPSUBD", "VPSUBD", "VPSUBQ"},
	"mul":     {"VMULPS", "VMULPD", "VPMULLD", "VPMULLD", ""},
	"div":     {f32: "VDIVPS", f64: "VDIVPD"},
	"sqrt":    {f32: "VSQRTPS", f64: "VSQRTPD"},
	"max":     {"VMAXPS", "VMAXPD", "VPMAXSD", "VPMAXUD", ""},
	"min":     {"VMINPS", "VMINPD", "VPMINSD", "VPMINUD", ""},
	"and":     {"VANDPS", "VANDPD", "VANDPS", "VANDPS", "VANDPD"},
	"or":      {"VORPS", "VORPD", "VORPS", "VORPS", "VORPD"},
	"xor":     {"VXORPS", "VXORPD", "VXORPS", "VXORPS", "VXORPD"},
	"andnot":  {"VANDNPS", "VANDNPD", "VANDNPS", "VANDNPS", "VANDNPD"},
	"round":   {f32: "VCVTPS2DQ"},
	"tofloat": {i32: "VCVTDQ2PS"},
}

// precision ends the name of an instruction on floats of a size.
func precision(size int) string { return map[int]string{4: "PS", 8: "PD"}[size] }

// width ends the name of an instruction on integers of a size.
func width(size int) string { return map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}[size] }

func opmaskWidth(c Cond) string { return map[int]string{4: "W", 8: "B"}[c.size] }

func (a *x86) constant(z Vec, c constant) {
	switch {
	case c.zero():
		result := a.sized(out(z.register), 16)
		a.later(func() { a.write("VXORPS", result, result, result) }, result)
	case len(c) == 1:
		a.op("VBROADCASTSD", a.data(c), a.out(z))
	default:
		a.op("VMOVUPS", a.data(c), a.out(z))
	}
}

func (a *x86) lanewise(o op, z Vec, inputs ...Vec) {
	opcode := lookUp(x86Lanewise, o, z.kind)
	if len(inputs) == 1 {
		a.op(opcode, a.in(inputs[0]), a.out(z))
		return
	}
	x, y := inputs[0], inputs[1]
	// VANDN inverts x, and VMAX and VMIN pass on a NaN from y.
	if o == "andnot" || (o == "max" || o == "min") && z.kind.float() {
		x, y = y, x
	} else if o != "sub" && o != "div" {
		x, y = a.preferSecond(x, y)
	}
	a.op(opcode, a.source(y), a.in(x), a.out(z))
	a.making(z.register).masked = func(merged Vec, c Cond, others Vec) bool {
		if c.size != z.kind.size() {
			return false
		}
		second, first := a.source(y), a.in(x)
		a.copy(merged.register, others.loaded())
		a.op(opcode, second, first, a.r(in(c.register)), a.r(inOut(merged.register)))
		return true
	}
}

// mulAdd picks the form of FMA that overwrites whichever operand shares the result's register.
func (a *x86) mulAdd(negate bool, z, x, y, addend Vec) {
	x, y = a.preferSecond(x, y)
	factor, other, sum, result := a.in(x), x86Operand{}, a.source(addend), a.out(z)
	if sum.inMemory() {
		other = a.in(y)
	} else {
		other = a.source(y)
		sum.uses[0].foldable = !other.inMemory()
	}
	opcode := func(order string) string {
		return either(negate, "VFNMADD", "VFMADD") + order + precision(z.kind.size())
	}
	form := func(order string, memory, register x86Operand) { a.write(opcode(order), memory, register, result) }
	isResult := func(o x86Operand) bool { return !o.inMemory() && o.uses[0].physical == result.uses[0].physical }
	a.later(func() {
		switch {
		case isResult(sum):
			form("231", other, factor)
		case isResult(other):
			form("213", sum, factor)
		default:
			if !isResult(factor) {
				a.write("VMOVUPS", factor, result)
			}
			if other.inMemory() {
				form("132", other, sum)
			} else {
				form("213", sum, other)
			}
		}
	}, sum, factor, other, result)
	a.making(z.register).masked = func(merged Vec, c Cond, others Vec) bool {
		if others.register == 0 || others.register != addend.register || c.size != z.kind.size() {
			return false
		}
		second, first := a.source(y), a.in(x)
		a.copy(merged.register, others.register)
		a.op(opcode("231"), second, first, a.r(in(c.register)), a.r(inOut(merged.register)))
		return true
	}
}

func (a *x86) mulAddLane(z, x, y Vec, lane int, addend Vec) {
	a.mulAdd(false, z, x, y.Lane(lane), addend)
}

func (a *x86) shift(o op, z, x Vec, bits int) {
	a.op(map[op]string{"shl": "VPSLL", "shr": "VPSRL", "sar": "VPSRA"}[o]+width(z.kind.size()), imm8(bits), a.in(x), a.out(z))
}

func (a *x86) widen(lo, hi, x Vec) {
	whole, upper, half := x.loaded(), a.register(vector), a.bytes/2
	a.op(a.pick("VEXTRACTF128", "VEXTRACTF64X4"), imm8(1), a.r(in(whole)), a.sized(out(upper), half))
	a.op("VCVTPS2PD", a.sized(in(whole), half), a.out(lo))
	a.op("VCVTPS2PD", a.sized(in(upper), half), a.out(hi))
}

func (a *x86) narrow(z, lo, hi Vec) {
	lower, upper, half := a.register(vector), a.register(vector), a.bytes/2
	a.op(a.pick("VCVTPD2PSY", "VCVTPD2PS"), a.in(lo), a.sized(out(lower), half))
	a.op(a.pick("VCVTPD2PSY", "VCVTPD2PS"), a.in(hi), a.sized(out(upper), half))
	a.op(a.pick("VINSERTF128", "VINSERTF64X4"), imm8(1), a.sized(in(upper), half), a.r(in(lower)), a.out(z))
}

func (a *x86) compare(o op, c Cond, x, y Vec) {
	result := a.r(out(c.register))
	if x.kind.float() {
		predicate := map[op]int{"eq": 0x00, "ne": 0x04, "lt": 0x11, "le": 0x12, "ge": 0x1d, "gt": 0x1e}[o]
		a.op("VCMP"+precision(c.size), imm8(predicate), a.source(y), a.in(x), result)
		return
	}
	require(o == "eq" || o == "lt" || o == "gt", "there is no %s of %s", o, x.kind)
	if o == "lt" {
		x, y = y, x
	}
	a.op(either(o == "eq", "VPCMPEQ", "VPCMPGT")+width(c.size), a.source(y), a.in(x), result)
}

func (a *x86) hasBit(c Cond, x, bit Vec) {
	if a.evex {
		a.op("VPTESTMD", a.source(bit), a.in(x), a.r(out(c.register)))
		return
	}
	a.compare("eq", c, x.And(bit), bit)
}

func (a *x86) logic(o op, c Cond, conds ...Cond) {
	switch {
	case a.evex:
		var operands []x86Operand
		for _, d := range conds {
			operands = append(operands, a.r(in(d.register)))
		}
		opcode := map[op]string{"and": "KAND", "or": "KOR", "andnot": "KANDN", "not": "KNOT"}[o]
		a.op(opcode+opmaskWidth(c), append(operands, a.r(out(c.register)))...)
	case o == "not":
		a.lanewise("xor", c.asVec(), conds[0].asVec(), a.I32(-1))
	default:
		a.lanewise(o, c.asVec(), conds[0].asVec(), conds[1].asVec())
	}
}

func (a *x86) choose(z Vec, c Cond, x, y Vec) {
	if !a.evex {
		a.op("VBLENDVPS", a.in(c.asVec()), a.source(x), a.in(y), a.out(z))
	} else if masked := a.justMade(x.register).masked; masked == nil || !masked(z, c, y) {
		a.op("VBLENDM"+precision(c.size), a.source(x), a.in(y), a.r(in(c.register)), a.out(z))
	}
}

func (a *x86) keep(z Vec, c Cond, x Vec) {
	if a.evex {
		a.op("VMOVU"+precision(c.size)+".Z", a.in(x), a.r(in(c.register)), a.out(z))
		return
	}
	a.lanewise("and", z, c.asVec(), x)
}

func (a *x86) compress(c Cond, x Vec) (Vec, Int) {
	z, lanes := a.vec(x.kind), a.newInt()
	a.op(a.pick("VMOVMSKPS", "KMOVW"), a.r(in(c.register)), a.sized(out(lanes.register), 4))
	if a.evex { // in place, since some CPUs wait for the old value of the result's register
		a.copy(z.register, x.loaded())
		result, kept := a.r(inOut(z.register)), a.r(in(c.register))
		a.later(func() { a.write("VCOMPRESSPS.Z", result, kept, result) }, result, kept)
		return z, lanes.OnesCount()
	}
	table, from := a.newInt(), a.vec(U32)
	a.op("LEAQ", a.data(compressions()), a.r(out(table.register)))
	nibbles := table.Ptr(U32).Add(lanes).Splat()
	a.op("VPSRLVD", a.r(in(a.indices(func(lane int) int { return 4 * lane }).held())), a.in(nibbles), a.out(from))
	a.lookUp(z, []Vec{c.Keep(x)}, from)
	return z, lanes.OnesCount()
}

// compressions has 32 bits for each set of eight lanes. Their nibbles list the lanes of the set, and then the others.
func compressions() constant {
	table := make(constant, 256/2)
	for set := range 256 {
		shift := set % 2 * 32
		for _, member := range []int{1, 0} {
			for lane := range 8 {
				if set>>lane&1 == member {
					table[set/2] |= uint64(lane) << shift
					shift += 4
				}
			}
		}
	}
	return table
}

func (a *x86) flags(z Int, x, significant Vec, size int) {
	if a.evex {
		found := a.register(opmask)
		a.together(func() { // a mask of 64 lanes must not be spilled
			a.op("VPTESTM"+width(size), a.source(x), a.in(significant), a.r(out(found)))
			a.op(either(size == 1, "KMOVQ", "KMOVW"), a.r(in(found)), a.sized(out(z.register), either(size == 1, 8, 4)))
		})
		return
	}
	zero := a.vec(x.kind)
	a.op("VPCMPEQ"+width(size), a.r(in(a.U32(0).held())), a.in(x.And(significant)), a.out(zero))
	a.op(map[int]string{1: "VPMOVMSKB", 4: "VMOVMSKPS", 8: "VMOVMSKPD"}[size], a.in(zero), a.sized(out(z.register), 4))
	a.op("XORL", fixed(operand.I32(uint32(1<<(a.bytes/size)-1))), a.sized(inOut(z.register), 4))
}

func (a *x86) wordFlags(xs []Vec, significant Vec) Int {
	if a.evex { // masks of more than 16 lanes must not be spilled, so it is general registers that are joined last
		var pairs []Int
		for pair := range slices.Chunk(xs, 2) {
			lo, hi, z := a.register(opmask), a.register(opmask), a.newInt()
			a.op("VPTESTMQ", a.source(pair[0]), a.in(significant), a.r(out(lo)))
			a.op("VPTESTMQ", a.source(pair[1]), a.in(significant), a.r(out(hi)))
			a.op("KUNPCKBW", a.r(in(lo)), a.r(in(hi)), a.r(out(lo)))
			a.op("KMOVW", a.r(in(lo)), a.sized(out(z.register), 4))
			pairs = append(pairs, z)
		}
		return joinPairs(pairs, func(round int, lo, hi Int) Int { return lo.Add(hi.Times(1 << (16 << round))) })
	}
	var zeros []Vec
	for _, x := range xs {
		zeros = append(zeros, x.And(significant).As(I64).Eq(Vec{b: a.Builder, register: a.I64(0).held(), kind: I64}).asVec())
	}
	// Packing keeps to the halves of a register. Each is left with two flags of every Vec, which two shuffles put in order.
	packed := joinPairs(zeros, func(round int, lo, hi Vec) Vec {
		z := a.vec(I32)
		a.op(either(round < 2, "VPACKSSDW", "VPACKSSWB"), a.in(hi), a.in(lo), a.out(z))
		return z
	})
	quarters, ordered, z := a.vec(I32), a.vec(I32), a.newInt()
	a.op("VPERMQ", imm8(0b11_01_10_00), a.in(packed), a.out(quarters))
	a.op("VPSHUFB", a.source(a.Table(U32, func(lane int) float64 { return float64(0x09080100 + 0x02020202*(lane%4)) })), a.in(quarters), a.out(ordered))
	a.op("VPMOVMSKB", a.in(ordered), a.sized(out(z.register), 4))
	a.op("NOTL", a.sized(inOut(z.register), 4))
	return z
}

func (a *x86) splat(z Vec, n Int) {
	size := z.kind.size()
	source := a.sized(in(n.loaded()), size)
	if !a.evex {
		low := a.register(vector)
		a.op("VMOV"+width(size), source, a.sized(out(low), 16))
		source = a.sized(in(low), 16)
	}
	a.op("VPBROADCAST"+width(size), source, a.out(z))
}

func (a *x86) indices(from func(lane int) int) Vec {
	return a.Table(I32, func(lane int) float64 { return float64(from(lane)) })
}

func (a *x86) shuffle(z, x Vec, from []int) {
	if slices.Max(from) == 0 {
		a.op("VBROADCASTSS", a.sized(in(x.loaded()), 16), a.out(z))
		return
	}
	a.op("VPERMPS", a.in(x), a.in(a.indices(func(lane int) int { return from[lane] })), a.out(z))
}

func (a *x86) swap(z, x Vec, bytes int) {
	const neighbours, halves = 0b10_11_00_01, 0b01_00_11_10
	switch {
	case bytes <= 8:
		a.op("VPERMILPS", imm8(map[int]int{4: neighbours, 8: halves}[bytes]), a.in(x), a.out(z))
	case a.evex:
		a.op("VSHUFF32X4", imm8(map[int]int{16: neighbours, 32: halves}[bytes]), a.in(x), a.in(x), a.out(z))
	default:
		a.op("VPERM2F128", imm8(1), a.in(x), a.in(x), a.out(z))
	}
}

func (a *x86) slide(z, x, before Vec, bytes int) {
	if a.evex {
		a.op("VALIGND", imm8((64-bytes)/4), a.in(before), a.in(x), a.out(z))
		return
	}
	middle := z // the upper half of before, then the lower half of x
	if bytes != 16 {
		middle = a.vec(z.kind)
	}
	a.op("VPERM2F128", imm8(0x21), a.in(x), a.in(before), a.out(middle))
	if bytes < 16 {
		a.op("VPALIGNR", imm8(16-bytes), a.in(middle), a.in(x), a.out(z))
	} else if bytes > 16 {
		a.op("VPALIGNR", imm8(32-bytes), a.in(before), a.in(middle), a.out(z))
	}
}

func (a *x86) transpose(rows []Vec) []Vec {
	rows = transposeQuads(rows, func(x, y Vec, size, half int) Vec {
		z := a.vec(x.kind)
		a.op("VUNPCK"+[]string{"L", "H"}[half]+precision(size), a.in(y), a.in(x), a.out(z))
		return z
	})
	// Each round parts the 128-bit lanes of two registers into the even and the odd.
	for distance := 16 / rows[0].kind.size(); distance < len(rows); distance *= 2 {
		next := make([]Vec, len(rows))
		for i := range next {
			selector := either(a.evex, []int{0x88, 0xdd}, []int{0x20, 0x31})[i/distance%2]
			next[i] = a.vec(rows[i].kind)
			a.op(a.pick("VPERM2F128", "VSHUFF32X4"), imm8(selector), a.in(rows[i|distance]), a.in(rows[i&^distance]), a.out(next[i]))
		}
		rows = next
	}
	return rows
}

func (a *x86) lookUp(z Vec, table []Vec, index Vec) {
	a.op("VPERMPS", a.source(table[0]), a.in(index), a.out(z))
}

func (a *x86) load(z Vec, p Ptr) {
	at := addressOf(p)
	a.op("VMOVUPS", a.memoryAt(at), a.out(z))
	a.code[len(a.code)-1].loads, a.fromMemory[z.register] = &at, true
}

func (a *x86) loadSplat(z Vec, p Ptr) {
	a.op(map[int]string{4: "VBROADCASTSS", 8: "VBROADCASTSD"}[p.kind.size()], a.memory(p), a.out(z))
}

func (a *x86) loadNarrow(z Vec, p Ptr) {
	switch {
	case p.kind != BF16:
		a.op(map[Kind]string{U8: "VPMOVZXBD", U16: "VPMOVZXWD", I8: "VPMOVSXBD", F16: "VCVTPH2PS"}[p.kind], a.memory(p), a.out(z))
	case a.evex:
		a.shift("shl", z, p.As(U16).Load(), 16)
	default: // one shuffle puts each value above two bytes of zeros
		twice, bytes := a.vec(U32), a.Table(U32, func(lane int) float64 { return float64(0x01008080 + 0x02020000*lane) })
		a.op("VBROADCASTI128", a.memory(p), a.out(twice))
		a.op("VPSHUFB", a.r(in(bytes.held())), a.in(twice), a.out(z))
	}
}

func (a *x86) loadWidened(z Vec, p Ptr) { a.op("VCVTPS2PD", a.memory(p), a.out(z)) }

func (a *x86) loadPart(z Vec, p Ptr, part Part) {
	suffix := precision(part.cond.size)
	a.op(a.pick("VMASKMOV"+suffix, "VMOVU"+suffix+".Z"), a.memory(p), a.r(in(part.cond.register)), a.out(z))
}

func (a *x86) store(p Ptr, x Vec) { a.op("VMOVUPS", a.in(x), a.memory(p)) }

func (a *x86) storeNarrow(p Ptr, x Vec) {
	whole, half := x.loaded(), a.register(vector)
	switch {
	case p.kind == F16:
		a.op("VCVTPS2PH", imm8(0), a.r(in(whole)), a.sized(out(half), a.bytes/2))
	case a.evex:
		a.op("VPMOVDW", a.r(in(whole)), a.sized(out(half), a.bytes/2))
	default:
		upper := a.register(vector)
		a.op("VEXTRACTI128", imm8(1), a.r(in(whole)), a.sized(out(upper), 16))
		a.op("VPACKUSDW", a.sized(in(upper), 16), a.sized(in(whole), 16), a.sized(out(half), 16))
	}
	a.op("VMOVUPS", a.sized(in(half), a.bytes/2), a.memory(p))
}

func (a *x86) storeInt8(p Ptr, xs []Vec) {
	if a.evex {
		for i, x := range xs {
			a.op("VPMOVDB", a.in(x), a.memory(p.At(i*a.Lanes(I32))))
		}
		return
	}
	bytes := joinPairs(xs, func(round int, lo, hi Vec) Vec {
		z := a.vec(I32)
		a.op([]string{"VPACKSSDW", "VPACKSSWB"}[round], a.in(hi), a.in(lo), a.out(z))
		return z
	})
	a.store(p, bytes.Shuffle(func(lane int) int { return lane/2 + lane%2*4 })) // each half of a register was packed by itself
}

func (a *x86) storeFirst(p Ptr, x Vec) {
	a.op(map[int]string{4: "VMOVSS", 8: "VMOVSD"}[p.kind.size()], a.sized(in(x.loaded()), 16), a.memory(p))
}

func (a *x86) storePart(p Ptr, x Vec, part Part) {
	a.op(a.pick("VMASKMOV", "VMOVU")+precision(part.cond.size), a.in(x), a.r(in(part.cond.register)), a.memory(p))
}

func (a *x86) prefetch(p Ptr, level int) {
	a.op(either(level == 1, "PREFETCHT0", "PREFETCHT1"), a.memory(p))
	a.code[len(a.code)-1].isHint = true
}

func (a *x86) halfMask(part Part) x86Operand {
	if a.evex {
		return a.r(in(part.cond.register))
	}
	return a.sized(in(part.cond.register), 16)
}

func (a *x86) loadWidenedPart(z Vec, p Ptr, part Part) {
	half := a.register(vector)
	a.op(a.pick("VMASKMOVPS", "VMOVUPS.Z"), a.memory(p), a.halfMask(part), a.sized(out(half), a.bytes/2))
	a.op("VCVTPS2PD", a.sized(in(half), a.bytes/2), a.out(z))
}

func (a *x86) storeNarrowed(p Ptr, x Vec, part Part) {
	half := a.register(vector)
	a.op(a.pick("VCVTPD2PSY", "VCVTPD2PS"), a.in(x), a.sized(out(half), a.bytes/2))
	if part.Whole() {
		a.op("VMOVUPS", a.sized(in(half), a.bytes/2), a.memory(p))
		return
	}
	a.op(a.pick("VMASKMOVPS", "VMOVUPS"), a.sized(in(half), a.bytes/2), a.halfMask(part), a.memory(p))
}
