package pool

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/scratch"
)

// These jobs deliver each tile by merging it into an accumulator.
// The strips of one item all read its old weight, so the first of them writes the new one to the side.

// AddMoments merges the kept positions of b, which has channels, into s. Weights of nil are 1.
func AddMoments(path isa.Path, s *running.Moments, b *batch, weights []float32) {
	j := job{path: path, formula: formula{Kind: f64.MeanVariance, Side: weights}, moments: s}
	j.quickPass, j.deliver = quickPass{momentsCost, byMoments}, (*tile).mergeMoments
	if b.Len <= fewPositions && b.Dim >= manyChannels && !b.IsSplit() {
		j.quickPass, j.deliver = quickPass{4 * momentsCost, func(*tile) {}}, (*tile).mergePositions
	}
	s.Begin()
	j.run(b)
	s.Commit()
}

// A few long vectors, as in federated averaging, take less time to merge one by one than their moments do.
const fewPositions, manyChannels = 8, 16

func (t *tile) mergeMoments() {
	s, added := t.moments, scratch.Resize(&t.momentRoom, t.channels)
	for i := range t.items {
		item, weights := t.item+i, t.weightsOf(i)
		if t.channel == 0 {
			s.Next[item] = s.Items[item].Merge(weights)
		}
		if weights.Total == 0 {
			continue
		}
		if t.args.Rare && t.hasRare(i) {
			f64.Moments(t.path, added, &t.b, t.weights(), item, t.channel)
		}
		first, inverse := i*t.channels, 1/weights.Total
		sums, squares, single := t.sum[first:][:len(added)], t.squares[first:][:len(added)], t.args.Count[first] == 1
		for c, result := range t.result[first:][:len(added)] {
			switch mean := float64(sums[c] * inverse); {
			case isRare(result): // package f64 has set it
			case single:
				added[c] = running.Moment{Mean: float64(result)}
			default:
				added[c] = running.Moment{Mean: mean, Variance: float64(squares[c]*inverse) - float64(mean*mean)}
			}
		}
		running.MergeMoments(s.Of(item)[t.channel:], added, running.SharesOf(s.Items[item].Total, weights.Total))
	}
}

// mergePositions needs no fold. Its tiles are one block, across channels.
func (t *tile) mergePositions() {
	s, k := t.moments, &t.args.Block
	for i := range t.items {
		whole := s.Items[t.item+i]
		for position, end := t.bounds(i); position < end; position++ {
			w := 1.0
			if k.Weights != nil {
				w = running.CheckedWeight(unsafe.Slice(k.Weights, t.end-t.first), position-t.first)
			}
			if w == 0 {
				continue
			}
			shares := running.SharesOf(whole.Total, w)
			whole = whole.Merge(running.Weighing(w))
			wavg.On(t.path).MergePosition(&loop.MergePosition{
				Moments: &s.Of(t.item + i)[t.channel].Mean, X: (*float32)(unsafe.Add(unsafe.Pointer(k.X), 4*(position-t.first)*k.Stride)), N: t.channels,
				Own: shares.Own, Other: shares.Other, Outweighs: shares.Own < shares.Other,
			})
		}
		if t.channel == 0 {
			s.Next[t.item+i] = whole
		}
	}
}

// AddPowers merges the kept positions of b, which has channels, into s. Weights of nil are 1.
func AddPowers(path isa.Path, s *running.Powers, b *batch, weights []float32) {
	pass := powerPass(s.Parameter, weights)
	if pass.results == nil {
		f64.AddPowers(path, s, b, weights)
		return
	}
	j := job{path: path, formula: formula{Kind: f64.PowerMean, Side: weights, P: s.Parameter}, quickPass: pass, deliver: (*tile).mergePowers, powers: s}
	s.Begin()
	j.run(b)
	s.Commit()
}

// mergePowers merges each result as one value that has the weight of its whole item, which gives the same mean.
func (t *tile) mergePowers() {
	t.weigh()
	s, e, added := t.powers, running.NewExponent(t.P), scratch.Resize(&t.powerRoom, t.channels)
	for i := range t.items {
		item, weight := t.item+i, t.totalWeight(i)
		if t.channel == 0 {
			s.Next[item] = s.Items[item] + weight
		}
		if weight == 0 {
			continue
		}
		if t.args.Rare && t.hasRare(i) {
			f64.Powers(t.path, added, &t.b, t.weights(), t.P, item, t.channel)
		}
		shares, own := running.SharesOf(s.Items[item], weight), s.Of(item)[t.channel:]
		for c, result := range t.outputsOf(&t.result, i) {
			if !isRare(result) {
				added[c] = e.Of(float64(result))
			}
			own[c] = e.Merge(own[c], added[c], shares)
		}
	}
}
