package check

import (
	"math"

	"github.com/wavg/wavg/internal/race"
)

// Correction checks what a variance takes from its divisor.
func (fn Func) Correction(correction float64) { fn.Below("correction", correction, 0, math.Inf(1)) }

// FiniteTemperature checks the temperature of LogSumExp.
func (fn Func) FiniteTemperature(t float64) { fn.Below("temperature", t, 0, math.Inf(1)) }

// MeanAndSpread checks the arguments of MeanVariance or MeanStdDev, whose second output has the given name, and returns dst.
func MeanAndSpread[F Float](fn Func, dst []F, name string, spread []F, b *Batch[F], weights []F, correction float64) []F {
	fn.Correction(correction)
	dst = Weighted(fn, dst, b, weights)
	secondOutput(fn, name, spread, "Count×Dim", len(dst), dst, b)
	Apart(fn, name, spread, "weights", weights)
	return dst
}

// WeightedPart checks a batch that is added to an accumulator, and its optional weights.
func WeightedPart[F Float](fn Func, b *Batch[F], weights []F) {
	part(fn, b)
	if weights != nil {
		PerPosition(fn, "weights", weights, nil, b)
	}
}

// ScoredPart checks a batch that is added to an accumulator, and its scores.
func ScoredPart[F Float](fn Func, b *Batch[F], scores []F) {
	part(fn, b)
	PerPosition(fn, "scores", scores, nil, b)
}

func part[F Float](fn Func, b *Batch[F]) {
	Shape(fn, b)
	if b.Positions() > 0 && Valueless(b) { // without positions, the accumulator decides whether it needs memory
		fn.Allocatable("Count×Dim", b.Count, max(b.Dim, 1), "add parts that have values")
	}
	if race.Enabled { // with no output to compare, this only reports what is read
		ApartFromBatch(fn, "", []F(nil), b)
	}
}
