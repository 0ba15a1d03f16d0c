package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

// One step of many items is how a server advances its streams. Each element then gets a lane, whatever item it is in.

// areStreams reports whether p is one step of items that are too narrow to be taken one by one.
func (p *panel) areStreams() bool { return p.steps == 1 && p.rows >= fewestAbreast && p.dim <= 64 }

// eachStreamTile calls step with args pointing at some rows of a panel of streams, whose flags it also passes.
func (p *panel) eachStreamTile(args *loop.Streams, average, weight []float64, step func(row int, flags []uint8)) {
	rows := min(tileChannels/p.dim, p.rows)
	flags := flagPool.Get(rows + rows*p.dim + loop.KeepSlack)
	defer flagPool.Put(flags)
	var weights []float64 // for each element
	if p.dim > 1 {
		buffer := scratch.Float64.Get(rows * p.dim)
		defer scratch.Float64.Put(buffer)
		weights = buffer.Values
	}
	for row := 0; row < p.rows; row += rows {
		n, item := min(rows, p.rows-row), p.item+row
		mask.Spell(flags.Values[:n], p.mask, row, 1)
		args.Dst, args.X, args.N = &p.dst[row*p.dim], &p.x[row*p.dim], n*p.dim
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

// forEachChannel repeats each value dim times. dst may start at values.
func forEachChannel[E any](dst, values []E, dim int) {
	for i := len(values) - 1; i >= 0; i-- {
		channels, v := dst[i*dim:][:dim], values[i]
		for c := range channels {
			channels[c] = v
		}
	}
}

// stepStreams takes a panel of streams through its one step.
func (e *exponential) stepStreams(p *panel) {
	var args loop.EMAStep
	args.Decay, args.Rate = e.shares()
	if args.FromFirst = e.start == fromFirst; e.start != debiased {
		args.StartWeight = 1
	}
	p.eachStreamTile(&args.Streams, e.average, e.weight, func(int, []uint8) { wavg.On(p.path).DecayingStep(&args) })
}

func (e *timed) stepStreams(p *panel) {
	now, shares := timePool.Get(tileChannels), scratch.Float64.Get(2*tileChannels)
	defer timePool.Put(now)
	defer scratch.Float64.Put(shares)
	decays, rates := shares.Values[:tileChannels], shares.Values[tileChannels:]
	args := loop.TimedStep{Decays: &decays[0], Rates: &rates[0], Debias: e.debias}
	p.eachStreamTile(&args.Streams, e.average, e.weight, func(row int, flags []uint8) {
		n := len(flags)
		latest, steps, times := e.time[p.item+row:][:n], e.steps[p.item+row:][:n], now.Values[:n]
		switch len(e.times) {
		case 0:
			times = steps
		case 1:
			forEachChannel(times, e.times, n)
		default:
			times = e.times[p.position+row:][:n]
		}
		wavg.On(p.path).Decays(&loop.Decays{Now: &times[0], Before: &latest[0], Decays: &decays[0], Rates: &rates[0], N: n, Scale: e.scale})
		if p.dim > 1 {
			forEachChannel(decays, decays[:n], p.dim)
			forEachChannel(rates, rates[:n], p.dim)
		}
		wavg.On(p.path).TimedStep(&args)
		wavg.On(p.path).MoveClocks(&loop.Clocks{Now: &times[0], Time: &latest[0], Steps: &steps[0], Keep: &flags[0], N: n})
	})
}
