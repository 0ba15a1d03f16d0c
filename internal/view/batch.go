// Package view describes the caller's memory: how numbers are stored, where positions lie, and how they group into items.
//
// The public types are defined as the ones here, which hides these methods from users.
// Nothing here checks its arguments; package check does.
package view

import (
	"unsafe"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/mask"
)

// Float is the type of results.
type Float interface{ ~float32 | ~float64 }

// Batch is Count items, each a span of positions of Dim channels. Positions are numbered straight through the batch.
// Keep it within 192 bytes: every call copies it, and a larger copy takes twice as long.
type Batch[F Float] struct {
	Data            []F
	Count, Len, Dim int
	Mask            mask.Mask

	source Source
	split  bool
	before uint32         // channels of a stored position that Narrow has left out, before the first that it keeps
	after  uint32         // and after the last
	values Values[F]      // of InValues and InTable
	list   integers.Slice // the ids of InTable. Of InStack and InSlices, its Data and Len are those of a []Values[F] or a [][]F.
	spans  Spans
}

// A Source says where a batch's positions lie.
type Source uint8

// The sources.
const (
	InData   Source = iota // one after another in Data
	InValues               // one after another in Values
	InTable                // in the rows of Values that IDs names
	InStack                // each in Values of its own
	InSlices               // each in a []F of its own
)

func listOf[E any](s []E) integers.Slice {
	return integers.Slice{Data: unsafe.Pointer(unsafe.SliceData(s)), Len: len(s)}
}

// Sequences views v as count items of length positions.
func Sequences[F Float](v Values[F], count, length, dim int) Batch[F] {
	if x, ok := v.Floats(); ok && !v.fromBytes {
		return Batch[F]{Data: x, Count: count, Len: length, Dim: dim}
	}
	return Batch[F]{Count: count, Len: length, Dim: dim, source: InValues, values: v}
}

// Lookup views the rows of a table that ids names as one item.
func Lookup[F Float](table Values[F], dim int, ids integers.Slice) Batch[F] {
	return Batch[F]{Count: 1, Len: ids.Len, Dim: dim, source: InTable, values: table, list: ids}
}

// Stack views some vectors as one item. V is a type that is defined as Values[F].
func Stack[F Float, V ~valuesFields[F]](stack []V) Batch[F] {
	b := Batch[F]{Count: 1, Len: len(stack), source: InStack, list: listOf(stack)}
	if len(stack) > 0 {
		b.Dim = b.Vector(0).len
	}
	return b
}

// Slices views some slices of dim values as one item.
func Slices[F Float, V ~[]F](slices []V, dim int) Batch[F] {
	return Batch[F]{Count: 1, Len: len(slices), Dim: dim, source: InSlices, list: listOf(slices)}
}

// Split cuts the positions of b into new items.
func (b *Batch[F]) Split(s Spans) {
	b.Len = b.Positions()
	b.Count, b.split, b.spans = s.Count(b.Len), true, s
}

// Narrow leaves channels from to to of each position.
func (b *Batch[F]) Narrow(from, to int) {
	if b.source == InData && to-from < b.Dim {
		b.source, b.values, b.Data = InValues, Of(b.Data), nil
	}
	b.before, b.after, b.Dim = b.before+uint32(from), b.after+uint32(b.Dim-to), to-from
}

// WithChannel has the items and the mask of b, and one channel, which holds a value for each position.
func (b *Batch[F]) WithChannel(values []F) Batch[F] {
	return Batch[F]{Data: values, Count: b.Count, Len: b.Len, Dim: 1, Mask: b.Mask, split: b.split, spans: b.spans}
}

// Stride is how many channels a position has in memory. It is Dim, unless the batch is narrowed.
func (b *Batch[F]) Stride() int { return int(b.before) + b.Dim + int(b.after) }

// FirstChannel is which of those is the batch's channel 0.
func (b *Batch[F]) FirstChannel() int { return int(b.before) }

