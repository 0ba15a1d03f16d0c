// Package group serves the kernels that work out a weight for each position and then pool by it.
// It hands them a few items at a time, which stay in cache from the one step to the other.
package group

import (
	"sync"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A Group is a few neighbouring items as a batch of their own. Each of its positions belongs to one item.
type Group struct {
	view.Batch[float32]
	Item, First int       // where its items and its positions start in the whole batch
	Weights     []float32 // room for one for each position
	Threads     int       // how many goroutines may work on it

	offsets [mostItems + 1]int
	rows    []int
}

const mostItems = 512

var idle = sync.Pool{New: func() any { return new(Group) }}

// A Pooler does a call's work on one group.
type Pooler interface{ Pool(g *Group) }

// Each pools all of a batch, in groups of one item or of at most so many positions. cost is that of a position.
func Each[P Pooler](b *view.Batch[float32], most int, cost parallel.Cost, p P) {
	if threads := parallel.Threads(b.Effort(), cost); threads > 1 {
		share(threads, *b, most, cost, p)
	} else {
		each(b, parallel.All(b), most, p)
	}
}

func share[P Pooler](threads int, b view.Batch[float32], most int, cost parallel.Cost, p P) {
	parallel.Items(threads, &b, parallel.Cut{Long: parallel.WorthSharing(cost)}, func(task parallel.Task) { each(&b, task, most, p) })
}

func each[P Pooler](b *view.Batch[float32], task parallel.Task, most int, p P) {
	g := idle.Get().(*Group)
	g.Threads = task.Threads
	for item := task.Item; item < task.End; item += g.Count {
		g.take(b, item, task.End, most)
		p.Pool(g)
	}
	g.Batch = view.Batch[float32]{}
	if cap(g.Weights) <= 1<<18 { // the room for a longer item would stay in use for ever
		idle.Put(g)
	}
}

// take makes the group as many of the items from item to end as it can hold.
func (g *Group) take(b *view.Batch[float32], item, end, most int) {
	end, positions := Fitting(b, item, min(end, item+mostItems), most)
	first, _ := b.Span(item)
	if b.NeedsRows() {
		g.rows = scratch.Sized(g.rows, positions)
	}
	g.Item, g.First, g.Weights = item, first, scratch.Sized(g.Weights, positions)
	if !b.IsSplit() {
		g.Batch = b.Items(item, end, g.rows)
		return
	}
	for i := item; i < end; i++ {
		_, hi := b.Span(i)
		g.offsets[i-item+1] = hi - first
	}
	g.Batch = b.Between(first, first+positions, g.rows)
	g.Split(view.Offsets(integers.Of(g.offsets[:end-item+1])))
}

// Fitting finds the items from first on, at least one, that adjoin and have no more than most positions together. It counts those too.
func Fitting(b *view.Batch[float32], first, last, most int) (end, positions int) {
	if !b.IsSplit() {
		count := max(1, min(last-first, most/max(b.Len, 1)))
		return first + count, count * b.Len
	}
	start, stop := b.Span(first)
	for end = first + 1; end < min(last, first+most); end++ {
		lo, hi := b.Span(end)
		if lo != stop || hi-start > most {
			break
		}
		stop = hi
	}
	return end, stop - start
}

// Outputs is the group's part of an output of Count×Dim values.
func (g *Group) Outputs(dst []float32) []float32 { return dst[g.Item*g.Dim:][:g.Count*g.Dim] }
