package simd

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
