// Package weights turns given weights, ranks or scores into float32 weights and their total.
// It serves package sum, and the engines that work out scores.
package weights

// A Source says how the kept positions of an item are weighed. The zero Source gives each a weight of 1.
type Source struct {
	Kind        Kind
	Values      []float32 // the weights or the scores, one for each position of the batch
	Temperature float64   // of the scores
}

// A Kind is where weights come from.
type Kind uint8

// The kinds.
const (
	Uniform Kind = iota
	Given        // those in Values
	Ranks        // 1, 2, 3 and so on
	Scores       // the softmax of those in Values
)

// Of is the given weights, or uniform ones if they are nil.
func Of(weights []float32) Source {
	if weights == nil {
		return Source{}
	}
	return Source{Kind: Given, Values: weights}
}
