package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A reader is the memory for whatever a fold cannot read where it lies. Each slice grows to the size of a block, and no further.
type reader struct {
	words      []uint64
	widened    []float32
	holed      []float32 // the weights of a block that has holes
	transposed struct{ x, second, weights []float32 }
	ranked     int // how many positions of a long item have been given ranks
}

// readItems makes all of the tile the block of its folds.
func (t *tile) readItems() {
	t.readBlock(t.first, t.end)
	if k := &t.args.Block; t.items > 1 {
		k.Items, k.Len = t.items, t.b.Len
		if t.runs != nil {
			k.Runs = &t.runs[0]
		}
	}
}

// readBlock makes positions lo to hi the block of the tile's folds, as one item.
func (t *tile) readBlock(lo, hi int) {
	k, dim := &t.args.Block, t.b.Dim
	k.Layout, k.Items, k.Len, k.Channels, k.Stride, k.SideStride = t.layout, 1, hi-lo, t.channels, t.stride, dim
	k.Runs, k.First, k.Origin, k.Ahead = nil, lo, float32(lo-t.first), 0
	k.Second, k.Weights, k.OnlyHoles, k.Resume = nil, nil, t.weights() == nil, false
	if t.isRanked() {
		k.Origin++
	}
	if lo == hi {
		return
	}
	if t.inPlace != nil {
		k.X = &t.inPlace[lo*t.stride+t.channel]
		k.Ahead = min(hi-lo, t.blockLen, len(t.inPlace)-hi) // to prefetch a page that is not mapped is slow
	} else {
		x := scratch.Resize(&t.widened, (hi-lo)*t.channels)
		read.Positions(t.path, x, &t.b, lo, hi, t.channel, t.channels)
		k.X, k.Stride = &x[0], t.channels
	}
	if variances := t.variances(); variances != nil {
		k.Second = &variances[lo*dim+t.channel]
	}
	if t.out != nil {
		k.Out = &t.out[lo*dim+t.channel]
	}
	if t.holes {
		k.Weights = &t.weightsWithHoles(lo, hi)[0]
	} else if weights := t.weights(); weights != nil {
		k.Weights = &weights[lo]
	}
}

// weightsWithHoles gives the weights of positions lo to hi, with 0 for each hole.
func (t *tile) weightsWithHoles(lo, hi int) []float32 {
	kept, holed := read.Kept(t.path, scratch.Resize(&t.words, mask.WordsFor(hi-lo)), &t.b, lo, hi), scratch.Resize(&t.holed, hi-lo)
	if weights := t.weights(); weights != nil {
		read.Fill(t.path, holed, weights[lo:hi], kept, lo, 0)
		return holed
	}
	view.Fill(holed, 1)
	read.Fill(t.path, holed, holed, kept, lo, 0)
	if t.isRanked() && t.layout == loop.AlongRow {
		t.rankRows(holed, kept)
	}
	return holed
}

// rankRows turns the ones of each run that has holes into ranks, in a block whose kept positions are given.
func (t *tile) rankRows(holed []float32, kept mask.Bitmap) {
	for _, run := range t.runs {
		if !run.HasHoles() {
			continue
		}
		lo, hi := max(run.Lo, kept.First), min(run.Hi, kept.First+len(holed))
		if lo == run.Lo {
			t.ranked = 0
		}
		wavg.On(t.path).Ranks(&loop.Ranks{Weights: &holed[lo-kept.First], Len: hi - lo, Before: float32(t.ranked)})
		t.ranked += kept.Count(lo, hi)
	}
}
