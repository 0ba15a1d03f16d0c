package window

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
)

// runInPlace runs the loop on a tile where it lies. Its lanes hold channels, or else whole blocks of one channel.
func (j *job[F]) runInPlace() {
	t, args := &j.tile, &j.args
	args.Float64, args.Apart, args.Channels, args.Stride, args.Skip = arith.Is64[F](), j.inStretches, t.channels, j.Dim, j.middle*j.block
	args.Ahead = j.stepsAhead() * j.Dim
	first := 0
	if args.Apart {
		for l := range t.lanes {
			args.Starts[l] = t.lanes[l].start
		}
		args.Weights = unsafe.Pointer(unsafe.SliceData(j.Weights))
	} else if first = t.lanes[0].start + t.channel; j.Weights != nil && t.channel == 0 {
		args.Weights = j.gather(j.weights, j.Weights, 1)
	}
	args.Values, args.Outputs = unsafe.Pointer(&j.X[first]), unsafe.Pointer(&j.Dst[first])
	j.run()
}

// runOnCopy runs the loop on a copy of a tile whose lanes hold stretches, and leaves the outputs there.
func (j *job[F]) runOnCopy() {
	args := &j.args
	args.Float64, args.Apart, args.Channels, args.Stride, args.Skip = true, false, j.Dim*loop.WindowLanes, j.Dim*loop.WindowLanes, 0
	args.Values = j.gather(j.values, j.X, j.Dim)
	args.Outputs, args.Ahead = args.Values, 0
	if j.Weights != nil {
		args.Weights = j.gather(j.weights, j.Weights, 1)
	}
	j.run()
}

// gather copies the lead and the steps of each lane from x, which has dim elements to a step. It returns where the steps start.
func (j *job[F]) gather(lanes []float64, x []F, dim int) unsafe.Pointer {
	width, reach := dim*loop.WindowLanes, min(j.args.Reach, j.lead)
	if reach > 0 {
		j.gatherSteps(lanes[(j.lead-reach)*width:], x, dim, -j.middle*j.block-reach, reach)
	}
	j.gatherSteps(lanes[j.lead*width:], x, dim, 0, j.tile.steps)
	return unsafe.Pointer(&lanes[j.lead*width])
}

// gatherSteps copies so many steps of each lane, from its step first on.
// Steps that lie outside a lane's row get arbitrary values, which the loops leave out or whose outputs are dropped.
func (j *job[F]) gatherSteps(lanes []float64, x []F, dim, first, steps int) {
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
	wavg.On(j.Path).StretchesToLanes(&args)
}

// scatter copies the outputs of a tile to Dst.
func (j *job[F]) scatter() {
	t := &j.tile
	var args loop.Stretches
	j.stretches(&args, j.values[j.lead*j.Dim*loop.WindowLanes:], j.Dim, t.steps)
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

// stretches sets the arguments that move so many steps of each lane.
func (j *job[F]) stretches(args *loop.Stretches, lanes []float64, dim, steps int) {
	args.Float64, args.N = arith.Is64[F](), max(steps*dim, loop.WindowLanes)
	args.Lanes, args.Ahead = &lanes[0], j.stepsAhead()*dim
}

// stepsAhead leads from a tile to the next. It is 0 unless the panel is likely to come from memory, since fetching ahead costs time otherwise.
func (j *job[F]) stepsAhead() int {
	switch {
	case len(j.X) <= 1<<20:
		return 0
	case !j.inStretches && j.tile.lanes[0].position == 0:
		return j.Steps
	case !j.inStretches:
		return -j.stretch
	case j.end-j.first > loop.WindowLanes:
		return loop.WindowLanes * j.Steps
	}
	return -loop.WindowLanes * j.stretch
}
