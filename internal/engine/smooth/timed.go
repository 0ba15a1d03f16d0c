package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// TimedEMA is the Smooth of a kernels.TimedEMAStream or, if that has no state, kernels.TimedEMA.
func TimedEMA[F view.Float, S ~int](path isa.Path, dst []F, b *view.Batch[F], times []int64, s *series.TimedEMAStream[S]) []F {
	const steepest = 1024 // so many half-lives in one unit of time leave nothing
	e := timed[F]{times, -min(1/s.HalfLife, steepest), s.Start == debiased, s.Average, s.Weight, s.Weight, s.Time, s.Time, s.Steps}
	j := job[F]{path: path, dst: dst, averages: s.Average}
	if b.Dim < loop.ScanLanes {
		j.cost = chainCost
	}
	switch {
	case len(s.Weight) == 0 || len(dst) == 0:
		return run(e, &j, b)
	case areStreams(b):
		j.wholePanels = true
		run(timedStreams[F]{e}, &j, b)
		series.UncountPadding(s.Steps, b)
		return dst
	case !isOneStrip(b.Dim):
		weight, time := scratch.Float64.Get(b.Count), timePool.Get(b.Count)
		defer scratch.Float64.Put(weight)
		defer timePool.Put(time)
		e.weight, e.time = weight.Values, time.Values
		copy(e.weight, s.Weight)
		copy(e.time, s.Time)
	}
	run(e, &j, b)
	for item := range s.Steps {
		lo, hi := b.Span(item)
		s.Steps[item] += int64(hi - lo)
	}
	series.UncountPadding(s.Steps, b)
	return dst
}

var timePool scratch.Pool[int64]

type timed[F view.Float] struct {
	times  []int64
	scale  float64 // −1 over the half-life
	debias bool

	// These are nil without a stream. All the strips of an item read its weight and time, and the first writes those at the end,
	// so each pair is the same slice only if there is one strip.
	average, weight, endWeight []float64
	time, endTime, steps       []int64
}

// timedSteps is the most steps whose decays are worked out at once. They stay in the fastest cache.
const timedSteps = 512

// timedRoom holds a block of steps, and the state of a row between two blocks.
type timedRoom struct {
	words         [timedSteps/64 + 2]uint64
	kept          [timedSteps]int
	times         [1 + timedSteps]int64 // that of the step before the block, and those of its kept steps
	decays, rates [timedSteps + loop.ScanLanes]float64
	average       [stripChannels]float64 // of a row that has no stream
	savedAverage  [loop.SavedPlanes * stripChannels]float64
	savedWeight   [loop.SavedPlanes]float64
}

var timedPool scratch.Pool[timedRoom]

// timedCalls are the arguments of the loops, which all the rows of a strip share.
type timedCalls struct {
	decays    loop.Decays
	debiasing loop.Debiasing
	mean      loop.TimedEMA
}

func (e timed[F]) smoothPanel(p panel[F]) {
	if e.weight == nil && p.span == 1 { // a first value is its own average, whatever its time
		p.copyValues()
		return
	}
	buffer := timedPool.Get(1)
	defer timedPool.Put(buffer)
	room, block := &buffer.Values[0], min(timedSteps, p.tileSteps())
	var calls timedCalls
	decays, rates := &room.decays[0], &room.rates[0]
	calls.decays = loop.Decays{Now: &room.times[1], Before: &room.times[0], Decays: decays, Rates: rates, Scale: e.scale, Float64: is64[F]()}
	calls.debiasing = loop.Debiasing{Tile: tableTile(&room.savedWeight), Decays: decays, Rates: rates}
	calls.mean = loop.TimedEMA{Tile: loop.Tile{Rows: 1, Channels: p.channels, Dim: p.dim}, Decays: decays, Rates: rates}
	if p.span > block {
		calls.mean.Saved = &room.savedAverage[0]
	}
	var one panel[F]
	for row := range p.rows {
		if one.takeRow(&p, row) {
			e.smoothRow(&one, room, &calls, block)
		}
	}
}

// noDecay fills the lanes past a block's last step, which must hand on the average as it is.
var noDecay = [loop.ScanLanes]float64{1, 1, 1, 1, 1, 1, 1, 1}

// smoothRow takes a strip of one row through its kept steps. Each strip works out the decays for itself.
func (e *timed[F]) smoothRow(p *panel[F], room *timedRoom, calls *timedCalls, block int) {
	average, weight, time, before := room.average[:p.channels], 0.0, int64(0), int64(0)
	if e.weight != nil {
		average, weight, time, before = e.average[p.item*p.dim+p.channel:][:p.channels], e.weight[p.item], e.time[p.item], e.steps[p.item]
	}
	clock := series.ClockOf(e.times, p.position, p.span, before)
	decays, debiasing, args := &calls.decays, &calls.debiasing, &calls.mean
	debiasing.Weight, debiasing.EndWeight, args.Average = weight, 1, &average[0]
	for step, done := 0, 0; done < p.steps; step, done = step+block, done+decays.N {
		if decays.N = p.keptTimes(room, clock, step, min(step+block, p.span)); decays.N == 0 {
			continue
		}
		room.times[0], time = time, room.times[decays.N]
		wavg.On(p.path).Decays(decays)
		if args.Saved != nil {
			copy(room.decays[decays.N:], noDecay[:])
			clear(room.rates[decays.N:][:loop.ScanLanes])
		}
		if done == 0 && weight == 0 {
			clear(average)
			room.decays[0], room.rates[0] = 0, 1
		}
		if e.debias {
			debiasing.Steps, debiasing.Resume = decays.N, done > 0
			wavg.On(p.path).DebiasDecays(debiasing)
		}
		args.Series, args.Steps, args.Resume = p.series(done*p.dim), decays.N, done > 0
		wavg.On(p.pathFor(1)).TimedMean(args)
	}
	if e.weight != nil && p.channel == 0 {
		e.endWeight[p.item], e.endTime[p.item] = debiasing.EndWeight, time
	}
}

// keptTimes gathers the times of the kept ones among steps lo to hi of a row's span, and counts them.
func (p *panel[F]) keptTimes(room *timedRoom, clock series.Clock, lo, hi int) int {
	times := room.times[1:]
	if p.steps < p.span {
		kept := p.kept(room.words[:], lo, hi).List(room.kept[:], lo, hi)
		for i, step := range kept {
			times[i] = clock.At(step)
		}
		return len(kept)
	}
	if clock.Times != nil {
		return copy(times, clock.Times[lo:hi])
	}
	for i := range times[:hi-lo] {
		times[i] = clock.At(lo + i)
	}
	return hi - lo
}
