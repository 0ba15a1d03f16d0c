package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

// SMA writes the simple moving average along Len: the mean of the last window kept steps.
// Until the window fills it is the mean of what there is, as in pandas' rolling(window, min_periods=1).
//
//	yₜ = (xₜ₋ₖ₊₁ + … + xₜ) / k, with k = min(t, window)
//
// window is at least 1, and may exceed Len. dst has the shape of Data, and may be Data.
// A masked step is a missing one: it takes no place in the window, and its output repeats the previous,
// or is 0 before the first kept step.
//
// An output depends only on the values in its window: an outlier, a NaN or an infinity leaves no trace once it has passed.
// The error is at most 2e-6 × the window's mean of |x|. The time per element does not grow with a long window.
func SMA(dst []float32, b Batch, window int) []float32 {
	dst = check.Window("kernels.SMA", dst, viewOf(&b), window)
	movingAverage{steps: window}.run(dst, &b)
	return dst
}

// WMA writes the weighted moving average along Len: the last window kept steps with weights 1 to k, the newest heaviest.
// It is TA-Lib's WMA, except that it has an output before the window fills.
//
//	yₜ = (1·xₜ₋ₖ₊₁ + 2·xₜ₋ₖ₊₂ + … + k·xₜ) / (1 + 2 + … + k), with k = min(t, window)
//
// Arguments, masks and special values are as in [SMA]. The error is at most 2e-6 × the same average of |x|.
func WMA(dst []float32, b Batch, window int) []float32 {
	dst = check.Window("kernels.WMA", dst, viewOf(&b), window)
	movingAverage{steps: window, rising: true}.run(dst, &b)
	return dst
}

// movingAverage is SMA or WMA.
type movingAverage struct {
	steps  int
	rising bool
}

func (m movingAverage) run(dst []float32, b *Batch) {
	var s stretch
	if s.takeLone(dst, b) {
		m.smooth(&s)
		return
	}
	var c seriesCall
	switch {
	case !c.start(s.path, dst, b):
	case c.splitsItems():
		c.splitItems(1, m.items)
	default:
		m.items(&c)
	}
}

func (m movingAverage) items(c *seriesCall) {
	var s stretch
	switch {
	case !c.path.SIMD() && m.rising:
		generic.WMA(c.dst, c.b, m.steps)
	case !c.path.SIMD():
		generic.SMA(c.dst, c.b, m.steps)
	case mask.KeepsAll(c.b.Mask):
		c.rows(&s, 0, c.b.Count)
		m.smooth(&s)
	default:
		var kept keptStretches
		for kept.next(c, &s) {
			m.smooth(&s)
		}
	}
}

func (m movingAverage) strip(s stretch) { m.smooth(&s) }

// smooth writes the outputs from the last to the first, so that dst may be x.
func (m movingAverage) smooth(s *stretch) {
	switch {
	case s.sharesChannels():
		s.splitChannels(m.strip)
	case s.channels > tileChannels:
		s.eachStrip(0, s.channels, m.strip)
	case m.steps >= s.steps:
		s.growingMean(m.rising)
	case s.rows == 1:
		m.slide(s)
	default:
		// The rows go in groups that are still in the cache when their first steps are written.
		rows, _ := s.tileShape()
		if s.channels < s.dim {
			rows = 1
		}
		for row := 0; row < s.rows; row += rows {
			group := *s
			group.dst, group.x, group.rows = s.dst[row*s.rowStride:], s.x[row*s.rowStride:], min(rows, s.rows-row)
			m.slideGroup(&group)
		}
	}
}

// slideGroup is slide for rows whose first steps sumWindows may overwrite before they are read.
func (m movingAverage) slideGroup(s *stretch) {
	if s.rows > 1 && &s.dst[0] == &s.x[0] && m.isShort(s.dim) {
		saved := scratch.Float32.Get(s.rows * s.rowStride)
		defer scratch.Float32.Put(saved)
		copy(saved.Values, s.x)
		s.x = saved.Values
	}
	m.slide(s)
}

// slide writes the full windows, and then cuts s down to the steps before them and writes those.
func (m movingAverage) slide(s *stretch) {
	if m.isShort(s.dim) {
		m.sumWindows(s)
	} else {
		m.slideBlocks(s)
	}
	if s.steps = m.steps - 1; s.steps > 0 {
		s.growingMean(m.rising)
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
func (m movingAverage) slideBlocks(s *stretch) {
	var args loop.RunningSums
	args.Rising, args.Window, args.Scale = m.rising, float64(m.steps), 1/m.total()
	steps := m.steps - 1
	size, whole := steps*s.dim, s.steps/steps
	together := max(1, min(tailsSize/size, whole-1))
	tails := scratch.Float32.Get(together * steps * s.channels)
	defer scratch.Float32.Put(tails)

	blocks := *s
	blocks.rowStride = size
	slide := func(at, count, length int) {
		blocks.x, blocks.rows, blocks.steps = s.x[at-size:], count, steps
		blocks.runningSums(&args, tails.Values, blockTails)
		blocks.dst, blocks.x, blocks.steps = s.dst[at:], s.x[at:], length
		blocks.runningSums(&args, tails.Values, sliding)
		blocks.dst = s.dst
	}
	for row := range s.rows {
		if rest := s.steps - whole*steps; rest > 0 {
			slide(row*s.rowStride+whole*size, 1, rest)
		}
		for end := whole; end > 1; end -= together {
			count := min(together, end-1)
			slide(row*s.rowStride+(end-count)*size, count, steps)
		}
	}
}

// tailsSize is how many tails fit the fastest cache beside their inputs and outputs.
const tailsSize = 2048
