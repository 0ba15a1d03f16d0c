// Package simd lets a loop be written once, in Go, and lowers it to AVX2, AVX-512 and NEON assembly.
//
// A loop is a function that calls a [Builder]. It runs once for each target, and each method that it calls
// on a [Vec], [Int] or [Ptr] appends instructions. Values never change, except those made by Var.
// Registers are allocated afterwards; results that nothing uses are dropped, and what does not fit is spilled.
//
// A Vec is one register, so its lane count depends on the target. Every operation rounds alike on all three,
// which gives lane-by-lane work the same bits everywhere. Work across lanes goes through a [Wide], which always has 16.
// The sign and payload of a NaN that arithmetic makes do differ: never let them reach a result.
package simd

import (
	"fmt"
	"reflect"
	"slices"
)

// A Target is an instruction set.
type Target struct {
	Name      string // as package isa spells it
	Registers int    // how many vector registers it has
	bytes     int    // in each
	backend   func(*Builder) backend
}

// A Builder collects the instructions of one loop for one target.
type Builder struct {
	Target
	asm backend

	entry, code, cold []*instruction // laid out in this order
	heat              float64        // how often the code now being written runs, roughly
	labels            int
	labelNumbers      []int // as printed

	classes []class               // of each register
	held    map[string]register   // constants loaded on entry, by name
	holds   map[register]constant // the reverse
	frame   [opmask + 1]int       // bytes of spilled registers, by class

	args   Int // the address of the loop's arguments
	fields reflect.Type
	note   string // for the comment on the instruction now being printed
}

// A backend appends the instructions of one target. Results come first.
type backend interface {
	registers(c class) int
	condClass() class
	enter(args Int)
	leave()
	move(c class, to, from *use)
	spill(r register, offset int)
	reload(r register, offset int)

	constant(z Vec, c constant)
	lanewise(o op, z Vec, in ...Vec)
	mulAdd(negate bool, z, x, y, addend Vec)
	mulAddLane(z, x, y Vec, lane int, addend Vec)
	shift(o op, z, x Vec, bits int)
	widen(lo, hi, x Vec)
	narrow(z, lo, hi Vec)

	compare(o op, c Cond, x, y Vec)
	hasBit(c Cond, x, bit Vec)
	logic(o op, c Cond, in ...Cond)
	choose(z Vec, c Cond, x, y Vec)
	keep(z Vec, c Cond, x Vec)
	compress(c Cond, x Vec) (Vec, Int)
	flags(z Int, x, significant Vec, size int)
	wordFlags(xs []Vec, significant Vec) Int

	splat(z Vec, n Int)
	shuffle(z, x Vec, from []int)
	swap(z, x Vec, bytes int)
	slide(z, x, before Vec, bytes int)
	transpose(rows []Vec) []Vec
	lookUp(z Vec, table []Vec, index Vec)

	indexed(p Ptr, n Int) Ptr
	load(z Vec, p Ptr)
	loadSplat(z Vec, p Ptr)
	loadNarrow(z Vec, p Ptr)
	loadWidened(z Vec, p Ptr)
	loadPart(z Vec, p Ptr, part Part)
	store(p Ptr, x Vec)
	storeNarrow(p Ptr, x Vec)
	storeInt8(p Ptr, xs []Vec)
	storeFirst(p Ptr, x Vec)
	storePart(p Ptr, x Vec, part Part)
	loadWidenedPart(z Vec, p Ptr, part Part)
	storeNarrowed(p Ptr, x Vec, part Part)
	prefetch(p Ptr, level int)

	setInt(z Int, value int)
	scalar(o op, z, x, y Int)
	exp2(z, x Int)
	onesCount(z, x Int)
	loadInt(z Int, p Ptr)
	storeInt(p Ptr, x Int)

	place(l label)
	jump(l label)
	branch(t Test, l label)
}

// A register is virtual until allocation. Zero is none.
type register int

type class int

const (
	general class = iota
	vector
	opmask
)

