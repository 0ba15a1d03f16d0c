package smooth

import (
	"math/bits"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// TimedEMA is the Smooth of a kernels.TimedEMAStream or, if that has no state, kernels.TimedEMA.
func TimedEMA[S ~int](path isa.Path, dst []float32, b *batch, times []int64, s *series.TimedEMAStream[S]) []float32 {
	const steepest = 1024 // so many half-lives in one unit of time leave nothing
	e := timed{times, -min(1/s.HalfLife, steepest), s.Start == debiased, s.Average, s.Weight, s.Time, s.Steps}
	each := laneCost
	if b.Dim < loop.ScanLanes {
		each = chainCost
	}
	run(e, path, dst, b, each, 1)
	return dst
}

type timed struct {
	times  []int64
	scale  float64 // −1 over the half-life
	debias bool

	average, weight []float64 // these four are nil without a stream
	time, steps     []int64
}

// timedSteps is the most steps whose decays are worked out at once. They stay in the fastest cache.
const timedSteps = 512

// timedScratch holds a block of steps, and the state of a row that has no stream.
type timedScratch struct {
	times         [1 + timedSteps]int64 // that of the step before the block, and those of its kept steps
	words         [timedSteps/64 + 2]uint64
	decays, rates [timedSteps + loop.ScanLanes]float64
	average       [tileChannels]float64
}

var timedPool scratch.Pool[timedScratch]

func (e timed) smoothPanel(p panel) {
	switch {
	case e.weight == nil && p.steps == 1: // a first value is its own average, whatever its time
		movingAverage{steps: 1}.smoothKept(&p)
		return
	case e.weight != nil && p.areStreams():
		e.stepStreams(&p)
		return
	}
	room := timedPool.Get(1)
	defer timedPool.Put(room)
	if mask.KeepsAll(p.mask) {
		e.smoothRows(&p, &p, &room.Values[0])
	} else {
		var packed panel
		for k := (&packer{averages: e.average}); k.next(&p, &packed); {
			e.smoothRows(&p, &packed, &room.Values[0])
		}
	}
	for row := 0; row < p.rows && e.steps != nil; row++ {
		e.steps[p.item+row] += int64(p.steps)
	}
}

// smoothRows takes the kept steps of some rows of p, which are packed.
func (e *timed) smoothRows(p, packed *panel, room *timedScratch) {
	var one panel
	for row := range packed.rows {
		if one.takeRow(packed, row) {
			e.smoothRow(p, &one, room)
		}
	}
}

// smoothRow has each strip of channels work out the decays for itself.
func (e *timed) smoothRow(p, packed *panel, room *timedScratch) {
	var weight float64
	var time int64
	for c := 0; c < p.dim; c += tileChannels {
		packed.channel, packed.channels = c, min(tileChannels, p.dim-c)
		weight, time = e.smoothStrip(p, packed, room)
	}
	if e.weight != nil {
		e.weight[packed.item], e.time[packed.item] = weight, time
	}
}

// smoothStrip returns the weight and the time at which the row ends.
func (e *timed) smoothStrip(p, packed *panel, room *timedScratch) (weight float64, time int64) {
	average, before := room.average[:packed.channels], int64(0)
	if item := packed.item; e.weight != nil {
		average, weight, time, before = e.average[item*p.dim+packed.channel:][:packed.channels], e.weight[item], e.time[item], e.steps[item]
	}
	clock, row := series.ClockOf(e.times, packed.position, p.steps, before), packed.item-p.item
	args := loop.TimedEMA{Average: &average[0], Decays: &room.decays[0], Rates: &room.rates[0], Debias: e.debias}
	block := timedSteps
	if p.dim > tileSize/timedSteps {
		block = tileSize / min(p.dim, tileChannels)
	}
	for step, done := 0, 0; done < packed.steps; step += block {
		n := room.keptTimes(p, row, clock, step, min(block, p.steps-step))
		if n == 0 {
			continue
		}
		room.times[0] = time
		wavg.On(p.path).Decays(&loop.Decays{Now: &room.times[1], Before: &room.times[0], Decays: args.Decays, Rates: args.Rates, N: n, Scale: e.scale})
		if weight == 0 {
			view.Clear(average)
			room.decays[0], room.rates[0] = 0, 1
		}
		at := done*p.dim + packed.channel
		args.Dst, args.X, args.Rows, args.Steps, args.Channels, args.Dim = &packed.dst[at], &packed.x[at], 1, n, packed.channels, p.dim
		args.Weight, args.EndWeight = weight, 1
		wavg.On(packed.pathFor(1)).TimedMean(&args)
		weight, time, done = args.EndWeight, room.times[n], done+n
	}
	return weight, time
}

// keptTimes gathers the times of the kept ones among some steps of a row, and counts them.
func (room *timedScratch) keptTimes(p *panel, row int, clock series.Clock, first, steps int) int {
	times := room.times[1:]
	if !mask.KeepsAll(p.mask) {
		kept := p.keptBits(room.words[:], row*p.steps+first, steps)
		e := kept.extent(0, steps)
		if e.hasHoles() {
			pickTimes(times, clock, first, kept)
			return e.kept
		}
		first, steps = first+e.first, e.kept
	}
	if clock.Times != nil {
		return copy(times[:steps], clock.Times[first:])
	}
	for i := range times[:steps] {
		times[i] = clock.At(first + i)
	}
	return steps
}

func pickTimes(times []int64, clock series.Clock, first int, kept bitmap) {
	n := 0
	for i, word := range kept {
		for ; word != 0; word, n = word&(word-1), n+1 {
			times[n] = clock.At(first + 64*i + bits.TrailingZeros64(word))
		}
	}
}
