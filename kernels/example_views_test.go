package kernels_test

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/kernels"
)

func ExampleValues() {
	// Two positions of two channels, as the bytes of a float16 tensor in a file.
	tensor := []byte{0x00, 0x3c, 0x00, 0x40, 0x00, 0x42, 0x00, 0x46}
	values := kernels.Float16(tensor)
	fmt.Println(values.Len(), kernels.Mean(nil, values.Sequences(1, 2, 2)))
	// Output: 4 [2 4]
}

func ExampleFloat32() {
	// A tensor in a file may start at any byte.
	file := []byte{0xff, 0x00, 0x00, 0x80, 0x3f, 0x00, 0x00, 0x40, 0x40}
	const count, length, dim = 1, 2, 1
	fmt.Println(kernels.Mean(nil, kernels.Float32(file[1:]).Sequences(count, length, dim)))
	// Output: [2]
}

func ExampleFloat16() {
	// The sum is kept in float32, so it may exceed the largest float16, 65504.
	const count, length, dim = 1, 2, 1
	stored := kernels.ToFloat16[uint16](nil, []float32{60000, 60000})
	fmt.Println(kernels.Sum(nil, kernels.Float16(stored).Sequences(count, length, dim)))
	// Output: [120000]
}

func ExampleBFloat16() {
	const count, length, dim = 1, 2, 2
	hidden := []uint16{0x3f80, 0x4000, 0x4040, 0x40c0} // 1, 2, 3, 6
	fmt.Println(kernels.Mean(nil, kernels.BFloat16(hidden).Sequences(count, length, dim)))
	// Output: [2 4]
}

func ExampleInt8() {
	q, scaleOfEachRow := []int8{10, -20, 100, 50}, []float32{0.5, 0.25}
	fmt.Println(kernels.Sum(nil, kernels.Int8(q, scaleOfEachRow).Sequences(1, 2, 2)))
	// Output: [30 2.5]
}

func ExampleWiden() {
	fmt.Println(kernels.Widen(nil, kernels.BFloat16([]uint16{0x3f80, 0xc020, 0x7f80})))
	// Output: [1 -2.5 +Inf]
}

func ExampleToFloat16() {
	bits := kernels.ToFloat16[uint16](nil, []float32{1, 0.1, 70000})
	fmt.Printf("%x %v\n", bits, kernels.Widen(nil, kernels.Float16(bits)))
	// Output: [3c00 2e66 7c00] [1 0.099975586 +Inf]
}

func ExampleToBFloat16() {
	bits := kernels.ToBFloat16[uint16](nil, []float32{1, 0.1, 70000})
	fmt.Printf("%x %v\n", bits, kernels.Widen(nil, kernels.BFloat16(bits)))
	// Output: [3f80 3dcd 4789] [1 0.100097656 70144]
}

func ExampleToInt8() {
	scaleOfEachRow := make([]float32, 2)
	q := kernels.ToInt8(nil, scaleOfEachRow, []float32{254, -5, 7, 0.5, 31.75, -1})
	fmt.Println(q, scaleOfEachRow, kernels.Widen(nil, kernels.Int8(q, scaleOfEachRow)))
	// Output: [127 -2 4 2 127 -4] [2 0.25] [254 -4 8 0.5 31.75 -1]
}

func ExampleLookup() {
	const dim = 2
	table := kernels.ToFloat16[uint16](nil, []float32{1, 0, 0, 1, 4, 4})
	ids, offsets := []int64{0, 1, 2, 2, 0}, []int64{0, 2, 5}

	// Two bags of ids, as torch's EmbeddingBag takes them.
	bags := kernels.Lookup(kernels.Float16(table), dim, ids).Split(kernels.Offsets(offsets))
	fmt.Println(kernels.Sum(nil, bags))
	// Output: [1 1 9 8]
}

