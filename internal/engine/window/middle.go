package window

import (
	"unsafe"

	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// mergeMiddles works out the partial of each block, and replaces it by that of the middle that ends with it.
// It returns the memory that they are in.
func (j *job[F]) mergeMiddles() *scratch.Buffer[float64] {
	switch j.Kind {
	case moving.Mean, moving.RisingMean:
		return mergeMiddles[moving.Sums](j, nil)
	case moving.WeightedMean:
		return mergeMiddles[moving.Products](j, nil)
	case moving.Deviation:
		return mergeMiddles(j, moving.Moments.Centred)
	}
	return mergeMiddles[moving.Least](j, nil)
}

// mergeMiddles is the method of that name for a type of partial. prepare, unless nil, is first applied to that of each block.
func mergeMiddles[P moving.Partial[P], F view.Float](j *job[F], prepare func(P) P) *scratch.Buffer[float64] {
	var p P
	j.fields = int(unsafe.Sizeof(p) / 8)
	room := scratch.Float64.Get(j.Channels * (j.end - j.first) * j.blocks * j.fields)
	j.partials = room.Values

	j.args.Partials, j.args.Totals = &j.planes[0], true
	j.eachTile(j.block, j.totalTile) // the last block of a row is in no middle
	j.args.Totals = false

	partials := view.Cast[P](j.partials)
	for range j.Channels {
		for r := j.first; r < j.end; r++ {
			_, steps := j.row(r)
			whole := partials[:max(steps-1, 0)/j.block]
			for i := 0; prepare != nil && i < len(whole); i++ {
				whole[i] = prepare(whole[i])
			}
			moving.Slide(whole, j.middle)
			partials = partials[j.blocks:]
		}
	}
	return room
}

// totalTile notes the partial of each lane's block.
func (j *job[F]) totalTile() {
	if !j.inStretches || j.Dim == 1 {
		j.runInPlace()
	} else {
		j.runOnCopy()
	}
	j.movePartials(true)
}

// movePartials copies the partial of each lane's block from the planes, or else gives them the middle that ends with the block before.
func (j *job[F]) movePartials(fromPlanes bool) {
	t, fields := &j.tile, j.fields
	channelStride := (j.end - j.first) * j.blocks * fields
	laneStride, groupStride, lanes := channelStride, loop.WindowLanes*channelStride, t.channels
	if j.inStretches {
		laneStride, groupStride, lanes = 0, channelStride, t.channels*loop.WindowLanes
	}
	for i := range uint(lanes) {
		g, l := i/loop.WindowLanes, i%loop.WindowLanes
		planes, lane := &j.planes[g], &t.lanes[l]
		at := t.channel*channelStride + int(g)*groupStride + int(l)*laneStride + lane.block*fields
		switch {
		case lane.steps == 0:
		case fromPlanes:
			partial := j.partials[at:][:fields]
			for f := range min(len(partial), len(planes)) {
				partial[f] = planes[f][l]
			}
		case lane.position > 0:
			partial := j.partials[at-fields:][:fields]
			for f := range min(len(partial), len(planes)) {
				planes[f][l] = partial[f]
			}
		}
	}
}
