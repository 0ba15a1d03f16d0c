package check

import "github.com/wavg/wavg/internal/race"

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
