package simd

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// AMD64 returns the assembly file of the loops, for AVX2 with FMA and for AVX-512.
func AMD64(loops []Loop, constraint string) ([]byte, error) {
	file := ir.NewFile()
	file.Includes = []string{"textflag.h"}
	signature, err := gotypes.ParseSignature("func(args *struct{})")
	if err != nil {
		return nil, err
	}
	constants := map[string]constant{}
	for _, l := range loops {
		for _, t := range []Target{{Name: "AVX2", Registers: 16, bytes: 32}, {Name: "AVX512", Registers: 32, bytes: 64}} {
			fn := ir.NewFunction(l.Symbol(t.Name))
			fn.SetSignature(signature)
			t.backend = func(b *Builder) backend { return &x86{b, fn, constants, map[register]bool{}, t.bytes == 64} }
			b := l.build(t)
			b.print()
			fn.Nodes = dropCompares(fn.Nodes)
			if fn.AllocLocal(b.frameSize()); b.frameSize() == 0 {
				fn.Attributes = attr.NOSPLIT
			}
			file.AddSection(fn)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		data := ir.NewStaticGlobal(name)
		data.Attributes = attr.RODATA | attr.NOPTR
		for i := range max(4, len(constants[name])) {
			data.Append(operand.U64(constants[name].word(i)))
		}
		file.AddSection(data)
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "gen"}).Print(file)
	notice, rest, _ := strings.Cut(avoFiller.ReplaceAllString(string(text), "$1"), "\n\n")
	return []byte(notice + "\n\n//go:build " + constraint + "\n\n" + rest), err
}

// avoFiller is the gap that avo leaves before a label, and its comment with the stand-in signature.
var avoFiller = regexp.MustCompile(`\n(\nl)|// func .*\n`)

// x86 is the back end of both AVX2 and AVX-512. Operands are in Go's order, result last.
type x86 struct {
	*Builder
	fn         *ir.Function
	constants  map[string]constant
	fromMemory map[register]bool // results of whole loads
	evex       bool              // AVX-512
}

// x86General leaves out SP, BP and R15.
var x86General = []reg.GPPhysical{
	reg.RAX, reg.RBX, reg.RCX, reg.RDX, reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14,
}

// x86Slots, the last general register, points to the spilled vectors if there are any. SP is not aligned for them.
var x86Slots = reg.R14

func (a *x86) registers(c class) int {
	return [...]int{general: len(x86General) - min(a.frame[vector], 1), vector: a.Registers, opmask: 7}[c]
}

func (a *x86) condClass() class { return either(a.evex, opmask, vector) }

// An x86Operand becomes an operand of avo's once its registers are allocated.
type x86Operand struct {
	uses      []*use
	resolve   func() operand.Op
	broadcast bool
}

func fixed(o operand.Op) x86Operand { return x86Operand{resolve: func() operand.Op { return o }} }

func (o x86Operand) inMemory() bool { return o.uses == nil || o.uses[0].folded }

func imm8(n int) x86Operand { return fixed(operand.U8(n)) }

// r is a whole register.
func (a *x86) r(u *use) x86Operand {
	if a.classes[u.register] == vector {
		return a.sized(u, a.bytes)
	}
	return a.sized(u, 8)
}

// sized is the low bytes of a register.
func (a *x86) sized(u *use, bytes int) x86Operand {
	spec := map[int]reg.Spec{1: reg.S8, 2: reg.S16, 4: reg.S32, 8: reg.S64, 16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes]
	return x86Operand{uses: []*use{u}, resolve: func() operand.Op {
		if u.address.base != nil {
			return x86Address(u.address)
		} else if u.folded {
			return a.slot(a.classes[u.register], u.address.offset)
		}
		switch a.classes[u.register] {
		case general:
			return reg.LookupPhysical(reg.KindGP, x86General[u.physical].PhysicalIndex(), spec)
		case opmask:
			return reg.LookupPhysical(reg.KindOpmask, reg.Index(u.physical+1), spec) // K0 cannot mask
		}
		return reg.LookupPhysical(reg.KindVector, reg.Index(u.physical), spec)
	}}
}

func (a *x86) in(x Vec) x86Operand  { return a.r(in(x.loaded())) }
func (a *x86) out(z Vec) x86Operand { return a.r(out(z.register)) }

