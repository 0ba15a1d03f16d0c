package main

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
)

type maskPattern = draw.Pattern

const (
	unmasked     = draw.Unmasked
	holes        = draw.Holes
	maskPatterns = draw.Patterns
)

type maskType uint8

const (
	boolFlags maskType = iota
	int8Flags
	uint16Flags
	int32Flags
	int64Flags
	float32Flags
	float64Flags
	float32NotNaN
	float64NotNaN
	bitmap
	int32Lengths
	uint64Lengths
)

func (p *problem) drawMask() {
	if p.masking == unmasked {
		return
	}
	p.maskType = maskType(p.random.IntN(int(int32Lengths)))
	if p.masking == draw.PaddedRight && p.oneIn(2) {
		p.maskType = anyOf(p, int32Lengths, uint64Lengths)
	}
	p.keep = p.random.Keep(p.masking, p.count, p.length)
	if p.oneIn(4) {
		return
	}
	for _, values := range [][]float64{p.x, p.side} {
		for position, kept := range p.keep {
			if !kept {
				fill(part(values, position, len(p.keep)), anyOf(p, nan, inf, -inf, p.precision.Largest(), -1, 0))
			}
		}
	}
}

func (p *problem) hasLengths() bool { return p.keep != nil && p.maskType >= int32Lengths }

func (p *problem) keeps(item, i int) bool { return p.keep == nil || p.keep[item*p.length+i] }

// kept lists the positions that an item keeps.
func (p *problem) kept(item int) []int {
	positions := make([]int, 0, p.length)
	for i := range p.length {
		if p.keeps(item, i) {
			positions = append(positions, i)
		}
	}
	return positions
}

// mask spells keep in the problem's element type, with flags that a test of too few bits would misread.
func (p *problem) mask(m *memory) generic.Mask {
	if p.keep == nil {
		return generic.Mask{}
	}
	switch p.maskType {
	case boolFlags:
		return flags(p, m, false, true)
	case int8Flags:
		return flags[int8](p, m, 0, 1, math.MinInt8)
	case uint16Flags:
		return flags[uint16](p, m, 0, 1, 1<<15)
	case int32Flags:
		return flags[int32](p, m, 0, 1, math.MinInt32, 1<<16)
	case int64Flags:
		return flags[int64](p, m, 0, 1, math.MinInt64, 1<<32)
	case float32Flags:
		return flags(p, m, float32(minusZero), 1, 0x1p-149, float32(inf))
	case float64Flags:
		return flags(p, m, minusZero, 1, 0x1p-1074, inf)
	case float32NotNaN:
		return notNaN[float32](p, m)
	case float64NotNaN:
		return notNaN[float64](p, m)
	case bitmap:
		return p.bitmap(m)
	case int32Lengths:
		return lengths[int32](p, m)
	}
	return lengths[uint64](p, m)
}

func flags[M generic.MaskElement](p *problem, m *memory, drop M, keep ...M) generic.Mask {
	s := make([]M, len(p.keep))
	for i, kept := range p.keep {
		if kept {
			s[i] = keep[i%len(keep)]
		} else if i%2 == 0 {
			s[i] = drop
		}
	}
	return generic.MaskOf(place(m, s, readOnly))
}

func notNaN[F generic.Float](p *problem, m *memory) generic.Mask {
	const quiet, signalling = 0xfff8 << 48, 0x7ff<<52 | 1<<29
	x, numbers := make([]float64, len(p.keep)), [...]float64{0, inf, -1, -inf, 0x1p-149}
	for i, kept := range p.keep {
		if x[i] = numbers[i%len(numbers)]; !kept {
			x[i] = math.Float64frombits([...]uint64{quiet, signalling, math.MaxInt64}[i%3])
		}
	}
	return generic.NotNaN(place(m, convert[F](x), readOnly))
}

// bitmap starts at any bit, ends with the last byte that it needs, and has ones or zeros in the bits around it.
func (p *problem) bitmap(m *memory) generic.Mask {
	random := draw.New(p.seed)
	offset := random.IntN(draw.AnyOf(random, 8, 8, 200))
	bits := filled((offset+len(p.keep)+7)/8, draw.AnyOf[byte](random, 0xff, 0xff, 0))
	for i, kept := range p.keep {
		at, bit := (offset+i)/8, byte(1)<<((offset+i)%8)
		if bits[at] &^= bit; kept {
			bits[at] |= bit
		}
	}
	return generic.Bitmap(place(m, bits, readOnly), offset, len(p.keep))
}

func lengths[I generic.Index](p *problem, m *memory) generic.Mask {
	s := make([]I, p.count)
	for item := range s {
		s[item] = I(len(p.kept(item)))
	}
	return generic.Lengths(place(m, s, readOnly))
}
