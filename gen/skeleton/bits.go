package skeleton

import "github.com/wavg/wavg/gen/simd"

// Bits is a moving place in a bitmap of kept positions.
type Bits struct {
	bytes simd.Ptr
	own   []simd.Vec // the bit of each lane, for each Vec that starts within a byte
}

// BitsFrom starts at a bit of the argument Kept.
func BitsFrom(b *simd.Builder, bit simd.Int) Bits {
	m, first := Bits{bytes: b.Pointer("Kept").As(simd.U8).Add(bit.Shr(3)).Var()}, bit.And(b.Int(7)).Exp2().Splat(simd.U32)
	for offset := 0; offset < 8; offset += b.Lanes(simd.F32) {
		m.own = append(m.own, first.Mul(b.Table(simd.U32, func(lane int) float64 { return float64(int(1) << (offset + lane)) })))
	}
	return m
}

// Kept holds in the kept lanes of the Vec that lies offset positions on.
func (m Bits) Kept(offset int) simd.Cond {
	return m.bytes.At(offset / 8).As(simd.U32).Splat().HasBit(m.own[offset%8*len(m.own)/8])
}

// Step moves on by n positions, which are whole bytes.
func (m Bits) Step(n int) { m.bytes.Step(n / 8) }
