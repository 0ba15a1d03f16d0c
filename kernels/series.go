package kernels

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
)

// seriesCall is a call on series, or the share of its items that one goroutine takes.
type seriesCall struct {
	path      isa.Path
	dst       []float32
	b         Batch
	firstItem int
	threads   int
}

// Costs of the series kernels, for choosing a number of threads.
const (
	seriesCost        parallel.Cost = 150
	genericSeriesCost parallel.Cost = 1000
)

// start fills in a call whose arguments are checked, and reports whether there is anything to do.
func (c *seriesCall) start(path isa.Path, dst []float32, b *Batch) bool {
	// Copying b whole would stall the CPU, as its fields have only just been stored one by one.
	c.path, c.dst = path, dst
	c.b.Data, c.b.Count, c.b.Len, c.b.Dim = b.Data, b.Count, b.Len, b.Dim
	if !mask.KeepsAll(b.Mask) {
		c.b.Mask = b.Mask
	}
	each := seriesCost
	if !c.path.SIMD() {
		each = genericSeriesCost
	}
	c.threads = parallel.Threads(len(dst), each)
	return len(dst) > 0
}

// splitsItems reports whether threads should share the items. Otherwise they share each item's channels.
func (c *seriesCall) splitsItems() bool {
	return c.threads > 1 && c.b.Count > 1 && (c.b.Count >= 4*c.threads || c.b.Dim < 2*channelShare || !c.path.SIMD())
}

// splitItems shares the items among goroutines, in whole groups.
func (c seriesCall) splitItems(group int, work func(*seriesCall)) {
	size := c.b.Len * c.b.Dim
	parallel.Do(c.threads, (c.b.Count-1)/group+1, func(lo, hi int) {
		lo, hi = lo*group, min(hi*group, c.b.Count)
		work(&seriesCall{c.path, c.dst[lo*size : hi*size], items(&c.b, lo, hi-lo), lo, 1})
	})
}

// rows is the stretch of count whole items, whatever their mask.
func (c *seriesCall) rows(s *stretch, first, count int) {
	size := c.b.Len * c.b.Dim
	s.path, s.dst, s.x = c.path, c.dst[first*size:], c.b.Data[first*size:]
	s.rows, s.steps, s.channels, s.rowStride, s.dim = count, c.b.Len, c.b.Dim, size, c.b.Dim
	s.item, s.threads = c.firstItem+first, c.threads
}
