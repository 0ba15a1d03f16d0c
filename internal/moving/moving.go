// Package moving has the statistics of a moving window in plain Go, for both the reference and the engine.
//
// The steps of a series are cut into blocks as long as the window, so that each window is the tail of one block and the head of the next.
// Tails and heads are partials that merge. Nothing is ever subtracted, and so a value that has left the window leaves no trace.
package moving

// A Kind is what is computed of each window.
type Kind uint8

const (
	Mean         Kind = iota
	RisingMean        // with weights 1, 2, …, the newest heaviest
	WeightedMean      // with a weight for each step
	Deviation
	Max
	Min
)

// A Statistic is a Kind with its coefficients.
type Statistic struct {
	Kind       Kind
	Window     int     // in steps
	Correction float64 // of a Deviation
}

// A Partial sums up some consecutive steps, at least one.
type Partial[P any] interface {
	// Merge adds the steps that follow.
	Merge(newer P) P
}

// Slide replaces each partial by the merge of the last window ones, or of as many as there are.
func Slide[P Partial[P]](p []P, window int) {
	for start := max(len(p)-1, 0) / window * window; start >= 0; start -= window {
		block := p[start:][:min(window, len(p)-start)]
		mergeHeads(block)
		if start > 0 {
			mergeTails(block, p[start-window+1:start])
		}
	}
}

// Chain is the most partials that are merged one after another. A longer block is made of such chains,
// so that its rounding errors grow far more slowly than its length.
const Chain = 1024

// mergeHeads replaces each partial by the merge of all up to it.
func mergeHeads[P Partial[P]](p []P) {
	for start := 0; start < len(p); start += Chain {
		chain := p[start:min(start+Chain, len(p))]
		for i := 1; i < len(chain); i++ {
			chain[i] = chain[i-1].Merge(chain[i])
		}
		for i := 0; start > 0 && i < len(chain); i++ {
			chain[i] = p[start-1].Merge(chain[i])
		}
	}
}

// mergeTails puts the merge of old[i:] before each heads[i].
func mergeTails[P Partial[P]](heads, old []P) {
	var tail P
	for end := len(old); end > 0; end -= Chain {
		chain, later := old[end-1], tail
		for i := end - 1; i >= max(end-Chain, 0); i-- {
			if i < end-1 {
				chain = old[i].Merge(chain)
			}
			if tail = chain; end < len(old) {
				tail = chain.Merge(later)
			}
			if i < len(heads) {
				heads[i] = tail.Merge(heads[i])
			}
		}
	}
}
