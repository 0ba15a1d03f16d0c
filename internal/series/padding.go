package series

import (
	"slices"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// IsPadded reports whether the masked steps of b lie after the end of their series, so that no time passes in them.
// That is so under a mask of lengths. Under any other they are missing steps.
func IsPadded[F view.Float](b *view.Batch[F]) bool { return mask.IsLengths(b.Mask) }

// eachPadded visits the items that end before Len.
func eachPadded[F view.Float](b *view.Batch[F], visit func(item, length int)) {
	if !IsPadded(b) || !hasValues(b) {
		return
	}
	for item := range b.Count {
		if length := int(mask.Length(b.Mask, item)); length < b.Len {
			visit(item, length)
		}
	}
}

// TurnSeasons ends a call that has taken h through b, and written dst.
//
// Phase moves on by all the steps of the batch. So an item that ended earlier has its season rotated, for Phase to be
// the entry of its next step too. The prediction of that step stands for all its padding.
func TurnSeasons[F view.Float](h *HoltWinters, dst []F, b *view.Batch[F], predict bool) {
	h.Phase = Turn(h.Phase, commonLength(b), h.Period)
	eachPadded(b, func(item, length int) {
		if shift := (b.Len - length) % h.Period * b.Dim; shift > 0 {
			season := h.Season[item*h.Period*b.Dim:][:h.Period*b.Dim]
			slices.Reverse(season)
			slices.Reverse(season[:shift])
			slices.Reverse(season[shift:])
		}
		if predict {
			view.Repeat(dst[(item*b.Len+length)*b.Dim:(item+1)*b.Len*b.Dim], b.Dim)
		}
	})
}

// UncountPadding ends a call that has added Len to each item's count of steps, if it has counts.
func UncountPadding[F view.Float](steps []int64, b *view.Batch[F]) {
	if len(steps) > 0 {
		eachPadded(b, func(item, length int) { steps[item] -= int64(b.Len - length) })
	}
}
