package kernels

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
)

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
)

// takeLone makes s all of a batch that is one small item with nothing missing, and reports whether it is.
// Such a call is over before a seriesCall could be set up.
func (s *stretch) takeLone(dst []float32, b *Batch) bool {
	s.path, s.dst, s.x = isa.Current(), dst, b.Data
	s.rows, s.steps, s.channels, s.dim = 1, b.Len, b.Dim, b.Dim
	return b.Count == 1 && uint(len(dst)-1) < tileChannels && mask.KeepsAll(b.Mask) && s.path.SIMD()
}

func (s *stretch) sharesChannels() bool {
	return s.threads > 1 && s.channels >= 2*channelShare && parallel.Threads(s.rows*s.steps*s.channels, seriesCost) > 1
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
	parallel.Do(shares, shares, func(lo, hi int) { s.eachStrip(lo*each, min(hi*each, s.channels), work) })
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
