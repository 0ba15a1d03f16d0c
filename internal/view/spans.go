package view

import (
	"unsafe"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/integers"
)

// Spans cuts positions into items. The zero Spans makes no items.
type Spans struct {
	bounds integers.Slice // offsets, or the starts of ranges
	ends   unsafe.Pointer // of ranges; they have the type and the length of bounds
	every  int
}

// Offsets makes item i of positions offsets[i] to offsets[i+1].
func Offsets(offsets integers.Slice) Spans { return Spans{bounds: offsets} }

// Ranges makes item i of positions starts[i] to ends[i]. The two have one type and one length.
func Ranges(starts, ends integers.Slice) Spans {
	if starts.Len == 0 {
		return Spans{}
	}
	return Spans{bounds: starts, ends: ends.Data}
}

// Every makes items of one length, at least 1, but for a shorter last one.
func Every(length int) Spans { return Spans{every: length} }

// Every is the length of the items, or 0 if Bounds gives them.
func (s *Spans) Every() int { return s.every }

// IsRanges reports whether the spans may overlap, leave gaps and come in any order.
func (s *Spans) IsRanges() bool { return s.ends != nil }

// Bounds gives where each span starts and ends. Offsets are both, one entry apart.
func (s *Spans) Bounds() (starts, ends integers.Slice) {
	starts, ends = s.bounds, s.bounds
	if s.IsRanges() {
		ends.Data = s.ends
	} else if s.bounds.Len > 1 {
		starts.Len, ends.Len, ends.Data = starts.Len-1, ends.Len-1, unsafe.Add(ends.Data, ends.Size)
	} else {
		starts.Len, ends.Len = 0, 0
	}
	return starts, ends
}

// Offsets gives them as they were passed, for spans that are neither ranges nor of one length.
func (s *Spans) Offsets() integers.Slice { return s.bounds }

// Count is how many items the spans make of so many positions.
func (s *Spans) Count(positions int) int {
	if s.every > 0 {
		return arith.DivideUp(positions, s.every)
	}
	starts, _ := s.Bounds()
	return starts.Len
}

// At is span i of so many positions.
func (s *Spans) At(i, positions int) (lo, hi int) {
	switch {
	case s.every > 0:
		lo = i * s.every
		return lo, lo + min(s.every, positions-lo)
	case s.IsRanges():
		_, ends := s.Bounds()
		return int(s.bounds.At(i)), int(ends.At(i))
	}
	return int(s.bounds.At(i)), int(s.bounds.At(i + 1))
}
