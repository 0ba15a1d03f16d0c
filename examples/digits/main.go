// Digits trains three classifiers of handwritten digits, which differ only in how they pool, and compares them.
//
// An image is a sequence of 2×2 patches. The model looks up a vector for each patch, pools those, scales the result to
// unit length and classifies it. It learns all of that, with GeM's p and the attention's weights, by Adam with clipping.
package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/wavg/wavg/kernels"
)

const (
	epochs    = 12
	batchSize = 32
)

func main() {
	fmt.Printf("SIMD path: %s\n", kernels.Path())
	results := compare(os.Stdout)
	fmt.Printf("\n%-10s %s\n", "pooling", "held-out accuracy: last weights, averaged weights")
	for _, r := range results {
		fmt.Printf("%-10s %.1f%%  %.1f%%  %s\n", r.pooling, 100*r.last, 100*r.averaged, r.remark)
	}
}

type result struct {
	pooling        pooling
	last, averaged float64
	remark         string
}

// compare trains each pooling on three quarters of the images, and tests it on the rest.
func compare(progress io.Writer) (results []result) {
	images := load()
	training, heldOut := images[:len(images)*3/4], images[len(images)*3/4:]
	for _, pooling := range []pooling{mean, gem, attention} {
		net := newModel(pooling)
		shadow := train(progress, net, training, epochs)
		r := result{pooling: pooling, last: net.accuracy(heldOut)}
		shadow.Swap() // net now holds the averages
		if r.averaged = net.accuracy(heldOut); pooling == gem {
			r.remark = fmt.Sprintf("p went from %v to %.2f", firstP, net.params[power][0])
		}
		results = append(results, r)
	}
	return results
}

// train minimises the cross-entropy, and returns the average of the weights that it passed through.
func train(progress io.Writer, net *model, images []image, epochs int) *kernels.Shadow {
	grads, m, v := zerosLike(net.params), zerosLike(net.params), zerosLike(net.params)
	adam := kernels.DefaultAdam()
	adam.LearningRate = 0.02
	shadow := kernels.NewShadow(net.params, kernels.ShadowConfig{Decay: kernels.DecayFromWindow(100), Debias: true})

	random, batch := rand.New(rand.NewPCG(1, 2)), make([]image, batchSize)
	stepsPerEpoch, loss := len(images)/batchSize, 0.0
	fmt.Fprintf(progress, "%-10s loss by epoch:", net.pooling)
	for step := 1; step <= epochs*stepsPerEpoch; step++ {
		for i := range batch {
			batch[i] = images[random.IntN(len(images))]
		}
		loss += net.backward(grads, batch) / float64(stepsPerEpoch)
		kernels.ClipNorm(grads, 1)
		kernels.AdamStepBatch(net.params, grads, m, v, step, adam)
		shadow.Update()
		if step%stepsPerEpoch == 0 {
			fmt.Fprintf(progress, " %.3f", loss)
			loss = 0
		}
	}
	fmt.Fprintln(progress)
	return shadow
}

func zerosLike(tensors [][]float32) (zeros [][]float32) {
	for _, t := range tensors {
		zeros = append(zeros, make([]float32, len(t)))
	}
	return zeros
}
