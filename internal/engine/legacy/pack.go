package legacy

import "github.com/wavg/wavg/internal/loop"

// pack is how many positions of a few channels are swept as one, so that they fill whole vectors.
const pack = 16

// The lengths from which packing pays: for a kernel of few instructions, and for one of many.
const (
	lightPacks = 256
	heavyPacks = 96
)

func (j *job) canPack(k *kernel) bool {
	return 1 < j.b.Dim && j.b.Dim < minLanes && 0 < k.packsFrom && k.packsFrom <= j.b.Len && j.weights == nil && !j.hasFlags()
}

func (t *tile) packs() bool { return t.canPack(t.kernel) }

// packedPart is part for one item, seen as having pack times as many channels. It folds those together at the end.
func (t *tile) packedPart(from source, l sweepLoop, first, n int) {
	a, dim := &t.args, t.b.Dim
	for _, plane := range [...]*loop.OldPlane[float32]{&a.Result, &a.Whole, &a.Fraction} {
		for filled := dim; filled < pack*dim; filled *= 2 {
			copy(plane[filled:], plane[:filled])
		}
	}
	packed := func(done, length, channels int, resume bool) {
		t.aim(from, first+done, 0, resume)
		a.Len, a.Channels, a.Dim, a.Lengths = length, channels, pack*dim, nil
		l(t.path, a)
	}
	n = max(n, 0)
	for done, segment := 0, segmentLength(dim); done < max(n&^(pack-1), 1); done += segment {
		packed(done, min(segment, n-done)/pack, pack*dim, done > 0)
	}
	if rest := n % pack; rest > 0 {
		packed(n-rest, 1, rest*dim, true)
	}
	for a.Merge, a.Channels = &a.Folds, pack*dim/2; a.Channels >= dim; a.Channels /= 2 {
		a.MergeFrom = a.Channels
		l(t.path, a)
	}
	a.Merge, a.MergeFrom, a.Channels = nil, 0, dim
}
