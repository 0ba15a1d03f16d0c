package simd

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// integer is x as an operand that may be immediate.
func (a *x86) integer(x Int) x86Operand {
	if x.isConstant() {
		return fixed(operand.I32(x.value))
	}
	return a.r(in(x.register))
}

func (a *x86) setInt(z Int, value int) { a.op("MOVQ", a.integer(a.Int(value)), a.r(out(z.register))) }

func (a *x86) scalar(o op, z, x, y Int) {
	if scale := map[op]uint8{"add2": 2, "add4": 4, "add8": 8}[o]; scale != 0 {
		base, index := in(x.loaded()), in(y.loaded())
		a.op("LEAQ", x86Operand{uses: []*use{base, index}, resolve: func() operand.Op {
			return operand.Mem{Base: x86General[base.physical], Index: x86General[index.physical], Scale: scale}
		}}, a.r(out(z.register)))
		return
	}
	z.variable = true
	z.Set(x)
	switch o {
	case "min", "max":
		other := y.loaded()
		a.together(func() {
			a.op("CMPQ", a.r(in(z.register)), a.r(in(other)))
			a.op(map[op]string{"min": "CMOVQGT", "max": "CMOVQLT"}[o], a.r(in(other)), a.r(inOut(z.register)))
		})
	default:
		opcode := map[op]string{"add": "ADDQ", "sub": "SUBQ", "mul": "IMULQ", "and": "ANDQ", "shl": "SHLQ"}[o]
		a.op(opcode, a.integer(y), a.r(inOut(z.register)))
	}
}

func (a *x86) loadInt(z Int, p Ptr) {
	opcode := map[Kind]string{U8: "MOVBQZX", U16: "MOVWQZX", I32: "MOVLQSX", U32: "MOVLQZX", F32: "MOVLQZX", I64: "MOVQ", F64: "MOVQ"}[p.kind]
	a.op(opcode, a.memory(p), a.r(out(z.register)))
}

func (a *x86) storeInt(p Ptr, x Int) {
	size := p.kind.size()
	a.op(map[int]string{1: "MOVB", 2: "MOVW", 4: "MOVL", 8: "MOVQ"}[size], a.sized(in(x.loaded()), size), a.memory(p))
}

func (a *x86) place(l label) { a.emit(func() { a.fn.AddLabel(ir.Label(a.name(l))) }) }

func (a *x86) target(l label) x86Operand {
	return x86Operand{resolve: func() operand.Op { return operand.LabelRef(a.name(l)) }}
}

func (a *x86) jump(l label) { a.op("JMP", a.target(l)) }

func (a *x86) branch(t Test, l label) {
	if c := t.cond.register; c != 0 {
		a.op(a.pick("VTESTPS", "KORTEST"+opmaskWidth(t.cond)), a.r(in(c)), a.r(in(c)))
	} else {
		a.op("CMPQ", a.r(in(t.x.loaded())), a.integer(t.y))
	}
	opcode := map[op]string{"eq": "JEQ", "ne": "JNE", "lt": "JLT", "ge": "JGE", "any": "JNE", "none": "JEQ"}
	a.op(opcode[t.relation], a.target(l))
}
