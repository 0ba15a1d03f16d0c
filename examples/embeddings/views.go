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

// truncated shortens the vectors of a Matryoshka model to their first channels, and makes them unit vectors again.
func truncated(vectors []float32, dim, shorter int) (short []float32) {
	for start := 0; start < len(vectors); start += dim {
		short = append(short, vectors[start:start+shorter]...)
	}
	return kernels.Normalize(short, short, shorter)
}
