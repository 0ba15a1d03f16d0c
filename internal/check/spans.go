package check

import (
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// spans checks that spans lo to hi run forward, within so many positions, and that offsets which make any item end at the last.
func (fn Func) spans(s *view.Spans, positions, lo, hi int) {
	starts, ends := s.Bounds()
	race.Read(starts.Bytes())
	race.Read(ends.Bytes())
	if s.Every() > 0 || lo == hi {
		return
	}
	bad := firstBadSpan(starts, ends, positions, lo, hi)
	if bad == hi {
		if last := ends.Len - 1; !s.IsRanges() && uint64(ends.At(last)) != uint64(positions) {
			fn.Panicf("offsets[%d] is %s, want the last offset to be the number of positions, %d; append that, "+
				"as torch's include_last_offset does, or use Ranges to cover fewer", last+1, ends.Text(last), positions)
		}
		return
	}
	startName, endName, endIndex := "starts", "ends", bad
	if !s.IsRanges() {
		startName, endName, endIndex = "offsets", "offsets", bad+1
	}
	switch {
	case uint64(starts.At(bad)) > uint64(positions):
		fn.Panicf("%s[%d] is %s, outside the batch's %d positions", startName, bad, starts.Text(bad), positions)
	case uint64(ends.At(bad)) > uint64(positions):
		fn.Panicf("%s[%d] is %s, outside the batch's %d positions", endName, endIndex, ends.Text(bad), positions)
	}
	fn.Panicf("%s[%d] is %s, want at least %s[%d] = %s: a span runs backwards", endName, endIndex, ends.Text(bad), startName, bad, starts.Text(bad))
}

// firstBadSpan reads the bounds as unsigned, which puts the negative ones past the end.
func firstBadSpan(starts, ends integers.Slice, positions, lo, hi int) int {
	last := uint64(positions)
	if starts.Signed {
		last = min(last, 1<<(8*starts.Size-1)-1)
	}
	switch starts.Size {
	case 8:
		return firstBad[uint64](starts, ends, last, lo, hi)
	case 4:
		return firstBad[uint32](starts, ends, last, lo, hi)
	case 2:
		return firstBad[uint16](starts, ends, last, lo, hi)
	}
	return firstBad[uint8](starts, ends, last, lo, hi)
}

func firstBad[I integers.Type](starts, ends integers.Slice, last uint64, lo, hi int) int {
	from, to := integers.As[I](starts)[lo:hi], integers.As[I](ends)[lo:hi]
	for i, start := range from {
		if start > to[i] || uint64(to[i]) > last {
			return lo + i
		}
	}
	return hi
}

// inOrder checks that no position of a checked batch is in two items, and that the items come in the order of their positions.
// An output with values for each position needs that.
func inOrder[F Float](fn Func, b *Batch[F]) {
	if !b.Spans().IsRanges() {
		return
	}
	starts, ends := b.Spans().Bounds()
	for i := 1; i < starts.Len; i++ {
		if starts.At(i) < ends.At(i-1) {
			fn.Panicf("starts[%d] is %d, want at least ends[%d] = %d: an output for each position needs spans in order that do not overlap",
				i, starts.At(i), i-1, ends.At(i-1))
		}
	}
}
