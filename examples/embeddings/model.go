package main

import (
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wavg/wavg/kernels"
)

const modelDim = 384

// runModel has the outputs of a transformer and none of its learning: a word's vector is drawn at random
// from its first four letters. The padding is NaN, to show that nothing reads it.
func runModel(sentences []string) (hidden []float32, mask []int64, length int) {
	for _, sentence := range sentences {
		length = max(length, len(strings.Fields(sentence)))
	}
	mask = make([]int64, len(sentences)*length)
	hidden = slices.Repeat([]float32{float32(math.NaN())}, len(mask)*modelDim)
	for i, sentence := range sentences {
		for t, word := range strings.Fields(sentence) {
			copy(hidden[(i*length+t)*modelDim:], vectorOf(word))
			mask[i*length+t] = 1
		}
	}
	return hidden, mask, length
}

// runPacked is runModel for a model that takes the sentences end to end, with no padding.
func runPacked(sentences []string) []float32 {
	hidden, _, _ := runModel([]string{strings.Join(sentences, " ")})
	return hidden
}

// tokenize gives the ids of all sentences end to end, the offsets at which sentences start and end, and a float16 row for each id.
func tokenize(sentences []string) (ids, offsets []int32, table []uint16) {
	var vocabulary []string
	offsets = []int32{0}
	for _, sentence := range sentences {
		for word := range strings.FieldsSeq(sentence) {
			if !slices.Contains(vocabulary, word) {
				vocabulary, table = append(vocabulary, word), append(table, kernels.ToFloat16[uint16](nil, vectorOf(word))...)
			}
			ids = append(ids, int32(slices.Index(vocabulary, word)))
		}
		offsets = append(offsets, int32(len(ids)))
	}
	return ids, offsets, table
}

func vectorOf(word string) []float32 { return normal(word[:min(4, len(word))], modelDim, 1) }

// attentionLayer stands in for trained weights, laid out as torch's Linear stores them.
func attentionLayer() (w, bias, v []float32) {
	const width = 64
	return normal("w", width*modelDim, 0.05), normal("bias", width, 0.1), normal("v", width, 0.1)
}

// probeLayers stands in for the trained weights of a MultiheadAttention and its probe.
func probeLayers() (probe []float32, heads int, query, key, value, out linear) {
	layer := func(name string) linear {
		return linear{normal(name, modelDim*modelDim, 0.05), normal(name+".bias", modelDim, 0.01)}
	}
	return normal("probe", modelDim, 1), 12, layer("query"), layer("key"), layer("value"), layer("out")
}

func normal(seed string, n int, spread float64) []float32 {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(seed))), 0))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(spread * random.NormFloat64())
	}
	return values
}
