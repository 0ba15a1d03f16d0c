package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// stepStreams takes the only step of many rows as channels. Rows of several channels have no mask and no season.
func (f *forecaster) stepStreams(p *panel) {
	const rows = 256 // the terms of so many stay in the fastest cache until they are put back
	marked, season := scratch.Float32.Get(tileChannels), scratch.Float64.Get(rows)
	defer scratch.Float32.Put(marked)
	defer scratch.Float64.Put(season)
	var args loop.Holt
	f.prepare(&args)
	args.Rows, args.Steps, args.Flush = 1, 1, true
	args.Season, args.Period = &season.Values[0], min(f.Period, 1)
	most := tileChannels / p.dim
	if f.Period > 0 {
		most = rows
	}
	var part panel
	for row := 0; row < p.rows; row += part.rows {
		part.takeRows(p, row, min(most, p.rows-row))
		waits := len(f.Pending) > 0 && series.AllBits(f.Pending[part.item:][:part.rows]) != 0
		if waits && p.dim > 1 {
			f.rowByRow(&part)
			continue
		}
		terms := season.Values[:args.Period*part.rows]
		args.Dst, args.X, args.Channels, args.Dim = &part.dst[0], &part.x[0], part.rows*p.dim, part.rows*p.dim
		if args.Marked = waits || !mask.KeepsAll(p.mask); args.Marked {
			part.markMissing(marked.Values, 0, 1)
			args.X = &marked.Values[0]
		}
		args.Level, args.Trend = &f.Level[part.item*p.dim], &f.Trend[part.item*p.dim]
		f.moveSeason(terms, &part, 0, part.rows, false)
		if waits {
			f.stepAndStart(&part, &args, marked.Values)
		} else {
			wavg.On(p.path).HoltSteps(&args)
		}
		f.moveSeason(terms, &part, 0, part.rows, true)
	}
}

// stepAndStart runs the loop on streams of which some wait. Those go through it marked as missing, are put back as they were, and start.
func (f *forecaster) stepAndStart(p *panel, args *loop.Holt, marked []float32) {
	buffer := waitingPool.Get(p.rows)
	defer waitingPool.Put(buffer)
	waiting := buffer.Values[:0]
	for row, pending := range f.Pending[p.item:][:p.rows] {
		if pending > 0 {
			waiting, marked[row] = append(waiting, waitingRow{row, [1]float32{p.x[row]}, f.Level[p.item+row], f.Trend[p.item+row]}), missingValue
		}
	}
	wavg.On(p.path).HoltSteps(args)
	for i := range waiting {
		w := &waiting[i]
		f.Level[p.item+w.row], f.Trend[p.item+w.row] = w.level, w.trend
		series.Start(&f.Model, p.item+w.row, 1, p.dst[w.row:], w.x[:], p.keeps(w.row), f.predict)
	}
}

type waitingRow struct {
	row          int
	x            [1]float32
	level, trend float64
}

var waitingPool scratch.Pool[waitingRow]
