package window

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
)

// gather copies so many steps of each lane, from its step first on, to the scratch from step to on.
// Steps that lie outside a lane's row get arbitrary values, which the loops leave out or whose outputs are dropped.
func (j *job[F]) gather(to, first, steps int) {
	t := &j.tile
	if j.Weights != nil {
		j.gatherStretches(j.weights[to*loop.WindowLanes:], j.Weights, j.weightRange, 1, first, steps)
	}
	width := t.groups * loop.WindowLanes
	if j.inStretches() {
		j.gatherStretches(j.values[to*width:], j.X, j.valueRange, j.Dim, first, steps)
		return
	}
	l := &t.lanes[0]
	outside := max(0, -(l.position + first))
	var args loop.Strip
	j.strip(&args, j.values[(to+outside)*width:], j.X[l.start+(first+outside)*j.Dim:], steps-outside)
	args.Least, args.Most = j.valueRange.Least, j.valueRange.Most
	wavg.On(j.Path).StripToLanes(&args)
	j.outOfRange = j.outOfRange || args.Found
}

// gatherStretches is gather for x of dim elements to a step: the values or the weights.
func (j *job[F]) gatherStretches(lanes []float64, x []F, watched moving.Range, dim, first, steps int) {
	t := &j.tile
	var args loop.Stretches
	j.stretches(&args, lanes, dim, steps)
	for i := range t.lanes {
		start := t.lanes[i].start
		if dim != j.Dim {
			start /= j.Dim
		}
		lo := start + first*dim
		if lo >= 0 && lo+args.N <= len(x) {
			args.Stretches[i] = unsafe.Pointer(&x[lo])
			continue
		}
		edge := j.edges[i*args.N:][:args.N]
		clear(edge)
		args.Stretches[i] = unsafe.Pointer(&edge[0])
		// Only the lane's own row is copied, since another thread may be writing the next.
		from, end := max(lo, start-t.lanes[i].position*dim), min(lo+args.N, start+t.lanes[i].steps*dim)
		if from < end {
			copy(edge[from-lo:], x[from:end])
		}
	}
	args.Least, args.Most = watched.Least, watched.Most
	wavg.On(j.Path).StretchesToLanes(&args)
	j.outOfRange = j.outOfRange || args.Found
}

// scatter copies the outputs of a tile to Dst.
func (j *job[F]) scatter() {
	t := &j.tile
	if !j.inStretches() {
		var args loop.Strip
		j.strip(&args, j.values, j.Dst[t.lanes[0].start:], t.steps)
		wavg.On(j.Path).LanesToStrip(&args)
		return
	}
	var args loop.Stretches
	j.stretches(&args, j.values, j.Dim, t.steps)
	for i := range t.lanes {
		if l := &t.lanes[i]; l.steps*j.Dim == args.N {
			args.Stretches[i] = unsafe.Pointer(&j.Dst[l.start])
		} else {
			args.Stretches[i] = unsafe.Pointer(&j.edges[i*args.N])
		}
	}
	wavg.On(j.Path).LanesToStretches(&args)
	for i := range t.lanes {
		if l := &t.lanes[i]; l.steps*j.Dim < args.N {
			copy(j.Dst[l.start:][:l.steps*j.Dim], j.edges[i*args.N:])
		}
	}
}

// stretches sets the arguments that move so many steps of each lane. Ahead leads to the next tile.
func (j *job[F]) stretches(args *loop.Stretches, lanes []float64, dim, steps int) {
	args.Float64, args.N = isFloat64[F](), max(steps*dim, loop.WindowLanes)
	args.Lanes = &lanes[0]
	switch {
	case !j.isLarge():
	case j.end-j.first > loop.WindowLanes:
		args.Ahead = loop.WindowLanes * j.Steps * dim
	default:
		args.Ahead = -loop.WindowLanes * j.stretch * dim
	}
}

// strip sets the arguments that move so many steps of a tile's channels. Ahead leads to the next tile.
func (j *job[F]) strip(args *loop.Strip, lanes []float64, series []F, steps int) {
	t := &j.tile
	args.Float64, args.Steps, args.Channels, args.Dim = isFloat64[F](), steps, t.channels, j.Dim
	args.Lanes, args.Series = &lanes[0], unsafe.Pointer(&series[t.channel])
	switch {
	case !j.isLarge():
	case t.channel+t.channels < j.Channels:
		args.Ahead = t.channels
	default:
		args.Ahead = -t.channel - j.stretch*j.Dim
	}
}

// isLarge reports whether the panel is likely to come from memory. Fetching the next tile ahead costs time where it does not.
func (j *job[F]) isLarge() bool { return len(j.X) > 1<<20 }
