package window

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	// longestBlock bounds how many additions follow one another, and what a deviation loses to an outlier at its origin:
	// at worst 1.5 × its square × 2⁻⁵³ of the variance, which is about half of what the bound of float64 allows.
	longestBlock = 256
	// leastSquareBlock is the length from which blocks are multiples of loop.WindowLanes, the side of the squares that are transposed.
	leastSquareBlock = 2 * loop.WindowLanes
	// tileGroups is about how many groups, over all its steps, a tile can have and stay in the fastest cache.
	tileGroups = 256
	// stripGroups is the same for a tile that is not copied. It only bounds the length of a call.
	stripGroups = 4096
)

// A job is a statistic of the rows from first to end of a panel.
type job[F view.Float] struct {
	Panel[F]
	moving.Statistic
	first, end int

	block   int // the steps of a block
	middle  int // whole blocks between a window's tail and its head
	lead    int // steps from the oldest of a block's first window to its middle
	stretch int // the most steps of a lane, in whole blocks
	rows    int // the most whole rows in a lane, or 1 if a lane has only a stretch of a row
	groups  int // the most groups of lanes in a tile
	blocks  int // in the longest row

	inStretches bool // the lanes hold stretches of time, and the groups channels; otherwise the lanes hold channels

	tile            tile                  // the one in hand
	values, weights []float64             // of a tile that is copied: its lead and its steps
	edges           []F                   // a stretch for each lane, for those that cannot be copied as they lie
	planes          []loop.WindowPartials // the totals or the middles of a tile
	args            loop.Windows

	partials []float64 // of each block of each channel, if windows have middles
	fields   int       // in each partial

	watched moving.Range // unless zero, the job stops when it meets a magnitude outside this range
}

// slide writes all the outputs, of which those that are rare may be wrong.
func (j *job[F]) slide() {
	j.plan()
	room := j.borrow()
	defer scratch.Float64.Put(room)
	if j.middle > 0 && j.Steps > j.block {
		defer scratch.Float64.Put(j.mergeMiddles())
	}
	j.eachTile(0, j.slideTile)
}

// blockOf is the length of a window's blocks. The steps left over lengthen each lead, so a long window looks for a length that leaves few.
func blockOf(window, steps int) int {
	switch {
	case window < leastSquareBlock:
		return window
	case window <= longestBlock:
		return window &^ (loop.WindowLanes - 1)
	case steps <= longestBlock/2: // any length would make one block of them
		return longestBlock / 2
	}
	best, leastWaste := 0, math.MaxInt
	for block := longestBlock; block >= longestBlock/2; block -= loop.WindowLanes {
		const startCost = 100 // in steps of a lead
		if waste := (startCost + window%block) << 10 / block; waste < leastWaste && 2*block <= window {
			best, leastWaste = block, waste
		}
	}
	return best
}

// plan cuts the rows into blocks, and those into stretches that keep the lanes busy.
func (j *job[F]) plan() {
	j.block = blockOf(j.Window, j.Steps)
	j.middle, j.lead, j.blocks = j.Window/j.block-1, j.block-1+j.Window%j.block, arith.DivideUp(j.Steps, j.block)

	// Channels that fill more than half of the lanes are better left where they lie than in a copy that outgrows the cache.
	tooLarge := 2*j.Dim > loop.WindowLanes && j.Dim*min(j.block, j.Steps) > 2*tileGroups
	j.inStretches = j.Dim < loop.WindowLanes && j.Channels == j.Dim && !tooLarge
	rows, steps := j.end-j.first, 0 // how many rows each lane has to take, and how many steps it should take in a call
	if j.inStretches {
		j.groups, rows, steps = j.Dim, arith.DivideUp(rows, loop.WindowLanes), tileGroups/j.Dim
		steps = min(steps, arith.DivideUp((j.end-j.first)*j.Steps, loop.WindowLanes))
	} else {
		j.groups = min(arith.DivideUp(j.Channels, loop.WindowLanes), stripGroups/j.block&^1)
		steps = max(tileGroups/j.groups, 8) // few, since steps that lie far apart compete for the same sets of the cache
	}

	j.stretch, j.rows = j.block, 1
	switch {
	case 2*j.Steps <= steps && j.Runs == nil && j.RowStride == j.Steps*j.Dim:
		j.rows = min(rows, steps/j.Steps)
		j.stretch = arith.RoundUp(j.rows*j.Steps, j.block)
	case j.middle == 0:
		j.stretch *= arith.DivideUp(j.blocks, arith.DivideUp(j.blocks, arith.DivideUp(steps, j.block)))
	}
}

