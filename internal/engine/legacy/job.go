package legacy

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// A job is a checked call of a kernel that folds along Len, or the share of one that covers some of its items.
type job struct {
	path    isa.Path
	b       Batch
	dst     []float32 // Count×Dim, or of Data's shape
	weights []float32 // Count×Len, or nil
	scores  []float32 // Count×Len, or nil
	second  []float32 // of Data's shape, or nil
	also    []float32 // a second output, Count×Dim or Count×Len, or nil

	p, floor, temperature float64

	derived bool // the weights are the kernel's own: they hold the mask already, and −0 keeps its position
	serial  bool // the job already has a thread of its own
}

// A kernel is one way to fold along Len.
type kernel struct {
	cost parallel.Cost
	// Rows shorter than this, with no mask or weights, are laid side by side and swept as the channels of one item.
	shortRows int
	// Items of few channels and at least this long are packed. Zero suits a kernel whose terms depend on their position.
	packsFrom int
	// tile works out one tile's outputs with SIMD loops.
	tile func(t *tile)
	// reference does a job in plain Go: a whole one on the generic path, and otherwise single outputs that are rare.
	reference func(j job)
}

// run does the job, and returns its dst.
func (j *job) run(k *kernel) []float32 {
	switch threads := j.threads(k.cost); {
	case len(j.dst) == 0:
	case j.path.SIMD() && j.b.Len > 0:
		j.runTiles(k, threads)
	case threads > 1:
		whole := *j
		parallel.Do(threads, j.b.Count, func(lo, hi int) { k.reference(whole.items(lo, hi-lo)) })
	default:
		k.reference(*j)
	}
	return j.dst
}

func (j *job) threads(each parallel.Cost) int {
	if j.serial {
		return 1
	}
	if !j.path.SIMD() {
		each *= genericSlowdown
	}
	return parallel.Threads(len(j.b.Data), each)
}

// genericSlowdown is roughly how many times longer plain Go takes.
const genericSlowdown = 20

// items is the share of the job for count items from first on.
func (j *job) items(first, count int) job {
	share := *j
	share.b = items(&j.b, first, count)
	for _, s := range [...]*[]float32{&share.dst, &share.weights, &share.scores, &share.second, &share.also} {
		if size := len(*s) / j.b.Count; size > 0 {
			*s = (*s)[first*size:][:count*size]
		}
	}
	return share
}

// cachedPositions is how many positions a group can have, and its weights stay in cache.
const cachedPositions = 16 << 10

// withDerivedWeights does the job in groups of items of about so many positions, each with scratch weights for work to fill in and use.
func (j *job) withDerivedWeights(each parallel.Cost, positions int, work func(group job)) []float32 {
	size := max(1, positions/max(1, j.b.Len))
	groups, threads := divideUp(j.b.Count, size), j.threads(each)
	if threads == 1 || groups < parallel.SharesPerThread*threads {
		j.groups(0, groups, size, work)
		return j.dst
	}
	whole := *j
	whole.serial = true
	parallel.Do(threads, groups, func(lo, hi int) { whole.groups(lo, hi, size, work) })
	return j.dst
}

func (j *job) groups(lo, hi, size int, work func(group job)) {
	weights := scratch.Float32.Get(min(size, j.b.Count) * j.b.Len)
	for first := lo * size; first < min(hi*size, j.b.Count); first += size {
		group := j.items(first, min(size, j.b.Count-first))
		group.weights, group.derived = weights.Values[:group.b.Count*j.b.Len], true
		work(group)
	}
	scratch.Float32.Put(weights)
}

func divideUp(n, by int) int { return (n + by - 1) / by }
