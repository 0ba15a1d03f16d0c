package series

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// filled is slices.Repeat of one value, without its long copies, which cannot be preempted.
func filled[E any](n int, value E) []E {
	s := make([]E, n)
	view.Fill(s, value)
	return s
}

func hasValues[F view.Float](b *view.Batch[F]) bool { return b.Count > 0 && b.Len > 0 && b.Dim > 0 }

// sameShape checks a batch against the shape of a smoother, whose zeros are yet to be set.
func sameShape(fn check.Func, count, dim, batchCount, batchDim int) {
	if count != 0 && count != batchCount {
		fn.Panicf("the batch's Count is %d, want the state's Count = %d", batchCount, count)
	}
	if dim != 0 && dim != batchDim {
		fn.Panicf("the batch's Dim is %d, want the state's Dim = %d", batchDim, dim)
	}
}

// checkApart checks that a part of a smoother's state shares no memory with the arguments.
func checkApart[E any, F view.Float](fn check.Func, name string, s []E, dst []F, b *view.Batch[F]) {
	race.Write(s)
	if !b.IsDense() || check.Overlap(s, dst) || check.Overlap(s, b.Data) || check.Overlap(s, mask.Bytes(b.Mask)) {
		check.Apart(fn, "dst", dst, name, s)
		check.ApartFromBatch(fn, name, s, b)
	}
}
