// Digits trains a linear classifier of handwritten digits, with pooled features, Adam and averaged weights.
//
// The data is E. Alpaydin's Optical Recognition of Handwritten Digits (UCI Machine Learning Repository, 1998),
// as shipped with scikit-learn: on each line 8×8 pixels from 0 to 16, then the label.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wavg/wavg/kernels"
)

//go:embed digits.csv
var digitsCSV string

const (
	side     = 8
	features = side*side + 4*side // the pixels, and two poolings of each row and of each column
	classes  = 10
	epochs   = 10
)

type sample struct {
	features []float32
	label    int
}

type model struct{ weights, bias []float32 }

// inKernels is the time spent in the library so far.
var inKernels time.Duration

func timed(calls func()) {
	start := time.Now()
	calls()
	inKernels += time.Since(start)
}

func main() {
	pixels, labels := load()
	path := kernels.Path()
	raw, averaged := experiment(pixels, labels)
	fast := inKernels

	if err := kernels.SetPath("generic"); err != nil {
		log.Fatal(err)
	}
	inKernels = 0
	experiment(pixels, labels)

	fmt.Printf("SIMD path:         %s\n", path)
	fmt.Printf("held-out accuracy: %.1f%% with the raw weights, %.1f%% with their average\n", 100*raw, 100*averaged)
	fmt.Printf("time in kernels:   %v, %.1f× as fast as the generic path\n",
		fast.Round(100*time.Microsecond), float64(inKernels)/float64(fast))
}

// experiment trains on three quarters of the images, and returns the accuracies on the rest.
func experiment(pixels []float32, labels []int) (raw, averaged float64) {
	samples := describe(pixels, labels)
	training, heldOut := samples[:len(samples)*3/4], samples[len(samples)*3/4:]

	net := model{make([]float32, classes*features), make([]float32, classes)}
	shadow := train(net, training)
	raw = net.accuracy(heldOut)
	shadow.Swap() // net now holds the averages
	return raw, net.accuracy(heldOut)
}

// describe adds pooled features to each image's pixels.
func describe(pixels []float32, labels []int) []sample {
	// Two views of the same memory: one pools along each row of each image, the other down each column.
	rows := kernels.Rows(pixels, side)
	columns := kernels.Sequences(pixels, len(labels), side, side)
	var pooled [][]float32
	timed(func() {
		for _, view := range []kernels.Batch{rows, columns} {
			pooled = append(pooled, kernels.GeM(nil, view, 3, 1e-6), kernels.SoftmaxMean(nil, view, 0.5))
		}
	})

	samples := make([]sample, len(labels))
	for i, label := range labels {
		x := slices.Clone(pixels[i*side*side:][:side*side])
		for _, p := range pooled {
			x = append(x, p[i*side:][:side]...)
		}
		samples[i] = sample{x, label}
	}
	return samples
}

// train minimises the cross-entropy one image at a time, and returns the average of the weights that it passed through.
func train(net model, samples []sample) *kernels.Shadow {
	params := [][]float32{net.weights, net.bias}
	grad, m, v := zerosLike(params), zerosLike(params), zerosLike(params)
	adam := kernels.DefaultAdam()
	adam.LearningRate, adam.WeightDecay = 0.01, 0.01
	shadow := kernels.NewShadow(params, kernels.ShadowConfig{Decay: kernels.DecayFromWindow(1000), Debias: true})

	random := rand.New(rand.NewPCG(1, 2))
	for step := 1; step <= epochs*len(samples); step++ {
		net.gradient(grad[0], grad[1], samples[random.IntN(len(samples))])
		timed(func() {
			for i := range params {
				kernels.AdamStep(params[i], grad[i], m[i], v[i], step, adam)
			}
			shadow.Update()
		})
	}
	return shadow
}

func (net model) logits(s sample) []float32 {
	logits := slices.Clone(net.bias)
	for class := range logits {
		for i, x := range s.features {
			logits[class] += net.weights[class*features+i] * x
		}
	}
	return logits
}

func (net model) gradient(ofWeights, ofBias []float32, s sample) {
	logits := net.logits(s)
	timed(func() { kernels.Softmax(ofBias, kernels.Vector(logits), 1) })
	ofBias[s.label]--
	for class, excess := range ofBias {
		for i, x := range s.features {
			ofWeights[class*features+i] = excess * x
		}
	}
}

func (net model) accuracy(samples []sample) float64 {
	right := 0
	for _, s := range samples {
		if logits := net.logits(s); slices.Index(logits, slices.Max(logits)) == s.label {
			right++
		}
	}
	return float64(right) / float64(len(samples))
}

func zerosLike(tensors [][]float32) (zeros [][]float32) {
	for _, t := range tensors {
		zeros = append(zeros, make([]float32, len(t)))
	}
	return zeros
}

// load returns all the images' pixels, scaled to [0, 1], and their labels.
func load() (pixels []float32, labels []int) {
	for _, line := range strings.Fields(digitsCSV) {
		for column, field := range strings.Split(line, ",") {
			n, err := strconv.Atoi(field)
			if err != nil {
				log.Fatal(err)
			}
			if column < side*side {
				pixels = append(pixels, float32(n)/16)
			} else {
				labels = append(labels, n)
			}
		}
	}
	return pixels, labels
}
