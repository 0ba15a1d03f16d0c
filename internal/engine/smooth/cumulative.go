package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// growingMean writes the mean, with flat or rising weights, of all the steps so far.
func (p *panel) growingMean(rising bool) {
	var args loop.RunningSums
	if args.Rising = rising; p.isOneTile() {
		p.whole(&args.Tile)
		wavg.On(p.pathFor(loop.ScanDim)).GrowingMean(&args)
		return
	}
	p.runningSums(&args, nil, growing)
}

// A sumsLoop is one of the loops that take loop.RunningSums. A func value would move the arguments to the heap.
type sumsLoop int

const (
	growing sumsLoop = iota
	blockTails
	sliding
)

func (l sumsLoop) call(path isa.Path, args *loop.RunningSums) {
	switch l {
	case growing:
		wavg.On(path).GrowingMean(args)
	case blockTails:
		wavg.On(path).BlockTails(args)
	case sliding:
		wavg.On(path).SlidingMean(args)
	}
}

// runningSums runs a loop over the panel, tile by tile. tails has args.TailStride values for each row, or is nil.
func (p *panel) runningSums(args *loop.RunningSums, tails []float64, l sumsLoop) {
	rows, steps := p.tileShape()
	args.Sums, args.Ramps = nil, nil
	last := 0
	if steps < p.steps {
		sums := scratch.Float64.Get(2 * p.channels)
		defer scratch.Float64.Put(sums)
		args.Sums, args.Ramps, last = &sums.Values[0], &sums.Values[p.channels], (p.steps-1)/steps*steps
	}
	for row := 0; row < p.rows; row += rows {
		for done := 0; done <= last; done += steps {
			step := done
			if l == blockTails {
				step = last - done
			}
			p.tile(&args.Tile, row, rows, step, steps)
			if tails != nil {
				args.Tails = &tails[row*args.TailStride+step*p.channels]
			}
			args.Resume, args.Before = done > 0, float64(step)
			l.call(p.pathFor(loop.ScanDim), args)
		}
	}
}
