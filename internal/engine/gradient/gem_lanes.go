package gradient

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// GeM's loops see only kept positions, laid out so that each lane belongs to one output. These are the three ways to lay them out.
// Each writes dx, and returns its part of dp.

// strip gives a lane to each of some channels of an item.
func (g *gem) strip(block *gemBlock, b *view.Batch[float32], item, channel, channels int) float64 {
	run := read.RunOf(g.path, b, item)
	rows, lanes := run.Hi-run.Lo+loop.GeMStep, arith.DivideUp(channels, abreast)*abreast
	room := scratch.Float32.Get(rows*(channels+lanes) + abreast)
	defer scratch.Float32.Put(room)
	slopes, x := room.Values[:rows*lanes], room.Values[rows*lanes:]
	g.gather(x, b, run, channel, channels)
	block.start(run.Kept, channels, lanes)
	for c, dy := range g.dy[item*b.Dim+channel:][:channels] {
		block.set(c, run.Kept, run.Kept, dy)
	}
	dp := block.solve(g, slopes, x, lanes)
	g.scatter(b, item, channel, channels, slopes, lanes)
	return dp
}

// long reads several positions of an item of few channels as one row, so that each channel has several lanes.
func (g *gem) long(block *gemBlock, b *view.Batch[float32], item int, run read.Run) float64 {
	lanes := abreast * b.Dim
	size := (arith.DivideUp(run.Hi-run.Lo, abreast) + loop.GeMStep) * lanes
	room := scratch.Float32.Get(2 * size)
	defer scratch.Float32.Put(room)
	slopes, x := room.Values[:size], room.Values[size:]
	g.gather(x, b, run, 0, b.Dim)
	block.start(arith.DivideUp(run.Kept, abreast), lanes, lanes)
	for position := range abreast {
		for c, dy := range g.dy[item*b.Dim:][:b.Dim] {
			block.set(position*b.Dim+c, arith.DivideUp(run.Kept-position, abreast), run.Kept, dy)
		}
	}
	dp := block.solve(g, slopes, x, b.Dim)
	g.scatter(b, item, 0, b.Dim, slopes, b.Dim)
	return dp
}

// fewChannels takes count items of fewer than abreast channels. The short ones are transposed, which gives each of their channels a lane.
func (g *gem) fewChannels(block *gemBlock, b *view.Batch[float32], first, count int) (dp float64) {
	var runRoom [abreast]read.Run
	runs, rows, kept := runRoom[:count], 0, 0
	read.Runs(g.path, runs, b, first)
	for i, run := range runs {
		if isLong(run) {
			dp += g.long(block, b, first+i, run)
		} else {
			rows, kept = max(rows, run.Hi-run.Lo), kept+run.Kept
		}
	}
	size := rows * b.Dim
	padded := arith.DivideUp(size+loop.GeMStep*b.Dim, abreast) * abreast * abreast
	room := scratch.Float32.Get(3 * padded)
	defer scratch.Float32.Put(room)
	x, slopes, items := room.Values[:padded], room.Values[padded:][:padded], room.Values[2*padded:]

	// Items of one length that keep everything are transposed where they lie.
	data, inPlace := b.Floats()
	inPlace = inPlace && !b.IsSplit() && kept == count*b.Len
	source, target := items, items
	if inPlace {
		source = data[first*size:]
	}
	if inPlace && g.dx != nil {
		target = g.dx[first*size:]
	}
	block.start(rows, abreast*b.Dim, abreast*b.Dim)
	for i, run := range runs {
		if isLong(run) {
			continue
		}
		if !inPlace {
			g.gather(items[i*size:], b, run, 0, b.Dim)
		}
		for c, dy := range g.dy[(first+i)*b.Dim:][:b.Dim] {
			block.set(c*abreast+i, run.Kept, run.Kept, dy)
		}
	}
	if rows > 0 {
		args := loop.Transposition{Rows: &source[0], Columns: &x[0], Count: count, Len: size, RowStride: size, Stride: abreast}
		wavg.On(g.path).RowsToColumns(&args)
		dp += block.solve(g, slopes, x, abreast*b.Dim)
		args.Rows, args.Columns = &target[0], &slopes[0]
		wavg.On(g.path).ColumnsToRows(&args)
	}
	for i, run := range runs {
		if !isLong(run) && !inPlace {
			g.scatter(b, first+i, 0, b.Dim, items[i*size:], b.Dim)
		}
	}
	return dp
}

func isLong(run read.Run) bool { return run.Hi-run.Lo >= longItem }

// gather puts some channels of a run's kept positions at the start of dst, which has room for the whole run.
func (g *gem) gather(dst []float32, b *view.Batch[float32], run read.Run, channel, channels int) {
	if !run.HasHoles() {
		read.Positions(g.path, dst, b, run.Lo, run.Hi, channel, channels)
		return
	}
	words := scratch.Uint64.Get(mask.WordsFor(run.Hi - run.Lo))
	defer scratch.Uint64.Put(words)
	read.Gather(g.path, dst, b, read.Kept(g.path, words.Values, b, run.Lo, run.Hi), run.Lo, run.Hi, channel, channels)
}

// scatter writes some channels of an item's dx: rows that are stride apart for the kept positions, and zeros for the others.
func (g *gem) scatter(b *view.Batch[float32], item, channel, channels int, rows []float32, stride int) {
	if g.dx == nil {
		return
	}
	start, stop := b.Span(item)
	keeps := b.Keeps(item)
	for lo := 0; lo < stop-start; {
		hi, kept := keeps.Stretch(lo, stop-start)
		dst, pieces, size := g.dx[(start+lo)*b.Dim+channel:], hi-lo, channels
		if stride == b.Dim && channels == b.Dim {
			pieces, size = 1, (hi-lo)*b.Dim
		}
		for i := range pieces {
			if kept {
				view.Copy(dst[i*b.Dim:][:size], rows[i*stride:][:size])
			} else {
				view.Clear(dst[i*b.Dim:][:size])
			}
		}
		if kept {
			rows = rows[(hi-lo)*stride:]
		}
		lo = hi
	}
}
