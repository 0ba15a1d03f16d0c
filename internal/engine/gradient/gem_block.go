package gradient

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A gemBlock is the state of the loops over a matrix of values, each column of which is a lane and belongs to one output of GeM.
// It holds no pointers, since the runtime's header before such an object would shift its arrays off their cache lines.
type gemBlock struct {
	lengths                      [loop.GeMLanes]int32
	pivots, dy, offsets, factors [loop.GeMLanes]float32
	excess, moments, counts, dp  [loop.GeMLanes]float64
	logs, exponents              [loop.GeMMostRows * loop.TransposeBlock]float64

	rows, stride, lanes int
}

var gemBlocks scratch.Pool[gemBlock]

// start begins a block whose lanes are all empty.
func (k *gemBlock) start(rows, stride, lanes int) {
	k.rows, k.stride, k.lanes = rows, stride, lanes
	for lane := range lanes {
		k.pivots[lane], k.counts[lane] = -math.MaxFloat32, 1
	}
	clear(k.lengths[:lanes])
	clear(k.excess[:lanes])
	clear(k.moments[:lanes])
}

// set gives a lane so many rows, of an output that has count values in all and the gradient dy. Without rows it stays empty.
func (k *gemBlock) set(lane, rows, count int, dy float32) {
	if rows > 0 {
		k.lengths[lane], k.counts[lane], k.dy[lane] = int32(rows), float64(count), dy
	}
}

// solve fills slopes, in rows of lanes, with the gradients of x if they are wanted. It returns the block's part of dp, times p²/ln 2.
// Lanes that are a multiple of outputs apart belong to one output.
func (k *gemBlock) solve(g *gem, slopes, x []float32, outputs int) (dp float64) {
	const step = loop.GeMMostRows
	sign := float32(math.Copysign(1, g.p))
	rowsFrom := func(first int) loop.GeMRows {
		return loop.GeMRows{X: &x[first*k.stride], Stride: k.stride, First: first, Rows: min(step, k.rows-first), Lanes: k.lanes, Lengths: &k.lengths[0]}
	}
	for first := 0; first < k.rows; first += step {
		wavg.On(g.path).GeMPivots(&loop.GeMPivots{GeMRows: rowsFrom(first), Sign: sign, Pivots: &k.pivots[0]})
	}
	merge(k.pivots[:k.lanes], outputs, func(a, b float32) float32 { return max(a, b) })

	for first := 0; first < k.rows; first += step {
		wavg.On(g.path).GeMPowers(&loop.GeMPowers{
			GeMRows: rowsFrom(first), P: g.p, Eps: g.eps, Least: g.least, Sign: sign,
			Pivots: &k.pivots[0], Slopes: &slopes[first*k.lanes], Excess: &k.excess[0], Moments: &k.moments[0], Logs: &k.logs, Exponents: &k.exponents,
		})
	}
	add := func(a, b float64) float64 { return a + b }
	merge(k.excess[:k.lanes], outputs, add)
	merge(k.moments[:k.lanes], outputs, add)

	wavg.On(g.path).GeMFactors(&loop.GeMFactors{
		Lanes: k.lanes, InverseP: 1 / g.p, Eps: g.eps, Sign: sign, Pivots: &k.pivots[0], Dy: &k.dy[0],
		Excess: &k.excess[0], Moments: &k.moments[0], Counts: &k.counts[0], Offsets: &k.offsets[0], Factors: &k.factors[0], Dp: &k.dp[0],
	})
	for first := 0; g.dx != nil && first < k.rows; first += step {
		wavg.On(g.path).GeMSlopes(&loop.GeMSlopes{
			Slopes: &slopes[first*k.lanes], Rows: min(step, k.rows-first), Lanes: k.lanes,
			Offsets: &k.offsets[0], Factors: &k.factors[0], Dy: &k.dy[0],
		})
	}
	for lane, rows := range k.lengths[:outputs] {
		if rows > 0 {
			dp += k.dp[lane]
		}
	}
	return dp
}

// merge combines the lanes of each output, and gives them all the result.
func merge[F view.Float](lanes []F, outputs int, combine func(a, b F) F) {
	for lane := len(lanes) - 1; lane >= outputs; lane-- {
		lanes[lane-outputs] = combine(lanes[lane-outputs], lanes[lane])
	}
	for lane := outputs; lane < len(lanes); lane++ {
		lanes[lane] = lanes[lane-outputs]
	}
}
