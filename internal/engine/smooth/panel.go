package smooth

import (
	"unsafe"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// A panel is some channels of several items that have one length, each a row.
// Channel c of step t of row r is element r·rowStride + t·dim + c of dst and of x, which may be the same slice.
type panel struct {
	path                    isa.Path
	dst, x                  []float32
	mask                    mask.Mask     // of rows×steps
	runs                    []loop.RowRun // unless nil, they say where each row starts instead, and how many steps it has
	rows, steps, channels   int
	rowStride, dim          int
	item, position, channel int // where it starts in its batch
	threads                 int
}

const (
	// tileSize is about how many elements one assembly call takes.
	tileSize = 16 << 10
	// leastWidth is how many elements a step counts for, since it takes some time however few it has.
	leastWidth = 4
	// tileChannels is the most channels that one call takes, which bounds the state that waits between calls.
	tileChannels = 1024
	// channelShare is the fewest channels worth a thread.
	channelShare = 128
	// lineFloats fill a cache line.
	lineFloats = 16
)

// The pools of spelled masks, and of times.
var (
	flagPool scratch.Pool[uint8]
	timePool scratch.Pool[int64]
)

// takeLone makes p all of a batch that is one dense item within a tile, and reports whether it is.
// Such a call is over before eachPanel could get going.
func (p *panel) takeLone(path isa.Path, dst []float32, b *batch) bool {
	if b.Count != 1 || uint(len(dst)-1) >= tileSize/leastWidth || b.Dim > tileChannels || !b.IsDense() {
		return false
	}
	p.path, p.dst, p.x = path, dst, b.Data
	p.rows, p.steps, p.channels, p.rowStride, p.dim = 1, b.Len, b.Dim, len(dst), b.Dim
	if !mask.KeepsAll(b.Mask) && !dropsNothing(path, &b.Mask, 1, b.Len) {
		p.mask = b.Mask
	}
	return true
}

// takeRows makes p some rows of another panel.
func (p *panel) takeRows(of *panel, first, count int) {
	if p.path = of.path; of.runs == nil {
		p.dst, p.x, p.runs = of.dst[first*of.rowStride:], of.x[first*of.rowStride:], nil
	} else {
		p.dst, p.x, p.runs = of.dst, of.x, of.runs[first:][:count]
	}
	p.mask = mask.Items(of.mask, first, count, of.steps)
	p.rows, p.steps, p.channels, p.rowStride, p.dim = count, of.steps, of.channels, of.rowStride, of.dim
	p.item, p.position, p.channel, p.threads = of.item+first, of.position+first*of.steps, of.channel, of.threads
}

// takeRow makes p one row of another panel, without a run, and reports whether it has any steps.
func (p *panel) takeRow(of *panel, row int) bool {
	if p.takeRows(of, row, 1); p.runs != nil {
		run := p.runs[0]
		p.dst, p.x, p.steps, p.runs = p.dst[run.Start:], p.x[run.Start:], run.Steps, nil
	}
	return p.steps > 0
}

func (p *panel) stepsOf(row int) int {
	if p.runs != nil {
		return p.runs[row].Steps
	}
	return p.steps
}

// size counts the elements up to the end of the last row.
func (p *panel) size() int {
	if p.runs != nil {
		last := p.runs[p.rows-1]
		return last.Start + last.Steps*p.dim
	}
	return (p.rows-1)*p.rowStride + p.steps*p.dim
}

// row is the outputs and the values of one row of a panel that has all its channels.
func (p *panel) row(r int) (dst, x []float32) {
	return p.dst[r*p.rowStride:][:p.steps*p.dim], p.x[r*p.rowStride:][:p.steps*p.dim]
}

func (p *panel) keeps(row int) mask.Item { return mask.ItemOf(p.mask, row, p.steps) }

func (p *panel) sharesChannels() bool {
	return p.threads > 1 && p.channels >= 2*channelShare && parallel.Threads(p.rows*p.steps*p.channels, laneCost) > 1
}

// eachStrip cuts channels lo to hi into panels that are no wider than a tile.
func (p *panel) eachStrip(lo, hi int, work func(panel)) {
	for ; lo < hi; lo += tileChannels {
		strip := *p
		strip.dst, strip.x, strip.channel, strip.channels = p.dst[lo:], p.x[lo:], p.channel+lo, min(hi-lo, tileChannels)
		strip.threads = 1
		work(strip)
	}
}

// shareChannels is eachStrip on several goroutines.
func (p panel) shareChannels(work func(panel)) {
	shares := min(p.threads, p.channels/channelShare)
	each := (p.channels/shares + lineFloats) &^ (lineFloats - 1) // threads keep to their own cache lines
	parallel.Do(shares, shares, func(lo, hi int) { p.eachStrip(lo*each, min(hi*each, p.channels), work) })
}

// tileShape says how many rows and steps one assembly call takes. Rows share a call only if they fit whole.
// The steps depend on nothing but dim, so that no result depends on the batch or the threads.
func (p *panel) tileShape() (rows, steps int) {
	const rowCost = 16 // in elements
	width := min(max(p.dim, leastWidth), tileChannels)
	switch {
	case p.steps > tileSize || p.steps*width > tileSize:
		return 1, tileSize / width &^ (loop.ScanLanes - 1)
	case p.rows == 1:
		return 1, p.steps
	}
	return max(1, tileSize/(p.steps*width+rowCost)), p.steps
}

// isOneTile reports whether p surely fits one call.
func (p *panel) isOneTile() bool {
	return p.runs != nil || p.rows == 1 && p.steps*p.dim <= tileSize/leastWidth
}

// whole points t at all of a panel that is one tile.
func (p *panel) whole(t *loop.Tile) {
	t.Dst, t.X, t.Runs = &p.dst[0], &p.x[0], unsafe.SliceData(p.runs)
	t.Rows, t.Steps, t.Channels, t.RowStride, t.Dim = p.rows, p.steps, p.channels, p.rowStride, p.dim
}

// tile points t at up to the given number of rows and steps of a panel that has no runs.
func (p *panel) tile(t *loop.Tile, row, rows, step, steps int) {
	at := row*p.rowStride + step*p.dim
	t.Dst, t.X = &p.dst[at], &p.x[at]
	t.Rows, t.Steps, t.Channels = min(rows, p.rows-row), min(steps, p.steps-step), p.channels
	t.RowStride, t.Dim = p.rowStride, p.dim
}
