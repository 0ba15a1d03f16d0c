package check

import (
	"math"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// Channels checks that a batch has channels from to to.
func Channels[F Float](fn Func, b *Batch[F], from, to int) {
	if from < 0 || to < from || b.Dim < to {
		fn.Panicf("the channels are [%d, %d), want 0 ≤ from ≤ to ≤ Dim = %d", from, to, b.Dim)
	}
	if b.Dim > math.MaxInt32 {
		fn.Panicf("Dim is %d, above the limit of %d", b.Dim, math.MaxInt32)
	}
}

// Split checks that a batch can be cut anew.
func Split[F Float](fn Func, b *Batch[F]) {
	fn.AtLeast("Count", b.Count, 0)
	fn.AtLeast("Len", b.Len, 0)
	if !b.IsSplit() {
		fn.Product("Count×Len", b.Count, b.Len)
	}
	fn.splitMask(b.Mask)
}

func (fn Func) splitMask(m mask.Mask) {
	if mask.IsLengths(m) {
		fn.Panicf("Lengths does not combine with Split; use MaskOf, or end each item early with Ranges")
	}
}

// Item checks what counting the kept positions of one item reads.
func Item[F Float](fn Func, b *Batch[F], item int) {
	if item < 0 || item >= b.Count {
		fn.Panicf("item is %d, outside Count = %d", item, b.Count)
	}
	fn.AtLeast("Len", b.Len, 0)
	if b.IsSplit() {
		splitShape(fn, b, item, item+1)
		lo, hi := b.Span(item)
		fn.flags(b.Mask, lo, hi)
	} else if !mask.KeepsAll(b.Mask) {
		fn.Product("Count×Len", b.Count, b.Len)
		fn.Mask(b.Mask, b.Count, b.Len, item, item+1)
	}
}

// viewShape is Shape for a batch that is not dense.
func viewShape[F Float](fn Func, b *Batch[F]) {
	if b.IsSplit() {
		fn.Sizes(b.Count, 0, b.Dim)
		fn.Sizes(1, b.Len, b.Dim)
		splitShape(fn, b, 0, b.Count)
		fn.flags(b.Mask, 0, b.Len)
	} else if fn.Sizes(b.Count, b.Len, b.Dim); !mask.KeepsAll(b.Mask) {
		fn.Mask(b.Mask, b.Count, b.Len, 0, b.Count)
	}
	Source(fn, b)
	if b.Source() == view.InTable {
		keptIDs(fn, b)
	}
}

// splitShape checks the mask of a batch that is split, and the spans of items lo to hi.
func splitShape[F Float](fn Func, b *Batch[F], lo, hi int) {
	if fn.splitMask(b.Mask); !mask.KeepsAll(b.Mask) {
		fn.maskLen(b.Mask, "Len", b.Len)
	}
	if spans := b.Spans().Count(b.Len); b.Count != spans {
		fn.Panicf("Count is %d, want the number of spans, %d", b.Count, spans)
	}
	fn.spans(b.Spans(), b.Len, lo, hi)
}

// Source checks that the memory of a batch, whose sizes are checked, holds all of its positions.
func Source[F Float](fn Func, b *Batch[F]) {
	if b.Source() != view.InData && b.Data != nil {
		fn.Panicf("Data is set, but the batch views other memory")
	}
	switch b.Source() {
	case view.InData:
		fn.Len("Data", len(b.Data), elementsFormula(b), b.Positions()*b.Dim)
	case view.InValues:
		valuesLen(fn, b)
		race.Read(b.Values().Bytes())
	case view.InTable:
		fn.Rows("table", b.Values().Len(), "dim", b.Stride())
		fn.Len("ids", b.IDs().Len, positionsFormula(b), b.Positions())
	default:
		fn.Len("vectors", b.Vectors(), positionsFormula(b), b.Positions())
		for i := range b.Vectors() {
			v := b.Vector(i)
			if race.Read(v.Bytes()); v.Len() != b.Stride() {
				fn.Panicf("len(vectors[%d]) is %d, want len(vectors[0]) = %d", i, v.Len(), b.Stride())
			}
		}
	}
}

// valuesLen lets the values of a narrowed batch end with its last channel, as those of a matrix with a stride do.
func valuesLen[F Float](fn Func, b *Batch[F]) {
	n, want := b.Values().Len(), fn.Product(elementsFormula(b), b.Positions(), b.Stride())
	if unread := b.Stride() - b.FirstChannel() - b.Dim; n < want-unread || n > want {
		fn.Len("values", n, elementsFormula(b), want)
	}
}

// keptIDs checks that each id is masked or names a row of the table.
func keptIDs[F Float](fn Func, b *Batch[F]) {
	ids, rows := b.IDs(), uint64(b.Values().Len()/max(b.Stride(), 1))
	race.Read(ids.Bytes())
	for i := ids.NextOutside(0, rows); i < ids.Len; i = ids.NextOutside(i+1, rows) {
		if mask.Keeps(b.Mask, i, b.Len) {
			fn.Panicf("ids[%d] is %s, outside the table's %d rows", i, ids.Text(i), rows)
		}
	}
	for i := 0; race.Enabled && i < ids.Len; i++ {
		if table, first, _ := b.Locate(i); mask.Keeps(b.Mask, i, b.Len) {
			race.Read(table.Bytes()[first*table.Type().Size():][:b.Dim*table.Type().Size()])
		}
	}
}
