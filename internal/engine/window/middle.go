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

	j.args.Totals = &j.planes[0]
	j.eachTile(j.block, j.totalTile) // the last block of a row is in no middle
	j.args.Totals, j.args.Middles = nil, &j.planes[0]

	partials := viewAs[P](j.partials)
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
	t := &j.tile
	j.gather(0, 0, t.steps)
	j.run()
	for l := range t.lanes {
		at, stride, groups := j.partialsOf(l)
		for g := range groups {
			planes, partial := &j.planes[g], j.partials[at+g*stride:][:j.fields]
			for f := range partial {
				partial[f] = planes[f][l]
			}
		}
	}
}

// loadMiddles gives each lane the middle that ends with the block before its own.
func (j *job[F]) loadMiddles() {
	t := &j.tile
	for l := range t.lanes {
		if t.lanes[l].position == 0 {
			continue
		}
		at, stride, groups := j.partialsOf(l)
		for g := range groups {
			planes := &j.planes[g]
			for f, x := range j.partials[at+g*stride-j.fields:][:j.fields] {
				planes[f][l] = x
			}
		}
	}
}

// partialsOf says where the partial of a lane's block is in the tile's first group, how far on it is in the next, and how many groups use the lane.
func (j *job[F]) partialsOf(l int) (at, stride, groups int) {
	t := &j.tile
	rowStride := j.blocks * j.fields
	channelStride := (j.end - j.first) * rowStride
	at = (t.lanes[l].row-j.first)*rowStride + t.lanes[l].position/j.block*j.fields
	switch {
	case t.lanes[l].steps == 0:
		return 0, 0, 0
	case j.inStretches():
		return at, channelStride, t.groups
	}
	return at + (t.channel+l)*channelStride, loop.WindowLanes * channelStride, roundUp(t.channels-l, loop.WindowLanes) / loop.WindowLanes
}
