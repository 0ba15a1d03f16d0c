package view

import (
	"encoding/binary"
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/wavg/wavg/internal/half"
)

const bigEndian = cpu.IsBigEndian

// Read fills dst with the values from index first on, in plain Go.
func (v Values[F]) Read(dst []F, first int) { v.read(dst, first) }

// Read is b.Values().Read for a batch InValues or InTable. It does not copy the Values, which would slow a short read.
func (b *Batch[F]) Read(dst []F, first int) { b.values.read(dst, first) }

func (v *Values[F]) read(dst []F, first int) {
	swapped := bigEndian && !v.fromBytes
	switch v.typ {
	case Float16:
		stored := elements[[2]byte](v.data, v.len)[first:][:len(dst)]
		for i := range stored {
			dst[i] = F(half.FromFloat16(word16(stored[i][:], swapped)))
		}
	case BFloat16:
		stored := elements[[2]byte](v.data, v.len)[first:][:len(dst)]
		for i := range stored {
			dst[i] = F(half.FromBFloat16(word16(stored[i][:], swapped)))
		}
	case Int8:
		for len(dst) > 0 {
			scale, n := v.scale(first)
			part := dst[:min(n, len(dst))]
			for i, q := range elements[int8](v.data, v.len)[first:][:len(part)] {
				part[i] = F(q) * scale
			}
			dst, first = dst[len(part):], first+len(part)
		}
	default:
		v.readFloats(dst, first, swapped)
	}
}

func (v *Values[F]) readFloats(dst []F, first int, swapped bool) {
	if x, ok := v.floats(); ok {
		Copy(dst, x[first:][:len(dst)])
	} else if v.typ == Float32 {
		stored := elements[[4]byte](v.data, v.len)[first:][:len(dst)]
		for i := range stored {
			dst[i] = F(math.Float32frombits(word32(stored[i][:], swapped)))
		}
	} else {
		stored := elements[[8]byte](v.data, v.len)[first:][:len(dst)]
		for i := range stored {
			dst[i] = F(math.Float64frombits(word64(stored[i][:], swapped)))
		}
	}
}

func elements[E any](data unsafe.Pointer, n int) []E { return unsafe.Slice((*E)(data), n) }

// scale is that of value i, and how many values from there on have it.
func (v *Values[F]) scale(i int) (scale F, n int) {
	if v.scales == nil {
		return 1, v.len - i
	}
	block := i / v.group
	return unsafe.Slice(v.scales, block+1)[block], (block+1)*v.group - i
}

func word16(b []byte, swapped bool) uint16 {
	if swapped {
		return binary.BigEndian.Uint16(b)
	}
	return binary.LittleEndian.Uint16(b)
}

func word32(b []byte, swapped bool) uint32 {
	if swapped {
		return binary.BigEndian.Uint32(b)
	}
	return binary.LittleEndian.Uint32(b)
}

func word64(b []byte, swapped bool) uint64 {
	if swapped {
		return binary.BigEndian.Uint64(b)
	}
	return binary.LittleEndian.Uint64(b)
}
