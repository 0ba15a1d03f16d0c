package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// This file gives the accumulators their partials.

// Moments sets out to the moments of one item, for as many channels from first on.
func Moments(path isa.Path, out []running.Moment, b *view.Batch[float32], weights []float32, item, first int) {
	t := borrowTile(path, b, &Formula[float32]{Side: weights}, strip(item, first, len(out)))
	for t.next() {
		t.findMoments()
		for o, scale := range t.given.Scale[:t.width] {
			out[t.channel-first+o] = running.Moment{Mean: t.results[o] / scale, Rest: t.partial[loop.Rest][o] / scale, Variance: t.secondResults[o] / scale / scale}
		}
	}
	t.release()
}

// Powers is Moments for a power mean.
func Powers(path isa.Path, out []running.Power, b *view.Batch[float32], weights []float32, p float64, item, first int) {
	t := borrowTile(path, b, &Formula[float32]{Side: weights}, strip(item, first, len(out)))
	for t.next() {
		t.findRange(noFloor)
		t.findPowers(running.NewExponent(p))
		for o := range t.width {
			out[t.channel-first+o] = t.power(o)
		}
	}
	t.release()
}

// AddPowers merges the kept positions of b, which has channels, into s.
func AddPowers(path isa.Path, s *running.Powers, b *view.Batch[float32], weights []float32) {
	s.Begin()
	if threads := parallel.Threads(b.Positions()*b.Dim, exponentialCost); threads > 1 {
		b := *b
		share(threads, &b, func(task parallel.Task) { addPowers(path, s, &b, weights, task) })
	} else {
		addPowers(path, s, b, weights, parallel.All(b))
	}
	s.Commit()
}

// addPowers writes an item's new weight to Next, since all its strips read the old one.
func addPowers(path isa.Path, s *running.Powers, b *view.Batch[float32], weights []float32, task parallel.Task) {
	e := running.NewExponent(s.Parameter)
	t := borrowTile(path, b, &Formula[float32]{Side: weights}, task)
	for t.next() {
		t.findRange(noFloor)
		t.findPowers(e)
		for i := range t.runs {
			item, added := t.item+i, t.totalWeight(i)
			if t.channel == 0 {
				s.Next[item] = s.Items[item] + added
			}
			shares, own := running.SharesOf(s.Items[item], added), s.Of(item)[t.channel:]
			for c := 0; c < t.width && added != 0; c++ {
				own[c] = e.Merge(own[c], t.power(i*t.width+c), shares)
			}
		}
	}
	t.release()
}

// totalWeight is Σw of one of the tile's items.
func (t *tile[F]) totalWeight(i int) float64 { return t.weights[i].Total / t.given.WeightScale[i] }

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
	if !b.IsSplit() && b.Len <= fewPositions && b.Len*channelsPerPosition <= s.Dim {
		mergePositions(path, s, b, scores, task)
		return
	}
	t := borrowTile(path, b, &Formula[float32]{Side: scores, Temperature: s.Parameter}, task)
	for t.next() {
		t.softmaxPool()
		for i := range t.runs {
			item, added := t.item+i, running.Scores{Top: t.given.Centre[i], Total: t.partial[loop.Total][i*t.width]}
			merged, shares := s.Items[item].Merge(added, s.Parameter)
			if t.channel == 0 {
				s.Next[item] = merged
			}
			blend(path, s.Of(item)[t.channel:], t.results[i*t.width:][:min(t.width, s.Dim)], shares)
		}
	}
	t.release()
}

// So few wide positions, as when tokens arrive one by one, take less time to merge than their sums take to finish.
const fewPositions, channelsPerPosition = 8, 32

// mergePositions is addSoftmaxes for one position after another.
func mergePositions(path isa.Path, s *running.Softmaxes, b *view.Batch[float32], scores []float32, task parallel.Task) {
	var words [2]uint64
	room := scratch.Float64.Get(loop.Outputs64)
	for item := task.Item; item < task.End; item++ {
		lo, hi := b.Span(item)
		merged, kept := s.Items[item], read.Kept(path, words[:], b, lo, hi)
		for _, position := range kept.List(make([]int, fewPositions), lo, hi) {
			var shares running.Shares
			merged, shares = merged.Merge(running.Scoring(float64(scores[position])), s.Parameter)
			for channel, end := task.Channel, task.Channel+task.Channels; channel < end; channel += len(room.Values) {
				row := room.Values[:min(len(room.Values), end-channel)]
				read.Positions(path, row, b, position, position+1, channel, len(row))
				blend(path, s.Of(item)[channel:], row, shares)
			}
		}
		if task.Channel == 0 {
			s.Next[item] = merged
		}
	}
	scratch.Float64.Put(room)
}

// blend is running.Shares.Blend for each of other.
func blend(path isa.Path, own, other []float64, shares running.Shares) {
	switch {
	case shares.Other == 0 || len(other) == 0:
	case shares.Own == 0:
		copy(own, other)
	case math.IsNaN(shares.Own):
		view.Fill(own[:len(other)], shares.Own)
	default:
		wavg.On(path).BlendMeans(&loop.BlendMeans{Own: &own[0], Other: other, OwnShare: shares.Own, OtherShare: shares.Other})
	}
}
