package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// growingMean writes the mean, with flat or rising weights, of all the steps so far of a strip of float32.
func (p *panel[F]) growingMean(rising bool) {
	var args loop.RunningSums
	args.Rising = rising
	p.eachTile(&args.Tile, p.tileSteps(), func(_, step int) {
		args.Before = float64(step)
		wavg.On(p.pathFor(loop.ScanDim)).GrowingMean(&args)
	})
}

// slidingMean writes the means of the blocks of a strip, given those before them.
func (p *panel[F]) slidingMean(args *loop.RunningSums, tails []float64) {
	args.Saved, args.Resume = nil, false
	p.eachTile(&args.Tile, p.tileSteps(), func(row, step int) {
		args.Tails, args.Before = &tails[row*args.TailStride+step*p.channels], float64(step)
		wavg.On(p.pathFor(loop.ScanDim)).SlidingMean(args)
	})
}

// blockTails goes through the tiles of a strip backward.
func (p *panel[F]) blockTails(args *loop.RunningSums, tails []float64) {
	args.Saved, args.Resume = nil, false
	steps := p.tileSteps()
	p.eachTile(&args.Tile, steps, func(row, step int) {
		step = (p.steps-1)/steps*steps - step
		args.Series, args.Steps = p.series(row*p.rowStride+step*p.dim), min(steps, p.steps-step)
		args.Tails = &tails[row*args.TailStride+step*p.channels]
		wavg.On(p.pathFor(loop.ScanDim)).BlockTails(args)
	})
}
