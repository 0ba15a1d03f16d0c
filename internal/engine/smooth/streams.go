package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// One step of many items is how a server advances its streams. Each element then gets a lane, whatever item it is in.

// areStreams reports whether b is one step of several items that are too narrow to be taken one by one.
func areStreams[F view.Float](b *view.Batch[F]) bool {
	return b.Positions() == b.Count && b.Count >= 4 && b.Dim <= 64 && !b.IsSplit()
}

// streamLanes is the most elements of streams that one assembly call takes.
const streamLanes = 1024

// eachStreamTile calls step with args pointing at some rows of a panel of streams, whose flags it also passes.
func (p *panel[F]) eachStreamTile(args *loop.Streams, average, weight []float64, step func(row int, flags []uint8)) {
	rows := min(streamLanes/p.dim, p.rows)
	flags := scratch.Uint8.Get(rows + rows*p.dim + flagSlack)
	defer scratch.Uint8.Put(flags)
	var weights []float64 // for each element
	if p.dim > 1 {
		buffer := scratch.Float64.Get(rows*p.dim + channelSlack)
		defer scratch.Float64.Put(buffer)
		weights = buffer.Values
	}
	for row := 0; row < p.rows; row += rows {
		n, item := min(rows, p.rows-row), p.item+row
		p.spell(flags.Values, row, row+n)
		args.Series, args.N = p.series(row*p.dim), n*p.dim
		args.Average, args.Weight, args.Keep = &average[item*p.dim], &weight[item], &flags.Values[0]
		if p.dim > 1 {
			args.Weight, args.Keep = &weights[0], &flags.Values[n]
			forEachChannel(weights, weight[item:][:n], p.dim)
			forEachChannel(flags.Values[n:], flags.Values[:n], p.dim)
		}
		step(row, flags.Values[:n])
		for i := 0; i < n && p.dim > 1; i++ {
			weight[item+i] = weights[i*p.dim]
		}
	}
}

// channelSlack is how many entries forEachChannel writes at a time, and so how many its dst must have to spare.
const channelSlack = 8

// forEachChannel repeats each value dim times.
func forEachChannel[E any](dst, values []E, dim int) {
	for i, v := range values {
		for c := range (dim + channelSlack - 1) / channelSlack {
			eight := dst[i*dim+c*channelSlack:][:channelSlack]
			eight[0], eight[1], eight[2], eight[3], eight[4], eight[5], eight[6], eight[7] = v, v, v, v, v, v, v, v
		}
	}
}

// exponentialStreams takes whole panels of streams through their one step.
type exponentialStreams[F view.Float] struct{ exponential[F] }

func (e exponentialStreams[F]) smoothPanel(p panel[F]) {
	if p.dim > 1 && !p.masked && e.alike(&p, 0) == p.rows {
		e.advance(&p) // which need not give each channel a weight
		return
	}
	var args loop.EMAStep
	args.Decay, args.Rate = e.shares()
	if args.FullWeight, args.FromFirst = fullWeight[F](), e.start == check.FromFirst; e.start != check.Debiased {
		args.StartWeight = 1
	}
	p.eachStreamTile(&args.Streams, e.average, e.weight, func(int, []uint8) { wavg.On(p.path).DecayingStep(&args) })
}

// timedStreams is the same for a TimedEMAStream.
type timedStreams[F view.Float] struct{ timed[F] }

func (e timedStreams[F]) smoothPanel(p panel[F]) {
	const room = streamLanes + channelSlack
	now, shares := timePool.Get(room), scratch.Float64.Get(4*room)
	defer timePool.Put(now)
	defer scratch.Float64.Put(shares)
	decays, rates := shares.Values[:room], shares.Values[room:] // for each stream
	args := loop.TimedStep{Decays: &decays[0], Rates: &rates[0], Debias: e.debias}
	eachDecay, eachRate := shares.Values[2*room:], shares.Values[3*room:] // for each element
	if p.dim > 1 {
		args.Decays, args.Rates = &eachDecay[0], &eachRate[0]
	}
	p.eachStreamTile(&args.Streams, e.average, e.weight, func(row int, flags []uint8) {
		n := len(flags)
		latest, steps, times := e.time[p.item+row:][:n], e.steps[p.item+row:][:n], now.Values[:n]
		switch len(e.times) {
		case 0:
			times = steps
		case 1:
			forEachChannel(now.Values, e.times, n)
		default:
			times = e.times[p.position+row:][:n]
		}
		wavg.On(p.path).Decays(&loop.Decays{Now: &times[0], Before: &latest[0], Decays: &decays[0], Rates: &rates[0], N: n, Scale: e.scale, Float64: arith.Is64[F]()})
		if p.dim > 1 {
			forEachChannel(eachDecay, decays[:n], p.dim)
			forEachChannel(eachRate, rates[:n], p.dim)
		}
		wavg.On(p.path).TimedStep(&args)
		wavg.On(p.path).MoveClocks(&loop.Clocks{Now: &times[0], Time: &latest[0], Steps: &steps[0], Keep: &flags[0], N: n})
	})
}