// Source says where the positions lie.
func (b *Batch[F]) Source() Source { return b.source }

// IsSplit reports whether Spans makes the items. Len then counts the positions of all of them.
func (b *Batch[F]) IsSplit() bool { return b.split }

// IsDense reports whether b is nothing but Data as Count×Len×Dim, and its Mask.
func (b *Batch[F]) IsDense() bool { return b.source == InData && !b.split }

// Spans are the items of a batch that is split.
func (b *Batch[F]) Spans() *Spans { return &b.spans }

// IDs name the rows of a batch InTable. A masked one may lie outside the table.
func (b *Batch[F]) IDs() integers.Slice { return b.list }

// Values holds the numbers of a batch InData, InValues or InTable.
func (b *Batch[F]) Values() Values[F] {
	if b.source == InData {
		return Of(b.Data)
	}
	return b.values
}

// Memory is where the Values of a batch InValues or InTable lie, their number and their type. It is quicker than copying the Values.
func (b *Batch[F]) Memory() (data unsafe.Pointer, values int, typ Type) {
	return b.values.data, b.values.len, b.values.typ
}

// Stored is the type of the numbers of a batch that is not InStack.
func (b *Batch[F]) Stored() Type {
	if b.source == InValues || b.source == InTable {
		return b.values.typ
	}
	return typeOf[F]()
}

// Vectors counts the positions of a batch InStack or InSlices.
func (b *Batch[F]) Vectors() int { return b.list.Len }

// Vector is position i of a batch InStack or InSlices.
func (b *Batch[F]) Vector(i int) Values[F] {
	if b.source == InSlices {
		return Of(b.Slices()[i])
	}
	return b.stack()[i]
}

func (b *Batch[F]) stack() []Values[F] { return unsafe.Slice((*Values[F])(b.list.Data), b.list.Len) }

// Slices are the positions of a batch InSlices.
func (b *Batch[F]) Slices() [][]F { return unsafe.Slice((*[]F)(b.list.Data), b.list.Len) }

// Floats gives all positions, one after another, if they can be read where they lie.
func (b *Batch[F]) Floats() (x []F, ok bool) {
	if b.source == InValues {
		if b.before|b.after != 0 {
			return nil, false
		}
		return b.values.Floats()
	}
	return b.Data, b.source == InData
}

// Strided is Floats for a batch that may be narrowed: position i starts at x[i×stride].
func (b *Batch[F]) Strided() (x []F, stride int, ok bool) {
	if b.source != InValues {
		return b.Data, b.Dim, b.source == InData
	}
	x, ok = b.values.Floats()
	return x[min(int(b.before), len(x)):], b.Stride(), ok
}

// Positions counts those of the whole batch. Flags, weights and scores have one entry for each.
func (b *Batch[F]) Positions() int {
	if b.split {
		return b.Len
	}
	return b.Count * b.Len
}

// Span is the positions [lo, hi) of an item, masked ones included.
func (b *Batch[F]) Span(item int) (lo, hi int) {
	if b.split {
		return b.spans.At(item, b.Len)
	}
	return item * b.Len, (item + 1) * b.Len
}

// Keeps is the mask of an item, whose positions it counts from the start of its span.
func (b *Batch[F]) Keeps(item int) mask.Item {
	if b.split {
		lo, hi := b.Span(item)
		return mask.Between(b.Mask, lo, hi)
	}
	return mask.ItemOf(b.Mask, item, b.Len)
}

// ClearGaps zeroes what lies outside the spans in an output that has size values for each position. The spans are in order.
func (b *Batch[F]) ClearGaps(out []F, size int) {
	if !b.split || len(out) == 0 {
		return
	}
	end := 0
	for item := range b.Count {
		lo, hi := b.Span(item)
		Clear(out[end*size : lo*size])
		end = hi
	}
	Clear(out[end*size:])
}
