package kernels

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/series"
)

// keptStretches walks a masked call as stretches with nothing missing. Each is finished when the next is asked for.
type keptStretches struct {
	averages []float64 // of a stream, from which leading missing steps take their output

	item    int
	packed  series.Packed[float32]
	lengths [32]int // of the padded items in hand
	padded  int
}

// shortItem is the most elements for which a call for each item would cost more than smoothing its padding.
const shortItem = 512

// next sets s to the next stretch, and reports whether there is one.
func (k *keptStretches) next(c *seriesCall, s *stretch) bool {
	k.finish(c)
	for k.item < c.b.Count {
		if k.takePadded(c) {
			c.rows(s, k.item-k.padded, k.padded)
			return true
		}
		var previous []float64
		if k.averages != nil {
			previous = k.averages[(c.firstItem+k.item)*c.b.Dim:][:c.b.Dim]
		}
		k.packed.Pack(c.dst, viewOf(&c.b), k.item, previous)
		c.rows(s, k.item, 1)
		s.dst, s.x, s.steps = k.packed.Dst, k.packed.X, k.packed.Steps
		if k.item++; s.steps > 0 {
			return true
		}
	}
	return false
}

// takePadded takes short items that are padded on the right, to be smoothed whole.
// No output depends on a later step, so whatever the padding holds reaches only outputs that finish overwrites.
func (k *keptStretches) takePadded(c *seriesCall) bool {
	if k.averages != nil || c.b.Len*c.b.Dim > shortItem {
		return false
	}
	k.padded = mask.Prefixes(c.b.Mask, k.item, c.b.Len, k.lengths[:min(len(k.lengths), c.b.Count-k.item)])
	k.item += k.padded
	return k.padded > 0
}

// finish writes the missing steps of the stretch in hand.
func (k *keptStretches) finish(c *seriesCall) {
	if k.padded == 0 {
		k.packed.Unpack()
		return
	}
	dim, size := c.b.Dim, c.b.Len*c.b.Dim
	for i, n := range k.lengths[:k.padded] {
		if dst := c.dst[(k.item-k.padded+i)*size:][:size]; n == 0 {
			clear(dst)
		} else {
			series.Repeat(dst[(n-1)*dim:], dim)
		}
	}
	k.padded = 0
}
