// Package legacy is the released pooling engine. It serves each family until that has moved to package sum or pool.
package legacy

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

type (
	Batch = generic.Batch[float32]
	Mask  = generic.Mask
	Index = generic.Index
)

var positionLists scratch.Pool[int]

func viewOf(b *Batch) *view.Batch[float32] { return (*view.Batch[float32])(b) }

// items is the batch of b's items from first on, count of them.
func items(b *Batch, first, count int) Batch {
	size := b.Len * b.Dim
	return Batch{
		Data:  b.Data[first*size:][:count*size],
		Count: count, Len: b.Len, Dim: b.Dim,
		Mask: mask.Items(b.Mask, first, count, b.Len),
	}
}

// A Piece is a dense batch: all of a call, or a copy of one item of a view.
type Piece struct {
	Batch
	item, position int
}

// Outputs is the piece's share of a Count×Dim slice.
func (p Piece) Outputs(s []float32) []float32 {
	if s == nil {
		return nil
	}
	return s[p.item*p.Dim:][:p.Count*p.Dim]
}

// Positions is its share of a slice with size values for each position.
func (p Piece) Positions(s []float32, size int) []float32 {
	if s == nil {
		return nil
	}
	return s[p.position*size:][:p.Count*p.Len*size]
}

// Each calls work on the pieces of b, and returns dst.
func Each(dst []float32, b *view.Batch[float32], work func(Piece)) []float32 {
	if b.IsDense() {
		work(Piece{Batch: Batch(*b)})
		return dst
	}
	for item := range b.Count {
		lo, hi := b.Span(item)
		x, keep, keeps := make([]float32, (hi-lo)*b.Dim), make([]bool, hi-lo), b.Keeps(item)
		for i := range keep {
			keep[i] = keeps.Keeps(i)
			room := x[i*b.Dim:][:b.Dim]
			copy(room, b.Channels(room, lo+i, 0))
		}
		work(Piece{Batch{Data: x, Count: 1, Len: hi - lo, Dim: b.Dim, Mask: generic.MaskOf(keep)}, item, lo})
	}
	return dst
}
