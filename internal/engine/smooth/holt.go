package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// Holt is the Smooth or the Predict of a kernels.Holt.
func Holt[F view.Float](path isa.Path, dst []F, b *view.Batch[F], h *series.Holt, predict bool) []F {
	f := forecaster[F]{predict: predict}
	f.Holt(h)
	return f.run(path, dst, b)
}

// HoltWinters is the Smooth or the Predict of a kernels.HoltWinters.
func HoltWinters[F view.Float](path isa.Path, dst []F, b *view.Batch[F], h *series.HoltWinters, predict bool) []F {
	f := forecaster[F]{predict: predict}
	f.HoltWinters(h)
	f.run(path, dst, b)
	series.TurnSeasons(h, dst, b, predict)
	return dst
}

// A forecaster is one call that advances a model. It takes whole panels, since the state moves on over a masked step too.
type forecaster[F view.Float] struct {
	series.Model
	predict bool
}

func (f *forecaster[F]) run(path isa.Path, dst []F, b *view.Batch[F]) []F {
	f.Padded = series.IsPadded(b)
	j := job[F]{path: path, dst: dst, wholePanels: true}
	if areStreams(b) && (b.Dim == 1 || f.Period == 0) {
		return run(forecasterStreams[F]{*f}, &j, b)
	}
	if b.Dim == 1 {
		j.cost = chainCost
	}
	return run(*f, &j, b)
}

// smoothPanel takes together the rows that have a state, and starts the others one by one.
func (f forecaster[F]) smoothPanel(p panel[F]) {
	var part panel[F]
	for row := 0; row < p.rows; row += part.rows {
		n, waits := 1, f.Waits(p.item+row)
		for !waits && row+n < p.rows && !f.Waits(p.item+row+n) {
			n++
		}
		started := startedRows[F]{forecaster: f}
		if part.takeRows(&p, row, n); waits {
			started.first = series.Start(&f.Model, part.item, p.dim, part.dst, part.x[:p.rowStride], mask.ItemOf(part.mask, 0, p.span), f.predict)
			part.skip(started.first * p.dim)
		}
		if part.steps -= started.first; part.steps > 0 {
			eachStrip(started, &part)
		}
	}
}

// prepare sets what all the tiles of a call share.
func (f *forecaster[F]) prepare(args *loop.Holt) {
	g := &args.Gains
	g.Alpha, g.LevelKeep, g.TrendGain, g.Gamma, g.SeasonKeep, g.Phi = f.Alpha, 1-f.Alpha, f.Alpha*f.Beta, f.Gamma, 1-f.Gamma, f.Phi
	args.Period, args.Multiplicative, args.Predict, args.Padded = f.Period, f.Multiplicative, f.predict, f.Padded
	args.Keep = &keptFlag
}

// keptFlag stands for all the steps of a call that has no mask.
var keptFlag uint8 = 1

// startedRows moves strips of rows that have a state through their steps.
type startedRows[F view.Float] struct {
	forecaster[F]
	first int // the step of its span at which a strip starts: 0, unless it has one row
}

func (f startedRows[F]) smoothPanel(p panel[F]) {
	var args loop.Holt
	f.prepare(&args)
	var flags []uint8
	if p.masked {
		buffer := scratch.Uint8.Get(tileSize/leastWidth + flagSlack)
		defer scratch.Uint8.Put(buffer)
		flags, args.Keep, args.KeepStride = buffer.Values, &buffer.Values[0], 1
	}
	p.eachTile(&args.Tile, p.tileSteps(), func(row, step int) {
		step += f.first
		args.Level, args.Trend = p.locateState(&f.Model, &args.Seasons, row, step)
		if flags != nil {
			p.spell(flags, row*p.span+step, row*p.span+step+args.Rows*args.Steps)
		}
		wavg.On(p.pathFor(0)).HoltSteps(&args)
	})
}

// locateState finds a strip's channels in the state of a row, and turns the season to a step.
func (p *panel[F]) locateState(m *series.Model, s *loop.Seasons, row, step int) (level, trend *float64) {
	first := (p.item + row) * p.dim
	if m.Period > 0 {
		s.Season, s.Phase = &m.Season[first*m.Period+p.channel], series.Turn(m.Phase, step, m.Period)
	}
	return &m.Level[first+p.channel], &m.Trend[first+p.channel]
}
