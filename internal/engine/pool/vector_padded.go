package pool

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// paddedVector is the run of one masked row that is a plain vector but for its padding, and otherwise empty.
// To get the bits that a tile gives, the run must be long enough to be added along, and start where the tile would start it.
func paddedVector(path isa.Path, b *view.Batch[float32]) (lo, hi int) {
	if b.Count != 1 || b.Dim != 1 || b.Len < shortLightRows || b.Len > blockLanes || !b.IsDense() || mask.KeepsAll(b.Mask) {
		return 0, 0
	}
	if mask.IsLengths(b.Mask) {
		hi = int(mask.Length(b.Mask, 0))
	} else if first, end, solid := read.Trim(path, &b.Mask, 0, b.Len); solid {
		lo, hi = first, end
	}
	if hi-lo < shortLightRows || lo > 0 && b.Len < shortHeavyRows {
		return 0, 0
	}
	return lo, hi
}
