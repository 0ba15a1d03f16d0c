package main

import (
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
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
			stem := word[:min(4, len(word))]
			copy(hidden[(i*length+t)*modelDim:], normal(stem, modelDim, 1))
			mask[i*length+t] = 1
		}
	}
	return hidden, mask, length
}

// attentionLayer stands in for trained weights, laid out as torch's Linear stores them.
func attentionLayer() (w, bias, v []float32) {
	const width = 64
	return normal("w", width*modelDim, 0.05), normal("bias", width, 0.1), normal("v", width, 0.1)
}

func normal(seed string, n int, spread float64) []float32 {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(seed))), 0))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(spread * random.NormFloat64())
	}
	return values
}
