package simd

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// integer is x as an operand that may be immediate.
func (a *x86) integer(x Int) x86Operand {
	if x.isConstant() {
		return fixed(operand.I32(x.value))
	}
	o := a.r(in(x.register))
	o.uses[0].foldable = true
	return o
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
	if o == "add" {
		a.add(z, x, y)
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
		opcode := map[op]string{"sub": "SUBQ", "mul": "IMULQ", "and": "ANDQ", "shl": "SHLQ", "shr": "SHRQ"}[o]
		a.op(opcode, a.integer(y), a.r(inOut(z.register)))
	}
}

// add needs no copy where the result has a register of its own.
func (a *x86) add(z, x, y Int) {
	first, second, result := a.r(in(x.loaded())), a.integer(y), a.r(out(z.register))
	a.later(func() {
		switch inResult := func(o x86Operand) bool { return !o.inMemory() && o.uses[0].physical == result.uses[0].physical }; {
		case inResult(first):
			a.write("ADDQ", second, result)
		case inResult(second):
			a.write("ADDQ", first, result)
		case y.isConstant():
			a.write("LEAQ", fixed(operand.Mem{Base: x86General[first.uses[0].physical], Disp: y.value}), result)
		case second.inMemory():
			a.write("MOVQ", second, result)
			a.write("ADDQ", first, result)
		default:
			a.write("LEAQ", fixed(operand.Mem{Base: x86General[first.uses[0].physical], Index: x86General[second.uses[0].physical], Scale: 1}), result)
		}
	}, first, second, result)
}

func (a *x86) exp2(z, x Int) {
	a.setInt(z, 0)
	a.op("BTSQ", a.r(in(x.loaded())), a.r(inOut(z.register)))
}

// onesCount works in place, since some CPUs wait for the old value of the result's register.
func (a *x86) onesCount(z, x Int) {
	a.copy(z.register, x.loaded())
	result := a.r(inOut(z.register))
	a.later(func() { a.write("POPCNTQ", result, result) }, result)
}

func (a *x86) loadInt(z Int, p Ptr) {
	opcode := map[Kind]string{U8: "MOVBQZX", U16: "MOVWQZX", I32: "MOVLQSX", U32: "MOVLQZX", F32: "MOVLQZX", I64: "MOVQ", F64: "MOVQ"}[p.kind]
	at := addressOf(p)
	a.op(opcode, a.memoryAt(at), a.r(out(z.register)))
	last := a.making(z.register)
	if opcode == "MOVQ" {
		last.loads = &at
	}
	if p.kind.size() == 1 || p.kind.size() == 4 {
		last.address = &p
	}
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
	} else if p := t.loadedFrom; p != nil {
		a.op(either(p.kind.size() == 1, "CMPB", "CMPL"), a.memory(*p), imm8(0))
	} else {
		x := a.r(in(t.x.loaded()))
		x.uses[0].foldable = true
		a.op("CMPQ", x, a.integer(t.y))
	}
	opcode := map[op]string{"eq": "JEQ", "ne": "JNE", "lt": "JLT", "ge": "JGE", "any": "JNE", "none": "JEQ"}
	a.op(opcode[t.relation], a.target(l))
}

// dropCompares lets a branch on "at least 1" or on 0 take the flags of the arithmetic just before it.
func dropCompares(nodes []ir.Node) (kept []ir.Node) {
	is := func(n int, opcodes ...string) *ir.Instruction {
		if i, ok := nodes[min(max(n, 0), len(nodes)-1)].(*ir.Instruction); ok && slices.Contains(opcodes, i.Opcode) {
			return i
		}
		return nil
	}
	for n, node := range nodes {
		before, compare := is(n-1, "ADDQ", "SUBQ", "ANDQ"), is(n, "CMPQ")
		if before != nil && compare != nil && compare.Operands[0] == before.Operands[1] {
			if branch := is(n+1, "JGE", "JLT"); branch != nil && compare.Operands[1] == operand.I32(1) {
				branch.Opcode = map[string]string{"JGE": "JGT", "JLT": "JLE"}[branch.Opcode]
				continue
			}
			if is(n+1, "JEQ", "JNE") != nil && compare.Operands[1] == operand.I32(0) {
				continue
			}
		}
		kept = append(kept, node)
	}
	return kept
}
