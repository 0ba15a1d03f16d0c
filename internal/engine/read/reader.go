package read

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A Block is some channels of Len kept positions, of which position i starts at X[i×Stride].
// Unless a position fills a cache line, Stride is the number of channels. X may be the caller's memory: do not write to it.
type Block[T view.Float] struct {
	X           []T
	Stride, Len int
}

// A Reader turns positions of any view, under any mask, into blocks of T. It gives them where they lie if it can,
// and otherwise widens and gathers them into room of its own, so ask for no more than fit the cache.
//
// The zero Reader is ready. Its room grows as needed: keep it in a sync.Pool, and calls will not allocate. It holds on to no batch.
type Reader[T, F view.Float] struct {
	lo, hi int
	kept   mask.Bitmap // of those positions, if any is masked
	len    int

	words          []uint64
	values, beside []T
}

// Read gives some channels of the kept ones of positions lo to hi. The block is valid until the next Read, and may be empty.
func (r *Reader[T, F]) Read(path isa.Path, b *view.Batch[F], lo, hi, channel, channels int) Block[T] {
	r.lo, r.hi, r.len = lo, hi, hi-lo
	if IsMasked(b) {
		r.words = scratch.Sized(r.words, mask.WordsFor(hi-lo))
		r.kept = Kept(path, r.words, b, lo, hi)
		r.len = r.kept.Count(lo, hi)
	}
	x, stride := r.block(path, &r.values, b, channel, channels)
	return Block[T]{x, stride, r.len}
}

// ReadAll is Read for a caller that skips the masked positions itself. They stay in the block, with arbitrary values.
func (r *Reader[T, F]) ReadAll(path isa.Path, b *view.Batch[F], lo, hi, channel, channels int) Block[T] {
	r.lo, r.hi, r.len = lo, hi, hi-lo
	x, stride := r.block(path, &r.values, b, channel, channels)
	return Block[T]{x, stride, r.len}
}

// Beside gives the same positions as the last Read, from a slice that has dim values for each position of the batch,
// such as its weights. The block is valid until the next Beside.
func (r *Reader[T, F]) Beside(path isa.Path, values []F, dim, channel, channels int) Block[T] {
	x, stride := r.block(path, &r.beside, &view.Batch[F]{Data: values, Dim: dim}, channel, channels)
	return Block[T]{x, stride, r.len}
}

// Kept says which positions the last Read has kept. If that is all of them, holes is false and the bitmap is not valid.
func (r *Reader[T, F]) Kept() (kept mask.Bitmap, holes bool) { return r.kept, r.len < r.hi-r.lo }

// block reads the positions of the last Read from b. It returns the fields of a Block one by one, which keeps them in registers.
func (r *Reader[T, F]) block(path isa.Path, room *[]T, b *view.Batch[F], channel, channels int) (x []T, stride int) {
	if r.len == 0 || channels == 0 {
		return nil, channels
	}
	holes := r.len < r.hi-r.lo
	if x, stride, ok := InPlace[T](b); ok && !holes && (stride == channels || wordsIn[T](channels) >= lineWords) {
		return x[r.lo*stride+channel : (r.hi-1)*stride+channel+channels], stride
	}
	*room = scratch.Sized(*room, (r.hi-r.lo)*channels)
	if holes {
		Gather(path, *room, b, r.kept, r.lo, r.hi, channel, channels)
	} else {
		Positions(path, *room, b, r.lo, r.hi, channel, channels)
	}
	return (*room)[:r.len*channels], channels
}
