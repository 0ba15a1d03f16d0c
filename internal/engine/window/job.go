package window

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	// longestBlock bounds how many additions follow one another, and what a deviation loses to an outlier at its origin:
	// at worst 1.5 × its square × 2⁻⁵³ of the variance, which is about half of what the bound of float64 allows.
	longestBlock = 256
	// tileGroups is about how many groups, over all its steps, a tile can have and stay in the fastest cache.
	tileGroups = 256
)

// A job is a statistic of the rows from first to end of a panel.
type job[F view.Float] struct {
	Panel[F]
	moving.Statistic
	first, end int

	block   int // steps
	middle  int // whole blocks between a window's tail and its head
	lead    int // steps from the oldest of a block's first window to its middle
	stretch int // the most steps of a lane, in whole blocks
	groups  int // the most of a tile
	blocks  int // in the longest row

	tile            tile                  // the one in hand
	values, weights []float64             // of a tile, as the loops take them
	edges           []F                   // a stretch for each lane, for those that cannot be read or written in place
	planes          []loop.WindowPartials // the totals or the middles of a tile
	args            loop.Windows

	partials []float64 // of each block of each channel, if windows have middles
	fields   int       // in each partial

	valueRange, weightRange moving.Range // for which the steps are watched as they are gathered
	outOfRange              bool         // one has just been met
	rare                    *scratch.Buffer[rareOutput]
}

func (j *job[F]) slide() {
	j.plan()
	j.startWatch()
	room := j.borrow()
	defer scratch.Float64.Put(room)
	if j.middle > 0 && j.Steps > j.block {
		defer scratch.Float64.Put(j.mergeMiddles())
	}
	j.eachTile(0, j.slideTile)
	j.writeRare()
}

// plan cuts the rows into blocks, and those into stretches that keep the lanes busy.
func (j *job[F]) plan() {
	j.block, j.lead = j.Window, j.Window-1
	if j.Window > longestBlock {
		j.block = j.Window / divideUp(j.Window, longestBlock)
		j.middle, j.lead = j.Window/j.block-1, j.block-1+j.Window%j.block
	}
	j.blocks = divideUp(j.Steps, j.block)
	stretches := 1 // in a row
	switch {
	case j.inStretches():
		j.groups, stretches = j.Dim, divideUp(loop.WindowLanes, j.end-j.first)
	case isFloat64[F]() || 4*j.block <= tileGroups:
		j.groups = min(divideUp(j.Channels, loop.WindowLanes), 4)
	default: // a cache line of each step, since more would not fit
		j.groups = min(divideUp(j.Channels, loop.WindowLanes), 2)
	}
	j.stretch = j.block
	if j.middle == 0 {
		stretches = max(stretches, divideUp(j.blocks, divideUp(tileGroups, j.groups*j.block)))
		j.stretch *= divideUp(j.blocks, stretches)
	}
}

// inStretches reports whether the lanes hold stretches of time, and the groups channels. Otherwise the lanes hold channels.
func (j *job[F]) inStretches() bool { return j.Dim < loop.WindowLanes && j.Channels == j.Dim }

// borrow lays out the scratch memory, from the start of a cache line on, and sets the arguments that all tiles share.
func (j *job[F]) borrow() *scratch.Buffer[float64] {
	const lanes = loop.WindowLanes
	steps := 1 + j.lead + j.stretch + lanes // no copy is shorter than lanes
	values, tails, planes := steps*j.groups*lanes, (j.lead+1)*2*lanes, j.groups*loop.PartialFields*lanes
	room := scratch.Float64.Get(lanes + 2*values + steps*lanes + tails + planes)
	rest := room.Values[-uintptr(unsafe.Pointer(&room.Values[0]))/8%lanes:]
	take := func(n int) (taken []float64) {
		taken, rest = rest[:n], rest[n:]
		return taken
	}
	j.values, j.args.Tails, j.planes = take(values), &take(tails)[0], viewAs[loop.WindowPartials](take(planes))
	j.weights, j.edges = take(steps*lanes), viewAs[F](take(values))

	j.args.Values, j.args.Weights, j.args.Block, j.args.Lead = &j.values[0], &j.weights[0], j.block, j.lead
	j.args.Window, j.args.Gap, j.args.Count = float64(j.Window), float64(j.middle*j.block), float64(j.block)
	j.args.Correction, j.args.Float64 = j.Correction, isFloat64[F]()
	if j.Kind == moving.Max {
		j.args.Sign = math.Copysign(0, -1)
	}
	return room
}

// viewAs sees float64s as values of a type that has only floats.
func viewAs[E any](x []float64) []E {
	var e E
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*8/int(unsafe.Sizeof(e)))
}

// slideTile writes the outputs of a tile.
func (j *job[F]) slideTile() {
	earliest, latest := math.MaxInt, 0
	for l := range j.tile.lanes {
		position := j.tile.lanes[l].position
		earliest, latest = min(earliest, position), max(latest, position)
		j.args.Position[l] = float64(position)
	}
	j.args.Growing, j.args.Fresh = earliest < j.Window-1, latest <= j.middle*j.block
	if !j.args.Fresh && j.lead > 0 {
		j.gather(1, 1-j.Window, j.lead)
	}
	j.gather(1+j.lead, 0, j.tile.steps)
	if j.outOfRange {
		j.workOutRare()
	}
	if j.partials != nil {
		j.loadMiddles()
	}
	j.run()
	j.scatter()
}

// run calls the loop of the statistic.
func (j *job[F]) run() {
	j.args.Groups, j.args.Steps = j.tile.groups, j.tile.steps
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
