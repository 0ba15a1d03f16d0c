package f64

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

// AddSoftmaxes merges the kept positions of b into s.
func AddSoftmaxes(path isa.Path, s *running.Softmaxes, b *view.Batch[float32], scores []float32) {
	if b.Dim == 0 { // a tile needs a channel, and the scores must still be summed up
		standIn := b.WithChannel(scores)
		b = &standIn
	}
	s.Begin()
	if threads := parallel.Threads(b.Positions()*b.Dim, readCost); threads > 1 {
		b := *b
		share(threads, &b, func(task parallel.Task) { addSoftmaxes(path, s, &b, scores, task) })
	} else {
		addSoftmaxes(path, s, b, scores, parallel.All(b))
	}
	s.Commit()
}

// addSoftmaxes writes an item's new scores to Next, since all its strips read the old ones.
func addSoftmaxes(path isa.Path, s *running.Softmaxes, b *view.Batch[float32], scores []float32, task parallel.Task) {
	t := borrowTile(path, b, &Formula[float32]{Side: scores, Temperature: s.Parameter}, task)
	for t.next() {
		t.softmaxPool()
		for i := range t.runs {
			item, added := t.item+i, running.Scores{Top: t.given.Centre[i], Total: t.partial[loop.Total][i*t.width]}
			if added.Total != added.Total {
				added.Top = added.Total
			}
			merged, shares := s.Items[item].Merge(added, s.Parameter)
			if t.channel == 0 {
				s.Next[item] = merged
			}
			own := s.Of(item)[t.channel:]
			for c, mean := range t.results[i*t.width:][:min(t.width, s.Dim)] {
				own[c] = shares.Blend(own[c], mean)
			}
		}
	}
	t.release()
}
