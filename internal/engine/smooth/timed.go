package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// TimedEMA is the Smooth of a kernels.TimedEMAStream or, if that has no state, kernels.TimedEMA.
func TimedEMA[F view.Float, S ~int](path isa.Path, dst []F, b *view.Batch[F], times []int64, s *series.TimedEMAStream[S]) []F {
	const steepest = 1024 // so many half-lives in one unit of time leave nothing
	e := timed[F]{times, -min(1/s.HalfLife, steepest), s.Start == check.Debiased, s.Average, s.Weight, s.Weight, s.Time, s.Time, s.Steps}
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
	words [timedSteps/64 + 2]uint64
	kept  [timedSteps]int
	ends  [timedSteps / 2]int // where each row of the block ends in times

	// Each row of the block has the time of the step before it, and then those of its kept steps.
	// Decay and rate i lead from time i to the next.
	times         [1 + timedSteps]int64
	decays, rates [timedSteps + loop.ScanLanes]float64

	average      [stripChannels]float64 // of a row that has no stream
	savedAverage [loop.SavedPlanes * stripChannels]float64
	savedWeight  [loop.SavedPlanes]float64
}

var timedPool scratch.Pool[timedRoom]

// smoothPanel takes a strip in blocks, each some short rows or a part of a long one. Every strip works out the decays for itself.
func (e timed[F]) smoothPanel(p panel[F]) {
	if e.weight == nil && p.span == 1 { // a first value is its own average, whatever its time
		p.copyValues()
		return
	}
	buffer := timedPool.Get(1)
	defer timedPool.Put(buffer)
	room, steps := &buffer.Values[0], min(timedSteps, p.tileSteps())
	w := timedWalk[F]{timed: e, p: p, room: room}
	w.debiasing.Tile, w.mean.Tile = tableTile(&room.savedWeight), loop.Tile{Rows: 1, Channels: p.channels, Dim: p.dim}
	if p.span > steps {
		w.mean.Saved = &room.savedAverage[0]
	}
	rows := max(1, steps/(p.span+1))
	for first := 0; first < p.rows; first += rows {
		end := min(first+rows, p.rows)
		w.done = 0
		for lo := 0; lo < p.span; lo += steps {
			w.findDecays(first, end, lo, min(lo+steps, p.span))
			for row, at := first, 0; row < end; row, at = row+1, room.ends[row-first] {
				if n := room.ends[row-first] - at - 1; n > 0 {
					w.smoothSteps(row, at, n)
				}
			}
		}
	}
}

// A timedWalk is the way of a strip through its blocks.
type timedWalk[F view.Float] struct {
	timed[F]
	p         panel[F]
	room      *timedRoom
	debiasing loop.Debiasing
	mean      loop.TimedEMA

	done   int   // the kept steps of a long row in the blocks so far
	latest int64 // the time of the last of those
}

// findDecays fills the room for the kept ones among steps lo to hi of the spans of some rows.
func (w *timedWalk[F]) findDecays(first, end, lo, hi int) {
	p, room, n := &w.p, w.room, 0
	var kept []int
	if from, to := first*p.span+lo, (end-1)*p.span+hi; p.masked {
		kept = p.kept(room.words[:], from, to).List(room.kept[:], from, to)
	}
	for row := first; row < end; row++ {
		var before int64
		if room.times[n] = w.latest; w.weight != nil {
			if before = w.steps[p.item+row]; w.done == 0 {
				room.times[n] = w.time[p.item+row]
			}
		}
		n++
		clock, start := series.ClockOf(w.times, p.position+row*p.span, p.span, before), row*p.span
		switch {
		case p.masked:
			for ; len(kept) > 0 && kept[0] < start+p.span; kept, n = kept[1:], n+1 {
				room.times[n] = clock.At(kept[0] - start)
			}
		case clock.Times != nil:
			n += copy(room.times[n:], clock.Times[lo:hi])
		default:
			for step := lo; step < hi; step, n = step+1, n+1 {
				room.times[n] = clock.At(step)
			}
		}
		room.ends[row-first] = n
	}
	wavg.On(p.path).Decays(&loop.Decays{
		Now: &room.times[1], Before: &room.times[0], Decays: &room.decays[0], Rates: &room.rates[0], N: n - 1, Scale: w.scale, Float64: arith.Is64[F](),
	})
}

// smoothSteps takes a row through its next n kept steps, whose decays start at an index of the room.
func (w *timedWalk[F]) smoothSteps(row, at, n int) {
	p, room, item := &w.p, w.room, w.p.item+row
	average, weight, resume := room.average[:p.channels], 0.0, w.done > 0
	if w.weight != nil {
		average, weight = w.average[item*p.dim+p.channel:][:p.channels], w.weight[item]
	}
	decays, rates := room.decays[at:], room.rates[at:]
	if !resume && weight == 0 {
		clear(average)
		decays[0], rates[0] = 0, 1
	}
	if w.mean.Saved != nil {
		for i := n; i < n+loop.ScanLanes; i++ {
			decays[i], rates[i] = 1, 0 // these lanes must hand on the average as it is
		}
	}
	if d := &w.debiasing; w.debias {
		d.Decays, d.Rates, d.Steps, d.Resume, d.Weight = &decays[0], &rates[0], n, resume, weight
		wavg.On(p.path).DebiasDecays(d)
	} else {
		d.EndWeight = 1
	}
	m := &w.mean
	m.Series, m.Steps, m.Resume, m.Average, m.Decays, m.Rates = p.series(p.startOf(row)+w.done*p.dim), n, resume, &average[0], &decays[0], &rates[0]
	wavg.On(p.pathFor(1)).TimedMean(m)
	if w.latest = room.times[at+n]; m.Saved != nil {
		w.done += n
	}
	if w.weight != nil && p.channel == 0 {
		w.endWeight[item], w.endTime[item] = w.debiasing.EndWeight, w.latest
	}
}
