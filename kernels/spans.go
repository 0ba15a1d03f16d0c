package kernels

import "github.com/wavg/wavg/generic"

// Spans says how the Split method of a [Batch] groups positions into items. Make one with [Offsets], [Ranges] or [Every].
// It does not copy its slices. A span that runs backwards or past the end makes the kernel panic.
type Spans = generic.Spans

// Offsets makes item i of positions offsets[i] to offsets[i+1], so there is one more offset than there are items.
// They are flash attention's cu_seqlens, the row pointers of a CSR matrix, and the offsets of an Arrow list.
//
// The last offset is the number of positions, or the kernel panics: torch's EmbeddingBag leaves it out by default, so append it.
// To cover fewer positions, use [Ranges]. A lone offset makes no items.
// Positions before the first offset belong to no item, as in a sliced Arrow list, so start a running sum of lengths with 0.
func Offsets[I Index](offsets []I) Spans { return generic.Offsets(offsets) }

// Ranges makes item i of positions starts[i] to ends[i], that one excluded. They may overlap, leave gaps and come in any order.
func Ranges[I Index](starts, ends []I) Spans { return generic.Ranges(starts, ends) }

// Every makes items of the given length, at least 1. The last may be shorter.
func Every(length int) Spans { return generic.Every(length) }
