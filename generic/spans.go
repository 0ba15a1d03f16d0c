package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/view"
)

// Spans says how [Batch.Split] groups positions into items. Make one with [Offsets], [Ranges] or [Every].
type Spans view.Spans

// Offsets makes item i of positions offsets[i] to offsets[i+1]. See kernels.Offsets.
func Offsets[I Index](offsets []I) Spans { return Spans(view.Offsets(integers.Of(offsets))) }

// Ranges makes item i of positions starts[i] to ends[i]. See kernels.Ranges.
func Ranges[I Index](starts, ends []I) Spans {
	check.Func("Ranges").Len("ends", len(ends), "len(starts)", len(starts))
	return Spans(view.Ranges(integers.Of(starts), integers.Of(ends)))
}

// Every makes items of the given length, at least 1. The last may be shorter.
func Every(length int) Spans {
	check.Func("Every").AtLeast("length", length, 1)
	return Spans(view.Every(length))
}
