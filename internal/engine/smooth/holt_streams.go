package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// forecasterStreams takes the only step of many rows as the channels of one. Rows of several channels have no season.
type forecasterStreams[F view.Float] struct{ forecaster[F] }

// seasonalLanes is so few streams that their terms stay in the fastest cache until they are put back.
const seasonalLanes = 256

func (f forecasterStreams[F]) smoothPanel(p panel[F]) {
	flags, season := scratch.Uint8.Get(2*streamLanes+flagSlack), scratch.Float64.Get(seasonalLanes)
	defer scratch.Uint8.Put(flags)
	defer scratch.Float64.Put(season)
	var args loop.Holt
	f.prepare(&args)
	args.Rows, args.Steps, args.Season, args.Period = 1, 1, &season.Values[0], min(f.Period, 1)
	rows := streamLanes / p.dim
	if f.Period > 0 {
		rows = seasonalLanes
	}
	var part panel[F]
	for row := 0; row < p.rows; row += part.rows {
		part.takeRows(&p, row, min(rows, p.rows-row))
		someWait := len(f.Pending) > 0 && series.AllBits(f.Pending[part.item:][:part.rows]) != 0
		if someWait && p.dim > 1 {
			f.forecaster.smoothPanel(part)
			continue
		}
		args.Series, args.Channels, args.Dim = part.series(0), part.rows*p.dim, part.rows*p.dim
		args.Level, args.Trend, args.KeepChannels = &f.Level[part.item*p.dim], &f.Trend[part.item*p.dim], nil
		if someWait || p.masked {
			part.spell(flags.Values, 0, part.rows)
			if args.KeepChannels = &flags.Values[0]; p.dim > 1 {
				forEachChannel(flags.Values[part.rows:], flags.Values[:part.rows], p.dim)
				args.KeepChannels = &flags.Values[part.rows]
			}
		}
		terms := season.Values[:args.Period*part.rows]
		for i := range terms {
			terms[i] = f.Season[(part.item+i)*f.Period+f.Phase]
		}
		if someWait {
			f.stepAndStart(&part, &args, flags.Values)
		} else {
			wavg.On(p.path).HoltSteps(&args)
		}
		for i, term := range terms {
			f.Season[(part.item+i)*f.Period+f.Phase] = term
		}
	}
}

// stepAndStart runs the loop on streams of one channel, of which some still wait for the values to start from.
// Those go through it as if they missed the step, are put back as they were, and then start.
func (f *forecasterStreams[F]) stepAndStart(p *panel[F], args *loop.Holt, flags []uint8) {
	buffer := waitingPool.Get(p.rows)
	defer waitingPool.Put(buffer)
	waiting := buffer.Values[:0]
	for row, pending := range f.Pending[p.item:][:p.rows] {
		if pending > 0 {
			waiting, flags[row] = append(waiting, waitingRow{row, float64(p.x[row]), f.Level[p.item+row], f.Trend[p.item+row]}), 0
		}
	}
	wavg.On(p.path).HoltSteps(args)
	for _, w := range waiting {
		f.Level[p.item+w.row], f.Trend[p.item+w.row] = w.level, w.trend
		series.Start(&f.Model, p.item+w.row, 1, p.dst[w.row:], []F{F(w.x)}, mask.ItemOf(p.mask, w.row, 1), f.predict)
	}
}

type waitingRow struct {
	row             int
	x, level, trend float64
}

var waitingPool scratch.Pool[waitingRow]
