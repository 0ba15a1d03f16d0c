package query

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/view"
)

const (
	// In plain Go an exponential takes as long as expValues values do, and starting the loops as long as shortValues.
	expValues, shortValues = 8, 80
	// shortChannels is the most terms of a score that one float32 may add up.
	shortChannels = 16
)

// isShort reports whether a run is quicker in plain Go.
func (c *call) isShort(run read.Run) bool {
	return run.Hi-run.Lo <= loop.QueryBlock && c.dim <= shortChannels && run.Kept*(c.dim+expValues) <= shortValues
}

// short sets the results of a short run in plain Go, and reports whether any is not finite.
func (c *call) short(space *workspace, b *view.Batch[float32], run read.Run, log scoreLog) (rare bool) {
	block := space.reader.Read(c.path, b, run.Lo, run.Hi, 0, c.dim)
	scores := space.scores[:block.Len]
	for head := range c.heads {
		query, top := c.queries[head*c.dim:][:c.dim], float32(weights.NoTop)
		for i := range scores {
			var score float32
			for channel, x := range block.X[i*block.Stride:][:c.dim] {
				score += float32(x * query[channel]) // the conversion forbids fusing, which only some CPUs would do
			}
			if scores[i] = score; score > top {
				top = score
			}
		}
		if log.scores != nil {
			space.log(log.of(head)[run.Lo-log.first:], scores, run.Lo, run.Hi)
		}
		var total float32
		for i, score := range scores {
			weight := float32(1)
			if score-top != 0 {
				weight = float32(portable.Exp((float64(score) - float64(top)) / c.temperature))
			}
			scores[i], total = weight, total+weight
		}
		results, scale := space.results[head*c.dim:][:c.dim], 1/total
		for channel := range results {
			var sum float32
			for i, weight := range scores {
				sum += float32(weight * block.X[i*block.Stride+channel])
			}
			results[channel] = sum * scale
			rare = rare || isRare(results[channel])
		}
	}
	return rare
}
