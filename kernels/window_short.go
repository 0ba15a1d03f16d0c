package kernels

import (
	"math"
	"math/bits"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

const (
	// shortWindow is the most steps that are summed outright. No value then passes through more than 30 roundings.
	shortWindow = 64
	// directWindow is the most steps that are summed in one pass.
	directWindow = 8
)

// isShort reports whether summing each window beats slideBlocks.
func (m movingAverage) isShort(dim int) bool {
	return m.steps <= directWindow || m.steps <= shortWindow && dim <= loop.ShortChunk/4/m.steps
}

// runSteps holds, for flat and for rising weights and each window, the length of run that needs the fewest loads.
var runSteps = func() (best [2][shortWindow + 1]uint8) {
	for rising := range best {
		for window := directWindow + 1; window <= shortWindow; window++ {
			least := math.MaxInt
			for n := 2; n <= 12; n++ {
				if loads := n + (1+rising)*(window/n) + window%n; loads < least {
					least, best[rising][window] = loads, uint8(n)
				}
			}
		}
	}
	return best
}()

// sumWindows writes the full windows of a short moving average. It takes the rows as one series,
// so it also writes the first steps of all but the first, wrongly.
func (m movingAverage) sumWindows(s *stretch) {
	var args loop.ShortWindow
	args.Dim, args.Rising = s.dim, m.rising
	first, end := (m.steps-1)*s.dim, (s.rows-1)*s.rowStride+s.steps*s.dim
	args.Singles, args.RunSteps = m.steps, int(runSteps[0][m.steps])
	if m.rising {
		args.RunSteps = int(runSteps[1][m.steps])
	}
	chunk := tileSize
	if args.RunSteps > 0 {
		args.Runs, args.Singles, chunk = m.steps/args.RunSteps, m.steps%args.RunSteps, loop.ShortChunk
		args.FirstRun, args.RunGap = float32(args.Singles)+0.5, float32(args.RunSteps)
		const line, room = 16, loop.ShortChunk + loop.ShortChunk/4 + 16
		sums := scratch.Float32.Get(2 * room)
		defer scratch.Float32.Put(sums)
		// The first pass stores from the end down. This start puts its stores on cache lines.
		skip := -(min(chunk, end-first) + (args.Runs-1)*args.RunSteps*s.dim) & (line - 1)
		args.Sums, args.Ramps = &sums.Values[skip], &sums.Values[room+skip]
	}
	total := m.total()
	ceiling := float64(int(1) << bits.Len(uint(total)-1))
	scale := ceiling / total
	args.Unit, args.Scale = float32(1/ceiling), math.Float32frombits(math.Float32bits(float32(scale))-1)
	args.ScaleRest = float32(scale - float64(args.Scale))

	write := func(lo, hi int) {
		for ; hi > lo; hi -= args.N {
			args.N = min(chunk, hi-lo)
			args.Dst, args.X = &s.dst[hi-args.N], &s.x[hi-args.N]
			wavg.ShortWindow(s.path, &args)
		}
	}
	if s.channels == s.dim {
		write(first, end)
		return
	}
	for at := end - s.dim; at >= first; at -= s.dim {
		write(at, at+s.channels)
	}
}
