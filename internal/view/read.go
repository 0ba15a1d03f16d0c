package view

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/wavg/wavg/internal/half"
)

const bigEndian = cpu.IsBigEndian

// Read fills dst with the values from index first on, in plain Go.
func (v Values[F]) Read(dst []F, first int) { v.read(dst, first) }

// Read is that of the Values of a batch InValues or InTable. It spares a short read their copy.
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

// Locate finds a position: its channels are the values of v from first on. ok is false for an id outside the table, which is masked.
func (b *Batch[F]) Locate(position int) (v Values[F], first int, ok bool) {
	switch b.source {
	case InTable:
		first, ok = b.tableRow(position)
		return b.values, first, ok
	case InStack, InSlices:
		return b.Vector(position), int(b.before), true
	}
	return b.Values(), position*b.Stride() + int(b.before), true
}

func (b *Batch[F]) tableRow(position int) (first int, ok bool) {
	over, start := bits.Mul64(uint64(b.list.At(position)), uint64(b.Stride()))
	return int(start) + int(b.before), over == 0 && start < uint64(b.values.len)
}

// Position gives len(room) channels of a position, from the given one on: where they lie if it can, and otherwise in room.
func (b *Batch[F]) Position(room []F, position, channel int) []F {
	v, first := &b.values, position*b.Stride()+int(b.before) // as Locate gives them, whose copy takes longer than a short read
	switch b.source {
	case InData:
		return b.Data[first+channel:][:len(room)]
	case InSlices:
		return b.Slices()[position][int(b.before)+channel:][:len(room)]
	case InStack:
		v, first = &b.stack()[position], int(b.before)
	case InTable:
		var ok bool
		if first, ok = b.tableRow(position); !ok {
			Clear(room)
			return room
		}
	}
	if x, ok := v.floats(); ok {
		return x[first+channel:][:len(room)]
	}
	v.read(room, first+channel)
	return room
}
