package simd

import "fmt"

// integer is the text of x as an operand that may be immediate, and its register if it has one.
func (a *neon) integer(x Int) (string, []*use) {
	if x.isConstant() {
		return fmt.Sprintf("$%d", x.value), nil
	}
	return "R#", []*use{in(x.register)}
}

func (a *neon) setInt(z Int, value int) { a.op(fmt.Sprintf("MOVD $%d, R#", value), out(z.register)) }

func (a *neon) scalar(o op, z, x, y Int) {
	if text := map[op]string{"mul": "MUL R#", "add2": "ADD R#<<1", "add4": "ADD R#<<2", "add8": "ADD R#<<3"}[o]; text != "" {
		a.op(text+", R#, R#", in(y.loaded()), in(x.loaded()), out(z.register))
		return
	}
	if condition := map[op]string{"min": "LT", "max": "GT"}[o]; condition != "" {
		first, second := x.loaded(), y.loaded()
		a.together(func() {
			a.op("CMP R#, R#", in(second), in(first))
			a.op("CSEL "+condition+", R#, R#, R#", in(first), in(second), out(z.register))
		}).writesEarly = false
		return
	}
	if o == "add" && y.isConstant() && y.value < 0 {
		o, y = "sub", a.Int(-y.value)
	}
	text, uses := a.integer(y)
	opcode := map[op]string{"add": "ADD", "sub": "SUB", "and": "AND", "shl": "LSL", "shr": "LSR"}[o]
	a.op(opcode+" "+text+", R#, R#", append(uses, in(x.loaded()), out(z.register))...)
}

func (a *neon) exp2(z, x Int) { a.scalar("shl", z, a.Int(1), x) }

func (a *neon) onesCount(z, x Int) {
	bytes := a.register(vector)
	a.op("FMOVD R#, F#", in(x.loaded()), out(bytes))
	a.op("VCNT V#.B8, V#.B8", in(bytes), out(bytes))
	a.op("VUADDLV V#.B8, V#", in(bytes), out(bytes))
	a.op("FMOVD F#, R#", in(bytes), out(z.register))
}

func (a *neon) loadInt(z Int, p Ptr) {
	opcode := map[Kind]string{U8: "MOVBU", U16: "MOVHU", I32: "MOVW", U32: "MOVWU", F32: "MOVWU", I64: "MOVD", F64: "MOVD"}[p.kind]
	a.op(fmt.Sprintf("%s %d(R#), R#", opcode, p.offset), in(p.base.loaded()), out(z.register))
}

func (a *neon) storeInt(p Ptr, x Int) {
	opcode := map[int]string{1: "MOVB", 2: "MOVH", 4: "MOVW", 8: "MOVD"}[p.kind.size()]
	a.op(fmt.Sprintf("%s R#, %d(R#)", opcode, p.offset), in(x.loaded()), in(p.base.loaded()))
}

func (a *neon) place(l label) { a.emit(func() { fmt.Fprintf(a.file, "%s:\n", a.name(l)) }) }

func (a *neon) branchTo(l label, text string) { a.emit(func() { a.write(text + a.name(l)) }) }

func (a *neon) jump(l label) { a.branchTo(l, "B ") }

func (a *neon) branch(t Test, l label) {
	if c := t.cond.register; c != 0 {
		pairs := a.register(vector)
		a.word(0x6ea0a400, "umaxp v#.4s, v#.4s, v#.4s", out(pairs), in(c), in(c))
		a.op("FMOVD F#, R27", in(pairs))
		a.branchTo(l, map[op]string{"any": "CBNZ", "none": "CBZ"}[t.relation]+" R27, ")
		return
	}
	if opcode := map[op]string{"eq": "CBZ", "ne": "CBNZ"}[t.relation]; opcode != "" && t.y.isConstant() && t.y.value == 0 {
		x := in(t.x.loaded())
		a.emit(func() { a.write(opcode+" R#, "+a.name(l), x) }, x)
		return
	}
	text, uses := a.integer(t.y)
	a.op("CMP "+text+", R#", append(uses, in(t.x.loaded()))...)
	a.branchTo(l, map[op]string{"eq": "BEQ", "ne": "BNE", "lt": "BLT", "ge": "BGE"}[t.relation]+" ")
}

func (a *neon) indexed(p Ptr, n Int) Ptr { return p.Add(n) }
