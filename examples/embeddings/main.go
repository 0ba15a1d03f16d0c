// Embeddings turns a transformer's output into unit sentence vectors by the mean, by attention, by concatenated power means and,
// in probe.go, by a head with a learned probe. views.go has a packed batch, the chunks of a document, a float16 table, short vectors and int8.
//
// Each function can be pasted beside an ONNX Runtime call. Here model.go stands in for the model and its tokenizer.
package main

import (
	"fmt"
	"math"
	"strings"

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
	probed := foldProbe(probeLayers()).pool(tokens)
	powers := byPowerMeans(tokens, 1, 3, math.Inf(-1), math.Inf(1))

	ids, offsets, table := tokenize(sentences)
	unpadded := runPacked(sentences)
	packed := fromPacked(unpadded, modelDim, offsets)
	static := fromTable(table, modelDim, ids, offsets)
	short := truncated(tokens, 64)
	stored := kernels.Widen(nil, quantised(mean, modelDim))

	fmt.Printf("Similarity to %q\n    mean  attend   probe  powers  packed   table   short    int8\n", sentences[0])
	for i, sentence := range sentences {
		for _, vectors := range [][]float32{mean, attended, probed, powers, packed, static, short, stored} {
			fmt.Printf("%8.2f", similarity(vectors, i))
		}
		fmt.Println(" ", sentence)
	}

	// The sentences as one document, in chunks that overlap.
	words := strings.Fields(strings.Join(sentences, " "))
	starts, ends := []int{0, 5, 10, 15}, []int{7, 12, 17, len(words)}
	chunks := lateChunks(kernels.Sequences(unpadded, 1, len(words), modelDim), starts, ends)
	fmt.Printf("Similarity of each chunk to %q\n", sentences[3])
	for i := range starts {
		fmt.Printf("%5.2f  %s\n", dot(mean[3*modelDim:], chunks[i*modelDim:][:modelDim]), strings.Join(words[starts[i]:ends[i]], " "))
	}
}

// similarity is the cosine between the first sentence and the i-th.
func similarity(vectors []float32, i int) float32 {
	width := len(vectors) / len(sentences)
	return dot(vectors[:width], vectors[i*width:][:width])
}

func dot(x, y []float32) (sum float32) {
	for c := range x {
		sum += x[c] * y[c]
	}
	return sum
}
