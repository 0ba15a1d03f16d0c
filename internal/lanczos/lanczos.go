// Package lanczos finds the top eigenvector of a positive semidefinite matrix that is known only by its products.
//
// It makes up to four attempts, each of which starts where the one before has ended. If the matrix has a cheap estimate of its product,
// the first gets near with that alone. The second takes one exact product, and estimates only the small correction.
// If that is not provably enough, a short exact attempt follows. It lets its basis lose orthogonality, which is harmless unless
// many eigenvalues crowd the top. The last attempt keeps its basis orthogonal, and so needs no more steps than the matrix has rank.
//
// Results have the same bits on every architecture.
package lanczos

import (
	"math"
	"slices"
	"sync"

	"github.com/wavg/wavg/internal/view"
)

// Tolerances that leave an eigenvector as accurate as the data, down to a gap between eigenvalues that they can barely express.
const Float32Tolerance, Float64Tolerance = 1e-11, 1e-14

// The most products of each kind of attempt.
const roughSteps, quickSteps, maxSteps = 36, 96, 1024

// A Matrix is A, known by its products.
type Matrix struct {
	// Multiply sets y to A·x.
	Multiply func(y, x []float64)
	// Estimate, unless nil, does so to within about 1e-6 of A's norm, for x of length 1.
	Estimate func(y, x []float64)
	// Mix does what the function of that name does, to vectors as long as A is wide.
	Mix func(a float64, y []float64, b float64, x, z []float64) float64
	// Trace is at least that of A, and may be +Inf.
	Trace float64
}

const (
	estimateError = 1e-6
	// From here the second attempt has so little to correct that the error of its estimates does not show.
	roughTolerance = 5e-5
)

// An attempt says how far one sequence of Lanczos steps may go.
type attempt struct {
	steps, exactSteps int // the products after the exact ones are estimates
	tolerance         float64
}

// solver holds the Krylov basis, and the tridiagonal matrix that the operator becomes in it.
type solver struct {
	basis                   []float64
	diagonal, beside        [maxSteps]float64
	inversePivots, solution [maxSteps]float64
	estimated               float64 // the length of the part of the last result whose product is an estimate
}

var solvers = sync.Pool{New: func() any { return new(solver) }}

// Top sets v to the top eigenvector of A, of length near 1 and either sign.
// It stops once |A·v − λ·v| ≤ tolerance·λ, and in any case after 1,192 products.
// If a product is not finite, v is NaN.
//
// Where λ is most of the trace, no other eigenvalue can be near, and Top stops as soon as that proves v to be within 1e-7.
//
// It reports whether v is within 2e-6 of the x of its last call of Multiply, whose product may then serve for that of v.
func Top(v []float64, tolerance float64, a Matrix) (multiplied bool) {
	// An irregular start, so that no structure in A makes it orthogonal to the answer.
	state := uint64(1)
	for i := range v {
		state = state*6364136223846793005 + 1442695040888963407
		v[i] = math.Float64frombits(0x3ff<<52 | state>>12)
	}
	s := solvers.Get().(*solver)
	defer solvers.Put(s)
	if a.Estimate != nil && s.improve(v, a, attempt{roughSteps, 0, roughTolerance}) && s.improve(v, a, attempt{roughSteps, 1, tolerance}) {
		return s.estimated <= 2e-6
	}
	if !s.improve(v, a, attempt{quickSteps, quickSteps, tolerance}) {
		s.improve(v, a, attempt{maxSteps, maxSteps, tolerance})
	}
	return false
}

