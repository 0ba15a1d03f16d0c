package main

import "github.com/wavg/wavg/kernels"

// fromPacked pools a batch without padding, whose text i is the tokens from cuSeqlens[i] to cuSeqlens[i+1].
func fromPacked(hidden []float32, dim int, cuSeqlens []int32) []float32 {
	tokens := kernels.Sequences(hidden, 1, len(hidden)/dim, dim)
	return byMean(tokens.Split(kernels.Offsets(cuSeqlens)))
}

// lateChunks gives a vector for each chunk of a document that the model has read whole, so that every chunk
// has seen its context. Chunks may overlap.
func lateChunks(document kernels.Batch, starts, ends []int) []float32 {
	return byMean(document.Split(kernels.Ranges(starts, ends)))
}

// fromTable is a static model such as model2vec: a text is the mean of its tokens' rows in a float16 table.
func fromTable(table []uint16, dim int, ids, offsets []int32) []float32 {
	bags := kernels.Lookup(kernels.Float16(table), dim, ids).Split(kernels.Offsets(offsets))
	vectors := kernels.Mean(nil, bags)
	return kernels.Normalize(vectors, vectors, bags.Dim)
}

// truncated gives the short vectors of a Matryoshka model, and reads only the channels that they need.
func truncated(tokens kernels.Batch, shorter int) []float32 {
	return byMean(tokens.Channels(0, shorter))
}

// quantised stores vectors in a quarter of the space, with a scale for each.
func quantised(vectors []float32, dim int) kernels.Values {
	scales := make([]float32, len(vectors)/dim)
	return kernels.Int8(kernels.ToInt8(nil, scales, vectors), scales)
}
