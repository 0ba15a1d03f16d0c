package kernels

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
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
	seriesCost        cost = 150
	genericSeriesCost cost = 1000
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
	c.threads = threadsFor(len(dst), each)
	return len(dst) > 0
}

// splitsItems reports whether threads should share the items. Otherwise they share each item's channels.
func (c *seriesCall) splitsItems() bool {
	return c.threads > 1 && c.b.Count > 1 && (c.b.Count >= 4*c.threads || c.b.Dim < 2*channelShare || !c.path.SIMD())
}

// splitItems shares the items among goroutines, in whole groups.
func (c seriesCall) splitItems(group int, work func(*seriesCall)) {
	size := c.b.Len * c.b.Dim
	inParallel(c.threads, (c.b.Count-1)/group+1, func(lo, hi int) {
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

// A stretch is some steps and channels of several series, with nothing missing.
// Channel c of step t of row r is element r·rowStride + t·dim + c of dst and of x.
type stretch struct {
	path                  isa.Path
	dst, x                []float32
	rows, steps, channels int
	rowStride, dim        int
	item, channel         int // where it starts in its batch
	threads               int
}

const (
	// tileSize is about how many elements one assembly call takes.
	tileSize = 16 << 10
	// tileChannels is the most channels that it takes, which bounds the state that waits between calls.
	tileChannels = 1024
	// channelShare is the fewest channels worth a thread.
	channelShare = 128
	// lineFloats fill a cache line.
	lineFloats = 16
)

// takeLone makes s all of a batch that is one small item with nothing missing, and reports whether it is.
// Such a call is over before a seriesCall could be set up.
func (s *stretch) takeLone(dst []float32, b *Batch) bool {
	s.path, s.dst, s.x = currentPath(), dst, b.Data
	s.rows, s.steps, s.channels, s.dim = 1, b.Len, b.Dim, b.Dim
	return b.Count == 1 && uint(len(dst)-1) < tileChannels && mask.KeepsAll(b.Mask) && s.path.SIMD()
}

func (s *stretch) sharesChannels() bool {
	return s.threads > 1 && s.channels >= 2*channelShare && threadsFor(s.rows*s.steps*s.channels, seriesCost) > 1
}

// eachStrip cuts channels lo to hi into stretches that are no wider than a tile.
func (s *stretch) eachStrip(lo, hi int, work func(stretch)) {
	for ; lo < hi; lo += tileChannels {
		strip := *s
		strip.dst, strip.x, strip.channel, strip.channels = s.dst[lo:], s.x[lo:], s.channel+lo, min(hi-lo, tileChannels)
		strip.threads = 1
		work(strip)
	}
}

// splitChannels is eachStrip on several goroutines.
func (s stretch) splitChannels(work func(stretch)) {
	shares := min(s.threads, s.channels/channelShare)
	each := (s.channels/shares + lineFloats) &^ (lineFloats - 1) // threads keep to their own cache lines
	inParallel(shares, shares, func(lo, hi int) { s.eachStrip(lo*each, min(hi*each, s.channels), work) })
}

// tileShape says how many rows and steps one assembly call takes. Rows share a call only if they fit whole.
// The steps depend on nothing but dim, so that no result depends on the batch or the threads.
func (s *stretch) tileShape() (rows, steps int) {
	const leastWidth, rowCost = 4, 16 // a step and a row take some time however few elements they have
	width := min(max(s.dim, leastWidth), tileChannels)
	switch {
	case s.steps > tileSize || s.steps*width > tileSize:
		return 1, tileSize / width &^ (loop.ScanLanes - 1)
	case s.rows == 1:
		return 1, s.steps
	}
	return max(1, tileSize/(s.steps*width+rowCost)), s.steps
}

// tile points t at up to the given number of rows and steps.
func (s *stretch) tile(t *loop.Tile, row, rows, step, steps int) {
	at := row*s.rowStride + step*s.dim
	t.Dst, t.X = &s.dst[at], &s.x[at]
	t.Rows, t.Steps, t.Channels = min(rows, s.rows-row), min(steps, s.steps-step), s.channels
	t.RowStride, t.Dim = s.rowStride, s.dim
}
