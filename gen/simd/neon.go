package simd

import (
	"bytes"
	"fmt"
)

// ARM64 returns the assembly file of the loops, for NEON.
func ARM64(loops []Loop, constraint string) []byte {
	var file bytes.Buffer
	fmt.Fprintf(&file, "// %s\n\n//go:build %s\n\n#include \"textflag.h\"\n", Notice, constraint)
	t := Target{Name: "NEON", Registers: 32, bytes: 16, backend: func(b *Builder) backend { return &neon{b, &file, map[register]Cond{}} }}
	for _, l := range loops {
		b := l.build(t)
		frame := "NOSPLIT, $0"
		if size := b.frame[vector] + b.frame[general]; size > 0 {
			frame = fmt.Sprintf("$%d", neonFrameStart+size)
		}
		fmt.Fprintf(&file, "\nTEXT ·%s(SB), %s-8\n", l.Symbol(t.Name), frame)
		b.print()
	}
	return tidyNEON(file.String())
}

// neonFrameStart is the first aligned offset past the saved link register.
const neonFrameStart = 16

// neon is the back end of arm64. R27, the assembler's own scratch register, serves here for addresses too.
type neon struct {
	*Builder
	file     *bytes.Buffer
	opposite map[register]Cond // of each condition that is the negation of another
}

// registers counts R0 to R26 without R18.
func (a *neon) registers(c class) int { return map[class]int{general: 26, vector: 32}[c] }

func (a *neon) condClass() class { return vector }

func (a *neon) numbers(uses []*use) []any {
	numbers := make([]any, len(uses))
	for i, u := range uses {
		numbers[i] = u.physical
		if a.classes[u.register] == general && u.physical >= 18 {
			numbers[i] = u.physical + 1
		}
	}
	return numbers
}

// op appends an instruction in Go's syntax, in which each # stands for the number of a register.
func (a *neon) op(text string, uses ...*use) { a.emit(func() { a.write(text, uses...) }, uses...) }

func (a *neon) write(text string, uses ...*use) {
	format := bytes.ReplaceAll([]byte(text), []byte("#"), []byte("%d"))
	if a.note != "" {
		format, a.note = append(format, " // "+a.note...), ""
	}
	fmt.Fprintf(a.file, "\t"+string(format)+"\n", a.numbers(uses)...)
}

// word appends an instruction that Go's assembler lacks, with its text in Arm's syntax as a comment.
// The registers fill the fields Rd, Rn and Rm, in that order.
func (a *neon) word(bits uint32, text string, uses ...*use) {
	a.emit(func() {
		encoded := bits
		for i, u := range uses {
			encoded |= uint32(u.physical) << []int{0, 5, 16}[i]
		}
		a.write(fmt.Sprintf("WORD $0x%08x // %s", encoded, text), uses...)
	}, uses...)
}

func (a *neon) enter(args Int) { a.op("MOVD args+0(FP), R#", out(args.register)) }

func (a *neon) leave() { a.op("RET") }

func (a *neon) move(c class, to, from *use) {
	a.write(map[class]string{general: "MOVD R#, R#", vector: "VMOV V#.B16, V#.B16"}[c], from, to)
}

func (a *neon) spill(r register, offset int) { a.onStack(in(r), offset, "%s %s, %d(RSP)") }

func (a *neon) reload(r register, offset int) { a.onStack(out(r), offset, "%s %[3]d(RSP), %[2]s") }

// onStack moves a register to or from its slot. The general registers' slots follow the vectors'.
func (a *neon) onStack(u *use, offset int, format string) {
	a.emit(func() {
		if a.classes[u.register] == vector {
			a.write(fmt.Sprintf(format, "FMOVQ", "F#", neonFrameStart+offset), u)
		} else {
			a.write(fmt.Sprintf(format, "MOVD", "R#", neonFrameStart+a.frame[vector]+offset), u)
		}
	}, u)
}