func ExampleLookup_padded() {
	const dim, idsPerBag = 2, 2
	table := kernels.Float32([]float32{1, 0, 0, 1, 4, 4})
	ids, keep := []int32{0, 1, 2, -1}, []bool{true, true, true, false}
	bags := kernels.Lookup(table, dim, ids).Masked(kernels.MaskOf(keep)).Split(kernels.Every(idsPerBag))
	fmt.Println(kernels.Mean(nil, bags))
	// Output: [0.5 0.5 4 4]
}

func ExampleStack() {
	// One tensor of two checkpoints, which were saved in different types.
	first, second := []float32{1, 2, 3}, kernels.ToBFloat16[uint16](nil, []float32{3, 4, 8})
	checkpoints := kernels.Stack([]kernels.Values{kernels.Float32(first), kernels.BFloat16(second)})
	fmt.Println(kernels.Mean(nil, checkpoints))
	// Output: [2 3 5.5]
}

func ExampleBatch_split() {
	// Two items of three positions become three of two. The mask stays with its positions.
	b := kernels.Rows([]float32{1, 3, 5, 7, 9, 11}, 3).Masked(kernels.MaskOf([]int{1, 1, 1, 0, 1, 1}))
	pairs := b.Split(kernels.Every(2))
	fmt.Println(pairs.Count, pairs.Len, kernels.Mean(nil, pairs))
	// Output: 3 6 [2 5 10]
}

func ExampleOffsets() {
	// Three sequences, packed without padding. The second is empty.
	hidden, cuSeqlens := []float32{1, 10, 3, 30, 5, 50}, []int32{0, 2, 2, 3}
	packed := kernels.Sequences(hidden, 1, 3, 2).Split(kernels.Offsets(cuSeqlens))
	fmt.Println(kernels.Mean(nil, packed))
	// Output: [2 20 0 0 5 50]
}

func ExampleRanges() {
	// Chunks of one document, which overlap.
	tokens := kernels.Vector([]float32{1, 2, 3, 4, 5})
	chunks := tokens.Split(kernels.Ranges([]int{0, 2}, []int{3, 5}))
	fmt.Println(kernels.Mean(nil, chunks))
	// Output: [2 4]
}

func ExampleEvery() {
	readings := kernels.Vector([]float32{3, 1, 4, 1, 5, 9, 2})
	fmt.Println(kernels.Max(nil, readings.Split(kernels.Every(3))))
	// Output: [4 9 2]
}

func ExampleWeightedSum() {
	fmt.Println(kernels.WeightedSum(nil, kernels.Vector([]float32{5, 3}), []float32{1, -1}))
	// Output: [2]
}

func ExampleNotNaN() {
	nan := float32(math.NaN())
	prices := []float32{2, nan, 4, nan, 9}
	fmt.Println(kernels.Mean(nil, kernels.Vector(prices).Masked(kernels.NotNaN(prices))))
	// Output: [5]
}

// An Arrow array a gives kernels.Bitmap(a.NullBitmapBytes(), a.Data().Offset(), a.Len()).
func ExampleBitmap() {
	values, validity, offset := []float32{2, -1, 4, 9}, []byte{0b0110_1000}, 3
	fmt.Println(kernels.Mean(nil, kernels.Vector(values).Masked(kernels.Bitmap(validity, offset, len(values)))))
	// Output: [5]
}

func ExampleBatch_channels() {
	// Open, high, low and close of three days.
	table := kernels.Sequences([]float32{
		1, 4, 1, 2,
		2, 6, 2, 4,
		4, 9, 3, 9,
	}, 1, 3, 4)
	fmt.Println(kernels.Mean(nil, table.Channels(3, 4)), kernels.Max(nil, table.Channels(1, 3)))

	// A slice of a gonum matrix has a stride, and its data ends with its last column.
	data, rows, cols, stride := table.Data[1:11], 3, 2, 4
	fmt.Println(kernels.Min(nil, kernels.Batch{Data: data, Count: 1, Len: rows, Dim: stride}.Channels(0, cols)))
	// Output:
	// [5] [9 3]
	// [4 1]
}
