package sum

import (
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// valueCost is that of a sum that memory bounds, and listedCost that of one whose rows lie anywhere.
const valueCost, listedCost parallel.Cost = 40, 60

// threads says how many goroutines the call deserves.
func (w *worker) threads() int {
	cost := valueCost
	if w.indirect {
		cost = listedCost
	}
	return parallel.Threads(w.b.Effort(), cost*parallel.Cost(max(w.b.Dim, 16)))
}

// A team is a call that goroutines share. It holds copies of the arguments, so that in a call without threads they can stay on the stack.
type team struct {
	plan
	threads int
	dst     []float32
	b       batch
	f       Formula
}

// onThreads cuts the items into shares of about one size, and those into strips if they are wide.
// An item that would outlast the other shares is left until they are done, and then cut into parts.
func onThreads(threads int, dst []float32, b batch, f Formula, p plan) {
	t := &team{p, threads, dst, b, f}
	strips := max(b.Dim/widestStrip, 1)
	shares, giants := b.Shares(threads*parallel.SharesPerThread/strips, 2*leastPartSegments*p.segment)
	t.do(len(shares)*strips, func(w worker, task int) {
		items, strip := shares[task/strips], task%strips
		end := (strip + 1) * widestStrip
		if strip == strips-1 {
			end = t.b.Dim
		}
		w.strips(dst, items[0], items[1], strip*widestStrip, end)
	})
	for _, index := range giants {
		t.do(1, func(w worker, _ int) { t.shareParts(w, index) })
	}
}

// do shares out n tasks, and gives each a worker.
func (t *team) do(n int, task func(w worker, i int)) {
	parallel.Do(t.threads, n, func(lo, hi int) {
		w := worker{plan: t.plan, Formula: &t.f, workspace: workspaces.Get().(*workspace), b: &t.b}
		for i := lo; i < hi; i++ {
			task(w, i)
		}
		workspaces.Put(w.workspace)
	})
}

// shareParts is worker.long for all strips of an item, with its parts shared out.
func (t *team) shareParts(w worker, index int) {
	it := w.survey(w.keptSpan(index))
	step := t.partLen(&it)
	if it.hi-it.lo <= step || it.factor != it.factor {
		w.strips(t.dst, index, index+1, 0, t.b.Dim)
		return
	}
	scales := make([]scale, (it.hi-it.lo-1)/step+1)
	for i := range scales {
		if scales[i] = it.scale; w.Weighting == ByRank {
			it.rank += w.countKept(it.lo+i*step, min(it.lo+(i+1)*step, it.hi))
		}
	}
	size, parts := wholeVectors(t.strip), make([]partial, len(scales))
	sums, results := scratch.Float64.Get(len(parts)*size), w.results[:]
	for channel := 0; channel < t.b.Dim; channel += w.channels {
		w.setStrip(channel, t.b.Dim)
		t.do(len(parts), func(helper worker, i int) {
			helper.setStrip(channel, t.b.Dim)
			s, lo := scales[i], it.lo+i*step
			parts[i] = helper.foldPart(sums.Values[i*size:][:wholeVectors(helper.channels)], lo, min(lo+step, it.hi), &s)
		})
		for _, part := range parts[1:] {
			parts[0].merge(part)
		}
		w.finish(results[:w.channels], index, &it, parts[0])
		copy(t.dst[index*t.b.Dim+channel:], results[:w.channels]) // only now, as dst may be one of the rows
	}
	scratch.Float64.Put(sums)
}

// countKept counts the positions from lo to hi that the mask keeps.
func (w *worker) countKept(lo, hi int) (kept int) {
	for lo < hi {
		var g group
		g, lo = w.segments(lo, hi)
		kept += g.slots
	}
	return kept
}
