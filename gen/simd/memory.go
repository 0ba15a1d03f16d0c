package simd

// A Ptr points to elements of one kind. All its offsets count elements.
type Ptr struct {
	base   Int
	offset int // in bytes
	index  index
	kind   Kind
}

// An index is a register that counts elements of a size in bytes. The zero index is none.
type index struct {
	register
	size int
}

// Indexed is Add for a pointer that is only loaded from, stored to or prefetched, before p or n next change.
// It costs no instruction on x86, so one counter can take a loop through several slices.
func (p Ptr) Indexed(n Int) Ptr { return p.base.b.asm.indexed(p, n) }

// At is the pointer n elements on. It costs no instruction, and follows p if that is a variable.
func (p Ptr) At(n int) Ptr {
	p.offset += n * p.kind.size()
	return p
}

// Add is a new pointer n elements on.
func (p Ptr) Add(n Int) Ptr {
	if n.isConstant() {
		p.base = p.base.Plus(n.value * p.kind.size())
		return p
	}
	p.base = p.base.scalar(map[int]op{1: "add", 2: "add2", 4: "add4", 8: "add8"}[p.kind.size()], n)
	return p
}

// As views the same memory as another kind.
func (p Ptr) As(k Kind) Ptr {
	p.kind = k
	return p
}

// Address is where p points. That of a nil slice is zero.
func (p Ptr) Address() Int {
	require(p.index == index{}, "the Address of an Indexed pointer")
	if p.offset == 0 {
		return p.base
	}
	return p.base.Plus(p.offset)
}

// Ptr takes x as an address.
func (x Int) Ptr(k Kind) Ptr { return Ptr{base: x, kind: k} }

// Var returns a copy of p that Set, Step and Advance can change.
func (p Ptr) Var() Ptr { return p.Address().Var().Ptr(p.kind) }

// Set changes a variable.
func (p Ptr) Set(q Ptr) { p.base.Set(q.Address()) }

// Step moves a variable on by n elements.
func (p Ptr) Step(n int) { p.base.Step(n * p.kind.size()) }

// Advance moves a variable on by n elements.
func (p Ptr) Advance(n Int) { p.base.Set(p.Add(n).base) }

// Load reads a Vec. U8 and U16 are extended to U32, I8 to I32, and F16 and BF16 to F32.
func (p Ptr) Load() Vec {
	b := p.base.b
	if p.kind.size() < 4 {
		z := b.vec(p.kind.inRegister())
		b.asm.loadNarrow(z, p)
		return z
	}
	z := b.vec(p.kind)
	b.asm.load(z, p)
	return z
}

// LoadWidened reads as many F32 as an F64 has lanes, and converts them.
func (p Ptr) LoadWidened() Vec {
	require(p.kind == F32, "LoadWidened of %s", p.kind)
	z := p.base.b.vec(F64)
	z.b.asm.loadWidened(z, p)
	return z
}

// Splat reads one element into every lane.
func (p Ptr) Splat() Vec {
	z := p.base.b.vec(p.kind)
	z.b.asm.loadSplat(z, p)
	p.nameArgument()
	return z
}

// Store writes a Vec. An F32 is rounded to F16 with ties to even, and a U32 must fit a U16.
func (p Ptr) Store(x Vec) {
	require(p.kind != BF16, "a store to %s", p.kind)
	if p.kind.size() == 2 {
		p.As(p.kind.inRegister()).storing(x).storeNarrow(p, x)
		return
	}
	p.storing(x).store(p, x)
}

// StoreBytes writes 32 lanes of I32, each of which must fit an I8.
func (p Ptr) StoreBytes(xs []Vec) {
	b := p.base.b
	require(p.kind == I8 && xs[0].kind == I32 && len(xs)*b.Lanes(I32) == 32, "StoreBytes of %d Vecs of %s to %s", len(xs), xs[0].kind, p.kind)
	b.asm.storeInt8(p, xs)
}