// improve replaces v by the best vector in its Krylov space, and reports whether that is good enough.
func (s *solver) improve(v []float64, a Matrix, r attempt) (done bool) {
	n := len(v)
	s.basis = s.basis[:0]
	s.extend(n)
	view.Copy(s.basis, v)
	a.Mix(0, s.basis, 1/math.Sqrt(a.Mix(1, v, 0, v, v)), v, v)
	var steps int
	var top, allowed float64
	for ; !done && steps < r.steps; steps++ {
		s.extend(n)
		q, next := s.basis[steps*n:][:n], s.basis[(steps+1)*n:]
		if steps < r.exactSteps {
			a.Multiply(next, q)
		} else {
			a.Estimate(next, q)
		}
		before, coupling := q, 0.0
		if steps > 0 {
			before, coupling = s.basis[(steps-1)*n:], s.beside[steps-1]
		}
		s.diagonal[steps] = a.Mix(1, next, -coupling, before, q)
		last, overlap := q, s.diagonal[steps]
		if r.steps > quickSteps {
			for earlier := range slices.Chunk(s.basis[:(steps+1)*n], n) {
				last, overlap = earlier, a.Mix(1, next, -overlap, last, earlier)
			}
		}
		length := math.Sqrt(a.Mix(1, next, -overlap, last, next))
		if !(length <= math.MaxFloat64) {
			scale(v, math.NaN())
			s.estimated = math.NaN()
			return true
		}
		s.beside[steps] = length
		top = s.topPair(steps+1, top)
		allowed = max(r.tolerance*top, 1e-7*(top+top-a.Trace))
		if done = length*s.solution[steps] <= allowed; !done {
			a.Mix(1/length, next, 0, q, q)
		}
	}
	view.Clear(v)
	for i, c := range s.solution[:steps] {
		a.Mix(1, v, c, s.basis[i*n:], v)
	}
	rest := s.solution[min(r.exactSteps, steps):steps]
	s.estimated = math.Sqrt(dot(rest, rest))
	if r.exactSteps == 0 {
		if done && top > 0 { // A·v/λ is nearer still, and costs no product
			a.Mix(1, v, s.solution[steps-1]/top, s.basis[steps*n:], v)
		}
		return done
	}
	return done && estimateError*top*s.estimated <= allowed
}

// extend makes room for one more vector of n values. The copy in append could not be preempted.
func (s *solver) extend(n int) {
	if used := len(s.basis); used+n > cap(s.basis) {
		larger := make([]float64, used, used+max(n, used/2))
		view.Copy(larger, s.basis)
		s.basis = larger
	}
	s.basis = s.basis[:len(s.basis)+n]
}

// topPair returns the top eigenvalue of the first k rows of the tridiagonal matrix T, given that of the first k−1,
// and leaves its unit eigenvector in solution.
func (s *solver) topPair(k int, previous float64) float64 {
	x := s.solution[:k]
	if k == 1 {
		x[0] = 1
		return math.Abs(s.diagonal[0])
	}
	// Laguerre's method on det(λ−T) descends from an upper bound, and stays a margin above the root.
	a, b := s.diagonal[k-1], s.beside[k-2]
	top := float64(0.5 * (previous + a + math.Sqrt(float64((previous-a)*(previous-a))+float64(4*b*b))))
	margin := float64(top * 0x1p-50)
	top += margin
	for range 1000 {
		step := s.factor(k, top, margin)
		if !(step > 2*margin) {
			break
		}
		top -= step - margin
	}
	// Inverse iteration. Every term is positive, so nothing cancels.
	clear(x)
	x[0] = 1
	for range 2 {
		x[0] *= margin
		for i := 1; i < k; i++ {
			x[i] = float64(x[i]*margin) + float64(s.beside[i-1]*s.inversePivots[i-1]*x[i-1])
		}
		x[k-1] *= s.inversePivots[k-1]
		for i := k - 2; i >= 0; i-- {
			x[i] = float64(x[i]*s.inversePivots[i]) + float64(s.beside[i]*s.inversePivots[i]*x[i+1])
		}
		scale(x, 1/math.Sqrt(dot(x, x)))
	}
	return top
}

// factor finds the pivots of λ−T, and returns Laguerre's step toward the largest root of their product, a little short.
// Newton's step would crawl toward a cluster of roots.
func (s *solver) factor(k int, lambda, margin float64) float64 {
	var coupling, slope, bend float64 // of the pivot: what the one before takes from it, and its derivatives
	var sum, squares float64          // of 1/(λ − root) over all roots
	for i := range k {
		inverse := 1 / max(lambda-s.diagonal[i]-coupling, margin/16)
		s.inversePivots[i] = inverse
		first, second := float64((1+slope)*inverse), float64(bend*inverse)
		sum += first
		squares += float64(first*first) - second
		coupling = float64(s.beside[i] * s.beside[i] * inverse)
		slope, bend = float64(coupling*first), coupling*(second-float64(2*first*first))
	}
	n := float64(k)
	return (1 - 1e-6) * n / (sum + math.Sqrt((n-1)*max(float64(n*squares)-float64(sum*sum), 0)))
}
