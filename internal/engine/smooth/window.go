package smooth

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// SMA is kernels.SMA and, with a window as long as any item, kernels.CumulativeMean.
//
//go:noinline
func SMA(path isa.Path, dst []float32, b *view.Batch[float32], window int) []float32 {
	return movingAverage{steps: window}.run(path, dst, b)
}

// WMA is kernels.WMA.
//
//go:noinline
func WMA(path isa.Path, dst []float32, b *view.Batch[float32], window int) []float32 {
	return movingAverage{steps: window, rising: true}.run(path, dst, b)
}

// movingAverage is SMA or WMA.
type movingAverage struct {
	steps  int
	rising bool
}

func (m movingAverage) run(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return run(m, &job[float32]{path: path, dst: dst}, b)
}

func (m movingAverage) smoothPanel(p panel[float32]) { m.smooth(&p) }

// smooth writes the outputs from the last to the first, so that dst may be x.
func (m movingAverage) smooth(p *panel[float32]) {
	switch {
	case p.span == 1:
		p.copyValues()
	case m.steps > p.steps:
		p.growingMean(m.rising)
	case p.runs != nil && m.isShort(p.dim):
		m.slideGroup(p)
	case p.runs != nil:
		var one panel[float32]
		for row := range p.rows {
			if one.takeRow(p, row) {
				m.smooth(&one)
			}
		}
	case p.rows == 1:
		m.slide(p)
	default:
		// The rows go in groups that are still in the cache when their first steps are written.
		rows := max(1, tileSize/(p.steps*max(p.dim, leastWidth)+16))
		if p.channels < p.dim {
			rows = 1
		}
		for row := 0; row < p.rows; row += rows {
			group := *p
			group.dst, group.x, group.rows = p.dst[row*p.rowStride:], p.x[row*p.rowStride:], min(rows, p.rows-row)
			m.slideGroup(&group)
		}
	}
}

// slideGroup is slide for rows whose first steps sumWindows may overwrite before they are read.
func (m movingAverage) slideGroup(p *panel[float32]) {
	if (p.rows > 1 || p.runs != nil) && &p.dst[0] == &p.x[0] && m.isShort(p.dim) {
		saved := scratch.Float32.Get(p.rows * p.rowStride)
		defer scratch.Float32.Put(saved)
		copy(saved.Values, p.x)
		p.x = saved.Values
	}
	m.slide(p)
}

// slide writes the full windows, and then cuts p down to the steps before them and writes those.
func (m movingAverage) slide(p *panel[float32]) {
	if m.isShort(p.dim) {
		m.sumWindows(p)
	} else {
		m.slideBlocks(p)
	}
	if p.steps = m.steps - 1; p.steps > 0 {
		p.growingMean(m.rising)
	}
}

// total is the sum of a full window's weights.
func (m movingAverage) total() float64 {
	k := float64(m.steps)
	if m.rising {
		return k * (k + 1) / 2
	}
	return k
}

// slideBlocks writes the full windows of any length. With a row cut into blocks one step shorter than the window,
// each is the tail of one block and the head of the next: two running sums, from which nothing is ever subtracted.
func (m movingAverage) slideBlocks(p *panel[float32]) {
	var args loop.RunningSums
	args.Rising, args.Window, args.Scale = m.rising, float64(m.steps), 1/m.total()
	steps := m.steps - 1
	size, whole := steps*p.dim, p.steps/steps
	together := max(1, min(tailsSize/size, whole-1))
	args.TailStride = (steps*p.channels + loop.ScanLanes - 1) &^ (loop.ScanLanes - 1)
	tails := scratch.Float64.Get(together * args.TailStride)
	defer scratch.Float64.Put(tails)

	blocks := *p
	blocks.rowStride = size
	slide := func(at, count, length int) {
		blocks.x, blocks.rows, blocks.steps = p.x[at-size:], count, steps
		blocks.blockTails(&args, tails.Values)
		blocks.dst, blocks.x, blocks.steps = p.dst[at:], p.x[at:], length
		blocks.slidingMean(&args, tails.Values)
		blocks.dst = p.dst
	}
	for row := range p.rows {
		if rest := p.steps - whole*steps; rest > 0 {
			slide(row*p.rowStride+whole*size, 1, rest)
		}
		for end := whole; end > 1; end -= together {
			count := min(together, end-1)
			slide(row*p.rowStride+(end-count)*size, count, steps)
		}
	}
}

// tailsSize is how many tails fit the fastest cache beside their inputs and outputs.
const tailsSize = 2048