// borrow lays out the scratch memory, from the start of a cache line on, and sets the arguments that all tiles share.
func (j *job[F]) borrow() *scratch.Buffer[float64] {
	const lanes, keptSize = loop.WindowLanes, 2 * 2 * loop.WindowLanes
	weights := (j.lead + j.stretch + lanes) * lanes // no copy is shorter than lanes
	values, tails, planes := weights, (lanes+j.lead+1)*keptSize, j.groups*loop.PartialFields*lanes
	if j.inStretches {
		values *= j.Dim
	}
	room := scratch.Float64.Get(lanes + 2*values + weights + tails + planes)
	rest := room.Values[-uintptr(unsafe.Pointer(&room.Values[0]))/8%lanes:]
	take := func(n int) (taken []float64) {
		taken, rest = rest[:n], rest[n:]
		return taken
	}
	j.values, j.args.Tails, j.planes = take(values), &take(tails)[lanes*keptSize], view.Cast[loop.WindowPartials](take(planes))
	j.weights, j.edges = take(weights), view.Cast[F](take(values))

	j.args.Block, j.args.Lead = j.block, j.lead
	j.args.Window, j.args.Gap, j.args.Count = float64(j.Window), float64(j.middle*j.block), float64(j.block)
	j.args.Correction, j.args.Exact = j.Correction, arith.Is64[F]()
	if j.Kind == moving.Max {
		j.args.Sign = math.Copysign(0, -1)
	}
	return room
}

// slideTile writes the outputs of a tile.
func (j *job[F]) slideTile() {
	if j.isSpoilt() {
		return
	}
	t := &j.tile
	earliest, latest, shortest := math.MaxInt, 0, t.steps
	for i := range t.lanes {
		l := &t.lanes[i]
		earliest, latest, shortest = min(earliest, l.position), max(latest, l.position), min(shortest, l.steps)
		j.args.Position[i] = float64(l.position)
	}
	j.args.Growing, j.args.Reach = max(0, j.Window-1-earliest), max(0, latest-j.middle*j.block)
	if j.args.LastBlock = j.stretch - j.block; t.steps < j.stretch || j.rows > 1 {
		j.args.LastBlock = (min(t.steps, j.Steps) - 1) / j.block * j.block
	}
	if j.partials != nil {
		j.movePartials(false)
	}
	if !j.inStretches || shortest == t.steps && j.fitsSquares() {
		j.runInPlace()
	} else {
		j.runOnCopy()
		j.scatter()
	}
}

// fitsSquares reports whether the loop can transpose a tile of equal stretches by itself, as a loop.Windows that is Apart.
func (j *job[F]) fitsSquares() bool {
	if j.Dim > 1 || j.args.Growing > 0 || j.block < leastSquareBlock || j.tile.steps%loop.WindowLanes != 0 {
		return false
	}
	// A lane takes its last block first. In place, that would replace the lead of the next lane's first block.
	return j.tile.steps <= j.block || &j.X[0] != &j.Dst[0]
}

// run calls the loop of the statistic.
func (j *job[F]) run() {
	j.args.Steps, j.args.AllSteps = min(j.tile.steps, j.Steps), j.tile.steps
	switch loops := wavg.On(j.Path); j.Kind {
	case moving.Mean:
		loops.MovingMean(&j.args)
	case moving.RisingMean:
		loops.MovingRisingMean(&j.args)
	case moving.WeightedMean:
		loops.MovingWeightedMean(&j.args)
	case moving.Deviation:
		loops.MovingDeviation(&j.args)
	case moving.Max, moving.Min:
		loops.MovingExtreme(&j.args)
	}
}