// A use is an instruction's mention of a register.
type use struct {
	register
	reads, writes bool
	physical      int

	foldable bool // the instruction could read it from memory
	folded   bool // it does, at address
	address  address
}

// An address is offset + base + index×scale. Without a base it is a place in the frame, and it need have no index.
type address struct {
	base, index   *use
	scale, offset int
}

func addressOf(p Ptr) address {
	at := address{base: in(p.base.loaded()), scale: p.index.size, offset: p.offset}
	if p.index.register != 0 {
		at.index = in(p.index.register)
	}
	return at
}

func (at address) uses() []*use {
	return slices.DeleteFunc([]*use{at.base, at.index}, func(u *use) bool { return u == nil })
}

func in(r register) *use    { return &use{register: r, reads: true} }
func out(r register) *use   { return &use{register: r, writes: true} }
func inOut(r register) *use { return &use{register: r, reads: true, writes: true} }

type instruction struct {
	uses  []*use
	print func() // runs after allocation
	heat  float64
	note  string // the argument that it reads

	isCopy      bool     // of uses[1] to uses[0]
	loads       *address // if it does no more than load the last of uses from there
	isHint      bool     // with an effect that no load can see
	hasEffect   bool     // beyond its registers
	writesEarly bool     // before it has read all its inputs

	hoisted []*instruction // to go before it

	// An instruction that follows at once may do this one's work again in a better form. This one is then dropped, unless it has other readers.
	result  register
	masked  func(z Vec, c Cond, others Vec) (ok bool) // in the lanes where c holds
	address *Ptr                                      // of the byte or the 32 bits that it loads

	label, target label
	neverFalls    bool // through to the next instruction
}

// Lanes is the number of lanes in one Vec of a kind.
func (b *Builder) Lanes(k Kind) int { return b.bytes / k.size() }

func (b *Builder) register(c class) register {
	b.classes = append(b.classes, c)
	return register(len(b.classes) - 1)
}

// emit appends an instruction. One that writes no register is taken to have an effect.
func (b *Builder) emit(print func(), uses ...*use) *instruction {
	i := &instruction{uses: uses, print: print, heat: b.heat, hasEffect: true}
	for _, u := range uses {
		if u.register == 0 {
			panic("a value is used before it is made")
		}
		i.hasEffect = i.hasEffect && !u.writes
	}
	b.code = append(b.code, i)
	return i
}

func (b *Builder) copy(to, from register) {
	t, f := out(to), in(from)
	b.emit(func() {
		if t.physical != f.physical {
			b.asm.move(b.classes[to], t, f)
		}
	}, t, f).isCopy = true
}

// justMade is the last instruction if r is its result, and otherwise an empty one.
func (b *Builder) justMade(r register) *instruction {
	if n := len(b.code); n > 0 && r != 0 && b.code[n-1].result == r {
		return b.code[n-1]
	}
	return &instruction{}
}

// making notes that r is the result of the last instruction, and returns that.
func (b *Builder) making(r register) *instruction {
	last := b.code[len(b.code)-1]
	last.result = r
	return last
}

// capture returns the instructions that write appends, and leaves them out of the code.
func (b *Builder) capture(write func()) []*instruction {
	outer := b.code
	b.code = nil
	write()
	inner := b.code
	b.code = outer
	return inner
}

// together appends what write does as one instruction, so that nothing comes between its steps.
func (b *Builder) together(write func()) *instruction {
	steps := b.capture(write)
	var uses []*use
	written := map[register]bool{}
	for _, step := range steps {
		for _, u := range step.uses {
			u.reads = u.reads && !written[u.register]
		}
		for _, u := range step.uses {
			written[u.register] = written[u.register] || u.writes
		}
		uses = append(uses, step.uses...)
	}
	whole := b.emit(func() {
		for _, step := range steps {
			step.print()
		}
	}, uses...)
	whole.writesEarly = true
	return whole
}

func either[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func require(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Sprintf(format, args...))
	}
}