// StoreFirst writes the first lane of x.
func (p Ptr) StoreFirst(x Vec) { p.storing(x).storeFirst(p, x) }

func (p Ptr) storing(x Vec) backend {
	require(p.kind == x.kind, "a store of %s to %s", x.kind, p.kind)
	return x.b.asm
}

// LoadInt reads one element. A float gives its bits; I32 alone keeps its sign.
func (p Ptr) LoadInt() Int {
	z := p.base.b.newInt()
	z.b.asm.loadInt(z, p)
	p.nameArgument()
	return z
}

// StoreInt writes one element.
func (p Ptr) StoreInt(x Int) { x.b.asm.storeInt(p, x) }

// Prefetch asks for the cache line at p, which need not be readable.
func (p Ptr) Prefetch() { p.base.b.asm.prefetch(p, 1) }

// PrefetchFar is Prefetch into the second cache only, which can wait for more lines at once.
func (p Ptr) PrefetchFar() { p.base.b.asm.prefetch(p, 2) }

// A Part is the first few lanes of a Vec: a tail. The zero Part is the whole Vec.
type Part struct {
	cond  Cond
	words Int // how many 32-bit words it covers
}

// Part is the lanes i for which skip + i < n, and so may be none or all. n must fit in 32 bits.
func (b *Builder) Part(k Kind, n Int, skip int) Part {
	index := map[int]Kind{4: I32, 8: I64}[k.size()]
	lanes := b.Table(index, func(lane int) float64 { return float64(skip + lane) })
	covered := n.Plus(-skip).Max(b.Int(0)).Min(b.Int(b.Lanes(k)))
	return Part{n.Splat(index).Greater(lanes), covered.Times(k.size() / 4)}
}

// Whole reports whether part is the zero Part.
func (part Part) Whole() bool { return part.cond.b == nil }

// Select is x inside the part and y outside.
func (part Part) Select(x, y Vec) Vec {
	if part.Whole() {
		return x
	}
	return part.cond.Select(x, y)
}

// Keep is x inside the part and zero outside.
func (part Part) Keep(x Vec) Vec {
	if part.Whole() {
		return x
	}
	return part.cond.Keep(x)
}

// And is c inside the part and false outside.
func (part Part) And(c Cond) Cond {
	if part.Whole() {
		return c
	}
	return part.cond.And(c)
}

// Load reads the part's lanes and no other memory. The other lanes are zero.
func (part Part) Load(p Ptr) Vec {
	if part.Whole() {
		return p.Load()
	}
	z := part.cond.result(Vec{kind: p.kind})
	z.b.asm.loadPart(z, p, part)
	return z
}

// Store writes the part's lanes and no other memory.
func (part Part) Store(p Ptr, x Vec) {
	if part.Whole() {
		p.Store(x)
		return
	}
	require(part.cond.size == x.kind.size(), "a part of %d-byte lanes stores %s", part.cond.size, x.kind)
	p.storing(x).storePart(p, x, part)
}

// HalfPart is like Part, for F32 in memory that are F64 in the register. Use it with LoadWidened and StoreNarrowed.
func (b *Builder) HalfPart(n Int, skip int) Part {
	return b.Part(F32, n.Min(b.Int(skip+b.Lanes(F64))), skip)
}

// LoadWidened reads the lanes of a HalfPart as F64. The other lanes are zero.
func (part Part) LoadWidened(p Ptr) Vec {
	if part.Whole() {
		return p.LoadWidened()
	}
	z := p.base.b.vec(F64)
	z.b.asm.loadWidenedPart(z, p, part)
	return z
}

// StoreNarrowed rounds an F64 to F32, and writes the lanes of a HalfPart.
func (part Part) StoreNarrowed(p Ptr, x Vec) {
	require(p.kind == F32 && x.kind == F64, "StoreNarrowed of %s to %s", x.kind, p.kind)
	x.b.asm.storeNarrowed(p, x, part)
}
