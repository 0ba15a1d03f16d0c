package precision

import (
	"slices"
	"sync"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// A Group is a few neighbouring items as a batch of their own, for the kernels that derive a weight for each position.
// It stays in cache from then until it is pooled. Each of its positions belongs to one item.
type Group struct {
	view.Batch[float32]
	Item, First int       // where its items and its positions start in the whole batch
	Weights     []float32 // room for one for each position
	Serial      bool      // other goroutines are at work on the batch, so start no more

	weights, totals []float32
	offsets         [groupItems + 1]int
	rows            []int
	kept            []uint64
}

// A group holds no more than these, unless it is one item.
const groupItems, groupPositions, groupValues = 512, 16 << 10, 32 << 10

const longItem = 256 << 10 // values

var idleGroups = sync.Pool{New: func() any { return new(Group) }}

// A GroupPooler does a call's work on one group.
type GroupPooler interface{ Pool(g *Group) }

// EachGroup pools all of a batch that has channels. cost is that of a position.
func EachGroup[P GroupPooler](b *view.Batch[float32], cost parallel.Cost, p P) {
	if threads := parallel.Threads(b.Effort(), cost); threads > 1 {
		shareGroups(*b, threads, p)
	} else {
		poolGroups(b, 0, b.Count, false, p)
	}
}

func shareGroups[P GroupPooler](b view.Batch[float32], threads int, p P) {
	shares, giants := b.Shares(2*parallel.SharesPerThread*threads, 4*longItem/b.Dim)
	parallel.Do(threads, len(shares), func(lo, hi int) {
		for _, items := range shares[lo:hi] {
			poolGroups(&b, items[0], items[1], true, p)
		}
	})
	for _, item := range giants {
		poolGroups(&b, item, item+1, false, p)
	}
}

func poolGroups[P GroupPooler](b *view.Batch[float32], item, end int, serial bool, p P) {
	g := idleGroups.Get().(*Group)
	for g.Serial = serial; item < end; item += g.Count {
		g.take(b, item, end)
		p.Pool(g)
	}
	g.Batch = view.Batch[float32]{}
	if cap(g.weights) <= 4*longItem { // the room for a giant would stay in use for ever
		idleGroups.Put(g)
	}
}

// take makes the group as many of the items from item to end as it can hold.
func (g *Group) take(b *view.Batch[float32], item, end int) {
	most := min(groupPositions, groupValues/b.Dim)
	first, last := b.Span(item)
	count := 1
	if b.IsSplit() {
		g.offsets[0], g.offsets[1] = 0, last-first
		for ; count < min(end-item, groupItems); count++ {
			lo, hi := b.Span(item + count)
			if lo != last || hi-first > most {
				break
			}
			g.offsets[count+1], last = hi-first, hi
		}
	} else if end > item+1 {
		count = max(1, min(end-item, groupItems, most/max(b.Len, 1)))
		last = first + count*b.Len
	}
	if b.NeedsRows() {
		g.rows = slices.Grow(g.rows[:0], last-first)[:last-first]
	}
	g.weights = slices.Grow(g.weights[:0], last-first+64)
	g.Item, g.First, g.Weights = item, first, g.weights[:last-first]
	switch {
	case b.IsSplit():
		g.Batch = b.Between(first, last, g.rows)
		g.Split(view.Offsets(integers.Of(g.offsets[:count+1])))
	case count == b.Count:
		g.Batch = *b
	default:
		g.Batch = b.Items(item, item+count, g.rows)
	}
}

// Outputs is the group's part of an output of Count×Dim values.
func (g *Group) Outputs(dst []float32) []float32 { return dst[g.Item*g.Dim:][:g.Count*g.Dim] }

// Along is a batch of one channel with the group's items and mask, and the first of some values.
func (g *Group) Along(values []float32) view.Batch[float32] {
	b := view.Batch[float32]{Data: values[:len(g.Weights)], Count: g.Count, Len: g.Len, Dim: 1, Mask: g.Mask}
	if g.IsSplit() {
		b.Count = 1
		b.Split(*g.Spans())
	}
	return b
}

// Gate sets the weights to 1 where a position is kept, and to 0 elsewhere. It reports false, and sets nothing, if there is no mask.
func (g *Group) Gate(path isa.Path) bool {
	n := len(g.Weights)
	if mask.KeepsAll(g.Mask) || n == 0 {
		return false
	}
	g.kept = slices.Grow(g.kept[:0], mask.WordsFor(n))[:mask.WordsFor(n)]
	view.Fill(g.Weights, 1)
	read.Fill(path, g.Weights, g.Weights, read.Kept(path, g.kept, &g.Batch, 0, n), 0, 0)
	return true
}

// Totals is each item's Σw.
func (g *Group) Totals(path isa.Path) []float32 {
	weights := g.Along(g.Weights)
	g.totals = slices.Grow(g.totals[:0], g.Count)[:g.Count]
	return sum.Pool(path, g.totals, &weights, &sum.Formula{Undivided: true, Serial: g.Serial})
}
