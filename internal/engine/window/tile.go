package window

import "github.com/wavg/wavg/internal/loop"

// A tile is what one call of a loop takes.
type tile struct {
	lanes    [loop.WindowLanes]lane
	steps    int // of its longest lane
	channel  int // the first
	channels int
}

// A lane is a stretch of a row, or some whole rows. Lanes that hold channels all have the same stretch.
type lane struct {
	block    int // the index of its first block, among the blocks of all the job's rows
	start    int // the element of its first step, in channel 0
	position int // of that step in the row
	steps    int // 0 in a lane that is idle
}

// eachTile makes each tile in turn the one in hand, and visits it. It takes the stretches from whose start a row has more than some steps left.
// It goes from the last to the first, so that outputs may replace the values, and at each position through the rows and channels in order.
func (j *job[F]) eachTile(moreThan int, visit func()) {
	t := &j.tile
	filled := 0
	for blocks, block := j.stretch/j.block, (j.Steps-1)/j.stretch*(j.stretch/j.block); block >= 0; block -= blocks {
		position := block * j.block
		for r := j.first; r < j.end; r += j.rows {
			start, steps := j.row(r)
			steps *= min(j.rows, j.end-r)
			if steps-position <= moreThan {
				continue
			}
			l := &t.lanes[filled]
			l.block, l.start, l.position, l.steps = (r-j.first)*j.blocks+block, start+position*j.Dim, position, min(j.stretch, steps-position)
			if !j.inStretches {
				j.visitStrips(visit)
			} else if filled++; filled == len(t.lanes) {
				j.visitStretches(filled, visit)
				filled = 0
			}
		}
	}
	if filled > 0 {
		j.visitStretches(filled, visit)
	}
}

// visitStretches visits a tile whose first lanes are filled.
func (j *job[F]) visitStretches(filled int, visit func()) {
	t := &j.tile
	t.steps, t.channels = 0, j.Dim
	for l := range t.lanes {
		if l >= filled {
			t.lanes[l] = t.lanes[0]
			t.lanes[l].steps = 0
		}
		t.steps = max(t.steps, t.lanes[l].steps)
	}
	visit()
}

// visitStrips visits the stretch in the tile's first lane, a strip of channels at a time.
func (j *job[F]) visitStrips(visit func()) {
	t := &j.tile
	for l := range t.lanes {
		t.lanes[l] = t.lanes[0]
	}
	t.steps = t.lanes[0].steps
	for t.channel = 0; t.channel < j.Channels; t.channel += t.channels {
		t.channels = min(j.Channels-t.channel, j.groups*loop.WindowLanes)
		visit()
	}
}
