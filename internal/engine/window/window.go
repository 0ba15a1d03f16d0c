// Package window runs the statistics of a moving window on the SIMD paths, in float64 whatever the type of the series.
//
// A series is cut into blocks about as long as the window, so that each window is the tail of one block and the head of the next.
// A long window has shorter blocks, and some whole ones in its middle, whose partials are merged beforehand.
// The loops take eight stretches of series at a time, each in a lane: neighbouring channels if there are enough, and otherwise
// stretches of time. Channels and most of a lone channel are read where they lie; the rest goes through a copy.
// Where the blocks start depends on the window alone, so the bits do not depend on what shares a register.
package window

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/view"
)

// A Panel is some channels of some rows, with no step missing.
// Channel c of step t of row r is element r·RowStride + t·Dim + c of Dst and of X, which may be the same slice.
type Panel[F view.Float] struct {
	Path                  isa.Path
	Dst, X                []F
	Weights               []F           // nil, or element e has the weight e/Dim
	Runs                  []loop.RowRun // unless nil, they say where each row starts instead, and how many of the Steps it has
	Rows, Steps, Channels int
	RowStride, Dim        int
}

// jobSize is about how many values stay in the cache from one pass to the next. A job takes as many rows as have that many.
const jobSize = 32 << 10

// Slide writes a statistic of the window that ends at each step.
func Slide[F view.Float](p *Panel[F], s moving.Statistic) {
	rows := max(1, jobSize/(p.Steps*p.Channels))
	if p.Dim < loop.WindowLanes && p.Steps < 8*loop.WindowLanes*longestBlock { // too short to fill the lanes of many tiles
		rows = arith.RoundUp(rows, loop.WindowLanes)
	}
	for first := 0; first < p.Rows; first += rows {
		var j job[F]
		j.Panel, j.Statistic, j.first, j.end = *p, s, first, min(first+rows, p.Rows)
		j.slideAny()
	}
}

// row is where a row starts, and how many steps it has.
func (p *Panel[F]) row(r int) (start, steps int) {
	if p.Runs != nil {
		return p.Runs[r].Start, p.Runs[r].Steps
	}
	return r * p.RowStride, p.Steps
}
