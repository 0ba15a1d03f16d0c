// Embeddings turns a transformer's output into unit sentence vectors in three ways:
// by the mean, by attention, and by concatenated power means.
//
// Each of the three functions can be pasted beside an ONNX Runtime call. Here model.go stands in for the model.
package main

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/kernels"
)

// byMean is the pooling of most sentence-transformers models.
func byMean(tokens kernels.Batch) []float32 {
	vectors := kernels.Mean(nil, tokens)
	return kernels.Normalize(vectors, vectors, tokens.Dim)
}

// byAttention weighs each token by a learned score.
func byAttention(tokens kernels.Batch, attention *kernels.Attention) []float32 {
	vectors := attention.Pool(nil, nil, tokens)
	return kernels.Normalize(vectors, vectors, tokens.Dim)
}

// byPowerMeans gives each sentence Dim values for each power. With signed values, use odd powers and ±Inf.
func byPowerMeans(tokens kernels.Batch, powers ...float64) []float32 {
	dim, width := tokens.Dim, len(powers)*tokens.Dim
	vectors, means := make([]float32, tokens.Count*width), make([]float32, tokens.Count*dim)
	for k, p := range powers {
		kernels.PowerMean(means, tokens, p)
		for i := range tokens.Count {
			copy(vectors[i*width+k*dim:], means[i*dim:][:dim])
		}
	}
	kernels.Normalize(vectors, vectors, dim) // so that no power outweighs another
	return kernels.Normalize(vectors, vectors, width)
}

var sentences = []string{
	"rain is falling on the city",
	"the rain falls on the old city tonight",
	"a city in the sun",
	"gradients vanish",
}

func main() {
	// With ONNX Runtime, hidden is the data of last_hidden_state and mask that of attention_mask.
	hidden, mask, length := runModel(sentences)
	tokens := kernels.Sequences(hidden, len(sentences), length, modelDim).Masked(kernels.MaskOf(mask))

	mean := byMean(tokens)
	attended := byAttention(tokens, kernels.NewAttention(attentionLayer()))
	powers := byPowerMeans(tokens, 1, 3, math.Inf(-1), math.Inf(1))

	fmt.Printf("Similarity to %q\n mean  attention  powers\n", sentences[0])
	for i, sentence := range sentences {
		fmt.Printf("%5.2f  %9.2f  %6.2f  %s\n", similarity(mean, i), similarity(attended, i), similarity(powers, i), sentence)
	}
}

// similarity is the cosine between the first sentence and the i-th: for unit vectors, their dot product.
func similarity(vectors []float32, i int) (cosine float32) {
	width := len(vectors) / len(sentences)
	for c, v := range vectors[:width] {
		cosine += v * vectors[i*width+c]
	}
	return cosine
}
