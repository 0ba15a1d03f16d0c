package smooth

import (
	"math"
	"math/bits"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

const (
	// shortWindow is the most steps that are summed outright, in pieces whose length and number add up to at most deepest.
	// No value then passes through more than 18 roundings.
	shortWindow, deepest = 64, 16
	// directWindow is the most steps that are summed in one pass.
	directWindow = 8
	// shortSpan is the most elements that a window summed in two passes may span, since each chunk reads them again.
	shortSpan = loop.ShortChunk / 4
)

// A shortMean is SMA or WMA of float32, by summing each window outright in float32.
type shortMean struct {
	steps  int
	rising bool
}

// isQuicker reports whether that beats the blocks of package window.
func (m shortMean) isQuicker(dim int) bool {
	return m.steps <= directWindow || m.steps <= shortWindow && isOneStrip(dim) && m.steps*dim <= shortSpan
}

// smooth takes the rows in groups that are still in the cache when their first steps are written.
func (m shortMean) smooth(p *panel[float32]) {
	if p.rows == 1 || p.runs != nil {
		m.smoothGroup(p)
		return
	}
	rows := 1
	if p.channels == p.dim {
		rows = max(1, tileSize/(p.steps*max(p.dim, leastWidth)))
	}
	var group panel[float32]
	for row := 0; row < p.rows; row += rows {
		group.takeRows(p, row, min(rows, p.rows-row))
		m.smoothGroup(&group)
	}
}

// smoothGroup writes the full windows, and then cuts p down to the steps before them and writes those.
func (m shortMean) smoothGroup(p *panel[float32]) {
	if p.rows > 1 && &p.dst[0] == &p.x[0] { // sumWindows overwrites the first steps of the rows
		saved := scratch.Float32.Get(p.size())
		defer scratch.Float32.Put(saved)
		copy(saved.Values, p.x)
		p.x = saved.Values
	}
	if p.steps >= m.steps {
		m.sumWindows(p)
	}
	if p.steps = min(p.steps, m.steps-1); p.steps > 0 {
		p.growingMean(m.rising)
	}
}

// total is the sum of a full window's weights.
func (m shortMean) total() float64 {
	k := float64(m.steps)
	if m.rising {
		return k * (k + 1) / 2
	}
	return k
}

var flatPlans, risingPlans = windowPlans(false), windowPlans(true)

func windowPlans(rising bool) (plans [shortWindow + 1]loop.WindowPlan) {
	for steps := 1; steps <= shortWindow; steps++ {
		plans[steps] = shortMean{steps, rising}.plan()
	}
	return plans
}

// plan picks the length of piece that needs the fewest loads, and splits the division by the total weight
// into a power of two, which comes before the sums, and a factor in two parts, which comes after.
func (m shortMean) plan() loop.WindowPlan {
	p := loop.WindowPlan{Singles: m.steps, Rising: m.rising}
	for n, least := 2, math.MaxInt; n < deepest && m.steps > directWindow; n++ {
		loads := n + m.steps/n + m.steps%n
		if m.rising {
			loads += m.steps / n
		}
		if loads < least && n+m.steps/n <= deepest {
			least, p.Pieces, p.PieceSteps, p.Singles = loads, m.steps/n, n, m.steps%n
		}
	}
	p.FirstPiece, p.PieceGap = float32(p.Singles)+0.5, float32(p.PieceSteps)

	ceiling := float64(int(1) << bits.Len(uint(m.total())-1))
	scale := ceiling / m.total()
	p.Unit, p.Scale = float32(1/ceiling), math.Nextafter32(float32(scale), 0)
	p.ScaleRest = float32(scale - float64(p.Scale))
	return p
}

// sumWindows writes the full windows of a short moving average. It takes the rows as one series,
// so it also writes the first steps of all but the first, wrongly.
func (m shortMean) sumWindows(p *panel[float32]) {
	plans := &flatPlans
	if m.rising {
		plans = &risingPlans
	}
	var args loop.ShortWindow
	args.Dim, args.WindowPlan = p.dim, plans[m.steps]
	first, end := (m.steps-1)*p.dim, p.size()
	var small [2][64]float32
	switch {
	case p.channels < p.dim:
		for at := end - p.dim; at >= first; at -= p.dim {
			sumChunks(p, &args, at, at+p.channels, tileSize)
		}
	case args.Pieces == 0 || end <= len(small[0]):
		args.Sums, args.Ramps = &small[0][0], &small[1][0]
		sumChunks(p, &args, first, end, tileSize)
	default:
		const room = loop.ShortChunk + shortSpan + loop.LineFloats
		sums := scratch.Float32.Get(2 * room)
		// The first pass stores from the end down. This start puts its stores on cache lines.
		skip := -(min(loop.ShortChunk, end-first) + (args.Pieces-1)*args.PieceSteps*p.dim) & (loop.LineFloats - 1)
		args.Sums, args.Ramps = &sums.Values[skip], &sums.Values[room+skip]
		sumChunks(p, &args, first, end, loop.ShortChunk)
		scratch.Float32.Put(sums)
	}
}

// sumChunks writes elements lo to hi, from the last chunk to the first.
func sumChunks(p *panel[float32], args *loop.ShortWindow, lo, hi, chunk int) {
	for ; hi > lo; hi -= args.N {
		args.N = min(chunk, hi-lo)
		args.Dst, args.X = &p.dst[hi-args.N], &p.x[hi-args.N]
		wavg.On(p.path).ShortWindow(args)
	}
}
