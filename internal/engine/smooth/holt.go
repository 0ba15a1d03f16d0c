package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/series"
)

// Holt is the Smooth or the Predict of a kernels.Holt.
func Holt(path isa.Path, dst []float32, b *batch, h *series.Holt, predict bool) []float32 {
	f := forecaster{predict: predict}
	f.Holt(h)
	f.run(path, dst, b)
	return dst
}

// HoltWinters is the Smooth or the Predict of a kernels.HoltWinters.
func HoltWinters(path isa.Path, dst []float32, b *batch, h *series.HoltWinters, predict bool) []float32 {
	f := forecaster{predict: predict}
	f.HoltWinters(h)
	f.run(path, dst, b)
	h.Phase = series.Turn(h.Phase, series.CommonLength(b), h.Period)
	return dst
}

// A forecaster is one call that advances a model.
type forecaster struct {
	series.Model
	predict bool
}

func (f *forecaster) run(path isa.Path, dst []float32, b *batch) {
	switch p := new(panel); {
	case p.takeLone(path, dst, b) && !f.Waits(0):
		f.advance(p, 0, p.steps)
	case b.Dim > 1:
		run(*f, path, dst, b, laneCost, 1)
	case b.Count >= abreastRows && !b.IsSplit():
		run(*f, path, dst, b, laneCost, abreastRows)
	default:
		run(*f, path, dst, b, chainCost, 1)
	}
}

func (f forecaster) smoothPanel(p panel) {
	switch {
	case p.areStreams() && (p.dim == 1 || f.Period == 0 && mask.KeepsAll(p.mask)):
		f.stepStreams(&p)
	case p.dim == 1 && p.rows >= fewestAbreast:
		f.abreast(&p)
	default:
		f.rowByRow(&p)
	}
}

// rowByRow takes together the rows that have a state, and starts the others one by one.
func (f *forecaster) rowByRow(p *panel) {
	var part panel
	for row := 0; row < p.rows; row += part.rows {
		from, n := 0, 1
		if f.Waits(p.item + row) {
			from = f.start(p, row)
		} else {
			for row+n < p.rows && !f.Waits(p.item+row+n) {
				n++
			}
		}
		part.takeRows(p, row, n)
		f.advance(&part, from, p.steps)
	}
}

// start takes a row that waits through the steps that set its state, and returns how many those were.
func (f *forecaster) start(p *panel, row int) int {
	dst, x := p.row(row)
	return series.Start(&f.Model, p.item+row, p.dim, dst, x, p.keeps(row), f.predict)
}

// chainSteps is the length of a tile of one channel. A state's subnormals are flushed at the end of each tile,
// and so at the same steps whether a row goes alone or abreast.
const chainSteps = tileSize / abreastRows

// prepare sets what all the tiles of a call share.
func (f *forecaster) prepare(args *loop.Holt) {
	g := &args.Gains
	g.Alpha, g.LevelKeep, g.TrendGain, g.Gamma, g.SeasonKeep, g.Phi = f.Alpha, 1-f.Alpha, f.Alpha*f.Beta, f.Gamma, 1-f.Gamma, f.Phi
	args.Period, args.Multiplicative, args.Predict = f.Period, f.Multiplicative, f.predict
	args.Keep = &keptFlag
}

// keptFlag stands for all the steps of a call that has no flags.
var keptFlag uint8 = 1

// advance moves rows that have a state through some of their steps.
func (f *forecaster) advance(p *panel, from, to int) {
	switch {
	case from == to:
		return
	case p.sharesChannels():
		shared := *f
		p.shareChannels(func(strip panel) { shared.advance(&strip, from, to) })
		return
	case p.channels > tileChannels:
		p.eachStrip(0, p.channels, func(strip panel) { f.advance(&strip, from, to) })
		return
	}
	var args loop.Holt
	f.prepare(&args)
	rows, steps := p.tileShape()
	if p.dim == 1 && p.steps > chainSteps {
		rows, steps = 1, chainSteps
	}
	var flags []uint8
	if !mask.KeepsAll(p.mask) {
		buffer := flagPool.Get(rows * steps)
		defer flagPool.Put(buffer)
		flags, args.Keep, args.KeepStride = buffer.Values, &buffer.Values[0], 1
	}
	for row := 0; row < p.rows; row += rows {
		first := (p.item + row) * p.dim
		args.Level, args.Trend = &f.Level[first+p.channel], &f.Trend[first+p.channel]
		for step, end := from, steps; step < to; step, end = max(step, end), end+steps {
			if end <= step {
				continue
			}
			p.tile(&args.Tile, row, rows, step, min(end, to)-step)
			args.Flush = to >= min(end, p.steps)
			if f.Period > 0 {
				args.Season, args.Phase = &f.Season[first*f.Period+p.channel], series.Turn(f.Phase, step, f.Period)
			}
			if flags != nil {
				mask.Spell(flags[:args.Rows*args.Steps], p.mask, row*p.steps+step, p.steps)
			}
			wavg.On(p.pathFor(0)).HoltSteps(&args)
		}
	}
}
