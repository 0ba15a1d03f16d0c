package view

import "math/bits"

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
	v, first := &b.values, position*b.Stride()+int(b.before) // not by Locate, which copies the Values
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
