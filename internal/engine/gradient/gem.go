package gradient

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	gemCost parallel.Cost = 2000

	// band is how many items of few channels lie side by side, or how many positions of a long one.
	band = loop.TransposeBlock
	// leastToFold is the number of kept positions from which an item of few channels fills the lanes alone.
	leastToFold = 128
	// stripChannels is how many channels of a wide item are taken at once.
	stripChannels = 64
	// mostSegments is how many partial sums of dp threads may share.
	mostSegments = 256
)

// gem is the backward pass of GeM. Its unit of work is a strip of one item's channels, or a band of narrow items.
type gem struct {
	path   isa.Path
	dx, dy []float32
	p, eps float64
	least  float32 // that is not below eps
}

// GeM is kernels.GeMBackward on a SIMD path.
func GeM(path isa.Path, dx []float32, b *view.Batch[float32], p, eps float64, dy []float32) (dp float64) {
	if b.Positions()*b.Dim == 0 {
		return 0
	}
	b.ClearGaps(dx, b.Dim)
	if b.Count == 0 {
		return 0
	}
	// Beyond these sizes of p the gradients no longer change in float32, and the sums would lose their digits or overflow.
	g := gem{path, dx, dy, math.Copysign(min(max(math.Abs(p), 1e-8), 1e30), p), eps, float32(eps)}
	if float64(g.least) < eps {
		g.least = math.Nextafter32(g.least, float32(math.Inf(1)))
	}
	units := b.Count * groups(b.Dim, stripChannels)
	if b.Dim < band {
		units = groups(b.Count, band)
	}
	// The segments depend on the shape alone, and so does the order of the sum.
	size := groups(units, mostSegments)
	segments := groups(units, size)
	partials := scratch.Float64.Get(segments)
	defer scratch.Float64.Put(partials)
	if threads := min(parallel.Threads(b.Positions()*b.Dim, gemCost), segments); threads > 1 {
		g, b := g, *b // only these copies escape
		parallel.Do(threads, segments, func(lo, hi int) { g.segments(partials.Values[lo:hi], &b, lo*size, size, units) })
	} else {
		g.segments(partials.Values, b, 0, size, units)
	}
	for _, partial := range partials.Values {
		dp += partial
	}
	return dp * math.Ln2 / (g.p * g.p)
}

// groups counts those of a size that n things make.
func groups(n, size int) int { return n/size + min(n%size, 1) }

// segments sets each partial to the sum for size units, from unit first on.
func (g *gem) segments(partials []float64, b *view.Batch[float32], first, size, units int) {
	block := gemBlocks.Get(1)
	defer gemBlocks.Put(block)
	strips := groups(b.Dim, stripChannels)
	for i := range partials {
		partials[i] = 0
		for unit := first + i*size; unit < min(first+(i+1)*size, units); unit++ {
			if b.Dim < band {
				partials[i] += g.narrowItems(&block.Values[0], b, unit*band, min(band, b.Count-unit*band))
			} else {
				channel := unit % strips * stripChannels
				partials[i] += g.strip(&block.Values[0], b, unit/strips, channel, min(stripChannels, b.Dim-channel))
			}
		}
	}
}

// strip gives a lane to each of some channels of an item.
func (g *gem) strip(block *gemBlock, b *view.Batch[float32], item, channel, channels int) float64 {
	lo, hi := b.Span(item)
	rows, lanes := hi-lo+loop.GeMStep, groups(channels, band)*band
	room := scratch.Float32.Get(rows*(channels+lanes) + band)
	defer scratch.Float32.Put(room)
	slopes, x := room.Values[:rows*lanes], room.Values[rows*lanes:]
	kept := read.Compact(g.path, x, b, item, channel, channels)
	block.start(kept, channels, lanes)
	for c, dy := range g.dy[item*b.Dim+channel:][:channels] {
		block.set(c, kept, kept, dy)
	}
	dp := block.solve(g, slopes, x, lanes)
	g.scatter(b, item, channel, channels, slopes, lanes)
	return dp
}

// folded takes a long item of few channels in rows of a band of positions. Each channel then has a band of lanes.
func (g *gem) folded(block *gemBlock, b *view.Batch[float32], item int, it *keptItem) float64 {
	kept := it.count
	rows, lanes := groups(kept, band), band*b.Dim
	room := scratch.Float32.Get(2 * (rows + loop.GeMStep) * lanes)
	defer scratch.Float32.Put(room)
	slopes, x := room.Values[:len(room.Values)/2], room.Values[len(room.Values)/2:]
	g.gatherNarrow(block, x[:kept*b.Dim], b, it)
	block.start(rows, lanes, lanes)
	for position := range band {
		for c, dy := range g.dy[item*b.Dim:][:b.Dim] {
			block.set(position*b.Dim+c, groups(kept-position, band), kept, dy)
		}
	}
	dp := block.solve(g, slopes, x, b.Dim)
	g.scatterNarrow(block, b, it, slopes[:kept*b.Dim])
	return dp
}

// narrowItems takes at most a band of items with few channels. The short ones are transposed, which gives each channel a lane.
func (g *gem) narrowItems(block *gemBlock, b *view.Batch[float32], first, count int) (dp float64) {
	var kept [band]int // of the short items, and −1 for the others
	keeps, rows := g.findKept(block, b, first, count), 0
	for i := range keeps {
		if kept[i] = keeps[i].count; kept[i] >= leastToFold {
			dp, kept[i] = dp+g.folded(block, b, first+i, &keeps[i]), -1
		}
		rows = max(rows, kept[i])
	}
	size := rows * b.Dim
	padded := groups(size+loop.GeMStep*b.Dim, band) * band * band
	room := scratch.Float32.Get(3 * padded)
	defer scratch.Float32.Put(room)
	x, slopes, items := room.Values[:padded], room.Values[padded:][:padded], room.Values[2*padded:]

	// Items of one length that keep everything are transposed where they lie.
	start, _ := b.Span(first)
	_, end := b.Span(first + count - 1)
	data, contiguous := b.Floats()
	contiguous = contiguous && !b.Spans().IsRanges() && slices.Min(kept[:count]) == rows && end-start == count*rows
	source, target := items, items
	if contiguous {
		source = data[start*b.Dim:]
	}
	block.start(rows, band*b.Dim, band*b.Dim)
	for i, n := range kept[:count] {
		if n > 0 && !contiguous {
			g.gatherNarrow(block, items[i*size:][:n*b.Dim], b, &keeps[i])
		}
		for c, dy := range g.dy[(first+i)*b.Dim:][:b.Dim] {
			block.set(c*band+i, n, n, dy)
		}
	}
	if rows > 0 {
		args := loop.Transposition{Rows: &source[0], Columns: &x[0], Count: count, Len: size, RowStride: size, Stride: band}
		wavg.On(g.path).RowsToColumns(&args)
		dp += block.solve(g, slopes, x, band*b.Dim)
		if g.dx == nil {
			return dp
		}
		if contiguous {
			target = g.dx[start*b.Dim:]
		}
		args.Rows, args.Columns = &target[0], &slopes[0]
		wavg.On(g.path).ColumnsToRows(&args)
	}
	for i, n := range kept[:count] {
		if n >= 0 && !contiguous {
			g.scatterNarrow(block, b, &keeps[i], items[i*size:][:n*b.Dim])
		}
	}
	return dp
}
