// Package query is QueryPool, attention pooling by learned queries.
//
// A block of positions goes through scores, softmax and sums while it is in cache, and is merged into a partial (partial.go).
// A head with a result that is not finite is done again in float64 (rare.go).
package query

import (
	"math"
	"slices"
	"sync"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	// partLen is how many positions of a long item make one partial.
	partLen = 512

	// Beyond these temperatures, a score that underflows or overflows in float32 could show in the weights.
	leastTemperature, mostTemperature = 0x1p-60, 0x1p60
)

// A call is the arguments of QueryPool, besides the batch.
type call struct {
	path                  isa.Path
	dst, weights, queries []float32
	heads, dim            int
	temperature           float64
}

// Pool is kernels.QueryPool on a SIMD path.
func Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32], queries []float32, temperature float64) {
	if len(dst) == 0 {
		view.Clear(weights)
		return
	}
	c := call{path, dst, weights, queries, len(queries) / b.Dim, b.Dim, temperature}
	b.ClearGaps(weights, c.heads)
	if threads := parallel.Threads(b.Effort(), parallel.Cost(c.dim+16)*parallel.Cost(40+20*c.heads)); threads > 1 {
		c, b := c, *b // only these copies escape
		parallel.Items(threads, &b, parallel.Cut{Long: partLen}, func(task parallel.Task) { c.items(&b, task) })
		return
	}
	c.items(b, parallel.All(b))
}

// A workspace is the memory of one goroutine.
type workspace struct {
	blockRoom
	parts   []partial // the first is the item's, and the others are those of its parts that are under way
	results []float32 // Heads×Dim. dst gets them last, since it may be the input.
	logged  []float32 // for each head, the score of each position of the item, if the weights are wanted
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (c *call) items(b *view.Batch[float32], task parallel.Task) {
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	space.results = scratch.Sized(space.results, c.heads*c.dim)
	for item := task.Item; item < task.End; item++ {
		lo, hi := b.Span(item)
		var log scoreLog
		if c.weights != nil {
			space.logged = scratch.Sized(space.logged, c.heads*(hi-lo))
			log = scoreLog{space.logged, lo, hi - lo}
			view.Fill(log.scores, float32(math.Inf(-1)))
		}
		rare := c.temperature < leastTemperature || c.temperature > mostTemperature
		if rare {
			view.Fill(space.results, float32(math.NaN()))
		} else {
			rare = c.pool(space, b, read.RunOf(c.path, b, item), log, task.Threads)
		}
		for head := range c.heads {
			results := space.results[head*c.dim:][:c.dim]
			if rare && slices.ContainsFunc(results, isRare) {
				c.redo(results, b, item, head)
			} else if c.weights != nil && lo < hi {
				weights.Normalised(c.path, c.weights[lo*c.heads+head:], c.heads, log.of(head), c.temperature)
			}
		}
		view.Copy(c.dst[item*len(space.results):][:len(space.results)], space.results)
	}
}

// pool sets the results of an item, and reports whether any may be rare.
func (c *call) pool(space *workspace, b *view.Batch[float32], run read.Run, log scoreLog, threads int) (rare bool) {
	if run.Kept == 0 {
		view.Clear(space.results)
		return false
	}
	if c.isShort(run) {
		return c.short(space, b, run, log)
	}
	wave := 1 // how many parts are under way at once
	if threads > 1 {
		wave = parallel.SharesPerThread * threads
	}
	space.parts = scratch.Sized(space.parts, 1+wave)
	whole := &space.parts[0]
	if run.Hi-run.Lo <= partLen {
		return c.fold(whole, &space.blockRoom, b, run.Lo, run.Hi, log, space.results)
	}
	whole.start(c.heads, c.dim)
	view.Clear(whole.sums)
	for lo := run.Lo; lo < run.Hi; lo += wave * partLen {
		parts := space.parts[1:][:min(wave, arith.DivideUp(run.Hi-lo, partLen))]
		if threads > 1 {
			c.share(threads, parts, *b, lo, run.Hi, log)
		} else {
			c.fold(&parts[0], &space.blockRoom, b, lo, min(lo+partLen, run.Hi), log, nil)
		}
		for i := range parts {
			whole.merge(&parts[i], c.temperature)
		}
	}
	whole.finish(space.results)
	return true
}

// share folds the parts from position lo on, up to end at most.
func (c call) share(threads int, parts []partial, b view.Batch[float32], lo, end int, log scoreLog) {
	parallel.Do(threads, len(parts), func(from, to int) {
		space := workspaces.Get().(*workspace)
		defer workspaces.Put(space)
		for i := from; i < to; i++ {
			c.fold(&parts[i], &space.blockRoom, &b, lo+i*partLen, min(lo+(i+1)*partLen, end), log, nil)
		}
	})
}

// A scoreLog keeps the scores of an item until its weights can be known. The zero scoreLog keeps none.
type scoreLog struct {
	scores        []float32
	first, length int // of the item's span
}

func (l scoreLog) of(head int) []float32 { return l.scores[head*l.length:][:l.length] }
