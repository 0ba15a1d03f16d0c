package kernels_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestTensorsListedTwiceAreRefused(t *testing.T) {
	memory := slices.Repeat([]float32{3, 4}, 8)
	x := slices.Collect(slices.Chunk(memory, 2))
	of := func(i, j int) [][]float32 { return [][]float32{x[i], nil, x[j]} }
	wide, adam := []float64{3, 4}, kernels.DefaultAdam()
	shadow := kernels.NewShadow(of(0, 1), kernels.ShadowConfig{Decay: 0.5})
	for want, call := range map[string]func(){
		"kernels.ClipNorm: grads[0] overlaps grads[2]; list tied weights once": func() { kernels.ClipNorm(of(0, 0), 1) },
		"generic.ClipNorm: grads[0] overlaps grads[1]":                         func() { generic.ClipNorm([][]float64{wide, wide[1:]}, 1) },
		"kernels.EMAUpdateBatch: avg[0] overlaps avg[2]":                       func() { kernels.EMAUpdateBatch(of(0, 0), of(1, 2), 0.5) },
		"generic.EMAUpdateBatch: avg[0] overlaps x[2]":                         func() { generic.EMAUpdateBatch(of(0, 1), of(2, 0), 0.5) },
		"kernels.AdamStepBatch: params[0] overlaps params[2]":                  func() { kernels.AdamStepBatch(of(0, 0), of(2, 3), of(4, 5), of(6, 7), 1, adam) },
		"kernels.AdamStepBatch: params[0] overlaps grads[0]":                   func() { kernels.AdamStepBatch(of(0, 1), of(0, 3), of(4, 5), of(6, 7), 1, adam) },
		"generic.AdamStepBatch: m[2] overlaps v[0]":                            func() { generic.AdamStepBatch(of(0, 1), of(2, 3), of(4, 5), of(5, 7), 1, adam) },
		"kernels.Shadow.Average: dst overlaps params[2]":                       func() { shadow.Average(memory[3:5], 0) },
	} {
		testkit.Panics(t, want, call)
	}
	requireSameBits(t, memory, slices.Repeat([]float32{3, 4}, 8))
	requireSameBits(t, shadow.Average(x[2], 0), []float32{3, 4})

	kernels.ClipNorm(x[:1], 1)
	testkit.AllNear(t, x[0], []float32{0.6, 0.8}, 0, 2e-7)
}

// The lists change in place between calls, so a verdict on one must not pass for the next.
func TestOverlapsAreFoundInAnyOrder(t *testing.T) {
	random, memory := rand.New(rand.NewPCG(1, 2)), make([]float32, 1<<18)
	refused := 0
	const trials = 400
	for trial := range trials {
		n, size := 1+random.IntN(60), 1<<random.IntN(12)
		places := random.Perm(2 * n)
		avg, x := make([][]float32, n), make([][]float32, n)
		for i := range n {
			length := size - random.IntN(size+1)*(trial%2)
			avg[i], x[i] = memory[places[i]*size:][:length], memory[places[n+i]*size:][:length]
		}
		kernels.EMAUpdateBatch(avg, x, 1)

		moved := &[][][]float32{avg, x}[random.IntN(2)][random.IntN(n)]
		*moved = memory[random.IntN(4*n)*size/2+random.IntN(2):][:len(*moved)]
		want := false
		for i := range n {
			for j := range n {
				want = want || i != j && check.Overlap(avg[i], avg[j]) || check.Overlap(avg[i], x[j]) && !(i == j && check.Same(avg[i], x[i]))
			}
		}
		for range 2 {
			if want {
				refused++
				testkit.Panics(t, "overlaps", func() { kernels.EMAUpdateBatch(avg, x, 1) })
			} else {
				kernels.EMAUpdateBatch(avg, x, 1)
			}
		}
	}
	if refused < trials/2 || refused > 2*trials-trials/8 {
		t.Errorf("%d of %d calls were refused, want plenty of both sorts", refused, 2*trials)
	}
}

func TestCheckingNewTensorsAllocatesNothing(t *testing.T) {
	countAllocations(t)
	tensors := slices.Collect(slices.Chunk(make([]float32, 3000), 3))
	random := rand.New(rand.NewPCG(1, 2))
	if n := testing.AllocsPerRun(3, func() {
		random.Shuffle(len(tensors), func(i, j int) { tensors[i], tensors[j] = tensors[j], tensors[i] })
		kernels.EMAUpdateBatch(tensors[:500], tensors[500:], 0.5)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkTensorOrder times the same update with its tensors in the order of their addresses, in another, and in a new one at each call.
func BenchmarkTensorOrder(b *testing.B) {
	const count, length = 2000, 256
	defer kernels.SetThreads(kernels.SetThreads(1))
	for _, orders := range []int{0, 1, 16} {
		lists := make([][][]float32, max(orders, 1))
		tensors := slices.Collect(slices.Chunk(randomTensor(1, 2*count*length), length))
		for i := range lists {
			if orders > 0 {
				rand.Shuffle(len(tensors), func(i, j int) { tensors[i], tensors[j] = tensors[j], tensors[i] })
			}
			lists[i] = slices.Clone(tensors)
		}
		b.Run(fmt.Sprintf("shuffles=%d", orders), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				list := lists[i%len(lists)]
				kernels.EMAUpdateBatch(list[:count], list[count:], 0.9999)
			}
		})
	}
}