// source is x as the one operand that may be in memory.
func (a *x86) source(x Vec) x86Operand {
	if x.constant == nil || a.evex && len(x.constant) == 1 && !x.constant.repeats(x.kind.size()) {
		o := a.in(x)
		o.uses[0].foldable = true
		return o
	}
	o := a.data(x.constant)
	o.broadcast = a.evex && len(x.constant) == 1
	return o
}

// preferSecond swaps the operands of an operation that commutes if only the first could be read from memory.
func (a *x86) preferSecond(x, y Vec) (Vec, Vec) {
	if y.constant == nil && (x.constant != nil || a.fromMemory[x.register]) {
		return y, x
	}
	return x, y
}

func (a *x86) data(c constant) x86Operand {
	a.constants[c.name()] = c
	return fixed(operand.NewDataAddr(operand.NewStaticSymbol(c.name()), 0))
}

func (a *x86) memory(p Ptr) x86Operand { return a.memoryAt(addressOf(p)) }

func (a *x86) memoryAt(at address) x86Operand {
	return x86Operand{uses: at.uses(), resolve: func() operand.Op { return x86Address(at) }}
}

func x86Address(at address) operand.Mem {
	m := operand.Mem{Base: x86General[at.base.physical], Disp: at.offset}
	if at.index != nil {
		m.Index, m.Scale = x86General[at.index.physical], uint8(at.scale)
	}
	return m
}

func (a *x86) indexed(p Ptr, n Int) Ptr {
	require(p.index == index{}, "a pointer is Indexed twice")
	p.index = index{n.loaded(), p.kind.size()}
	return p
}

// op appends an instruction.
func (a *x86) op(opcode string, operands ...x86Operand) {
	a.later(func() { a.write(opcode, operands...) }, operands...)
}

// later appends an instruction whose form depends on the registers that its operands get.
func (a *x86) later(print func(), operands ...x86Operand) {
	var uses []*use
	for _, o := range operands {
		uses = append(uses, o.uses...)
	}
	a.emit(print, uses...)
}

func (a *x86) write(opcode string, operands ...x86Operand) {
	i := &ir.Instruction{Opcode: opcode}
	for _, o := range operands {
		i.Operands = append(i.Operands, o.resolve())
		if o.broadcast {
			i.Suffixes = []string{"BCST"}
		}
	}
	if last := len(i.Operands) - 1; a.note != "" {
		i.Operands[last], a.note = noted{i.Operands[last], a.note}, ""
	}
	a.fn.AddInstruction(i)
}

// noted is a last operand that prints a comment after it.
type noted struct {
	operand.Op
	note string
}

func (n noted) Asm() string { return n.Op.Asm() + " // " + n.note }

// pick is the opcode for AVX2 or that for AVX-512.
func (a *x86) pick(vex, evex string) string { return either(a.evex, evex, vex) }

func (a *x86) enter(args Int) {
	a.op("MOVQ", fixed(operand.NewParamAddr("args", 0)), a.r(out(args.register)))
	a.emit(func() {
		if a.frame[vector] > 0 {
			a.write("LEAQ", fixed(operand.NewStackAddr(a.frame[general]+a.frame[opmask]+a.bytes)), fixed(x86Slots))
			a.write("ANDQ", fixed(operand.I32(-a.bytes)), fixed(x86Slots))
		}
	})
}

func (a *x86) leave() {
	a.op("VZEROUPPER")
	a.op("RET")
}

var x86Move = map[class]string{general: "MOVQ", vector: "VMOVUPS", opmask: "KMOVW"}

func (a *x86) move(c class, to, from *use) { a.write(x86Move[c], a.r(from), a.r(to)) }

func (a *x86) spill(r register, offset int) {
	a.op(x86Move[a.classes[r]], a.r(in(r)), x86Operand{resolve: func() operand.Op { return a.slot(a.classes[r], offset) }})
}

func (a *x86) reload(r register, offset int) {
	a.op(x86Move[a.classes[r]], x86Operand{resolve: func() operand.Op { return a.slot(a.classes[r], offset) }}, a.r(out(r)))
}

// slot is the place of a spilled register. The frame holds general registers, then masks, then vectors.
func (a *x86) slot(c class, offset int) operand.Mem {
	if c == vector {
		return operand.Mem{Base: x86Slots, Disp: offset}
	}
	return operand.NewStackAddr(map[class]int{opmask: a.frame[general]}[c] + offset)
}

// frameSize allows for aligning the vectors' slots.
func (b *Builder) frameSize() int {
	return b.frame[general] + b.frame[opmask] + b.frame[vector] + min(b.frame[vector], b.bytes)
}
