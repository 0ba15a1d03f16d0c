package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// CumulativeMean writes, at each step along Len, the mean of the kept steps so far:
//
//	yₜ = (x₁ + … + xₜ) / t
//
// dst has the shape of Data, and may be Data. A masked step is a missing one: it is not counted, and its output
// repeats the previous, or is 0 before the first kept step. A NaN or an infinity stays in its channel's later outputs.
//
// The error is at most 2e-6 × the mean of |x| so far, at any length.
func CumulativeMean(dst []float32, b Batch) []float32 {
	dst = check.Mapped("kernels.CumulativeMean", dst, viewOf(&b))
	movingAverage{steps: b.Len}.run(dst, &b)
	return dst
}

// growingMean writes the mean, with flat or rising weights, of all the steps so far.
func (s *stretch) growingMean(rising bool) {
	var args loop.RunningSums
	args.Rising = rising
	s.runningSums(&args, nil, growing)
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
		wavg.GrowingMean(path, args)
	case blockTails:
		wavg.BlockTails(path, args)
	case sliding:
		wavg.SlidingMean(path, args)
	}
}

// runningSums runs a loop over the stretch, tile by tile. tails is rows×steps×channels, or nil.
func (s *stretch) runningSums(args *loop.RunningSums, tails []float32, l sumsLoop) {
	rows, steps := s.tileShape()
	args.Sums, args.Ramps = nil, nil
	last := 0
	if steps < s.steps {
		sums := scratch.Float64.Get(2 * s.channels)
		defer scratch.Float64.Put(sums)
		args.Sums, args.Ramps, last = &sums.Values[0], &sums.Values[s.channels], (s.steps-1)/steps*steps
	}
	for row := 0; row < s.rows; row += rows {
		for done := 0; done <= last; done += steps {
			step := done
			if l == blockTails {
				step = last - done
			}
			s.tile(&args.Tile, row, rows, step, steps)
			if tails != nil {
				args.Tails = &tails[(row*s.steps+step)*s.channels]
			}
			args.Resume, args.Before = done > 0, float64(step)
			l.call(s.path, args)
		}
	}
}
