package generic

import (
	"math"

	"github.com/wavg/wavg/internal/exact"
)

// Throughout this package a product that feeds a sum is converted explicitly. That stops the compiler from
// fusing the two where the CPU allows, so results have the same bits on every architecture.

// tally is a sum that keeps what rounding takes from it, so its error does not grow with its length.
type tally struct{ rounded, lost float64 }

func (t *tally) add(x float64) {
	sum := t.rounded + x
	fromX := sum - t.rounded
	t.lost += (t.rounded - (sum - fromX)) + (x - fromX)
	t.rounded = sum
}

func (t tally) value() float64 {
	if !isFinite(t.rounded) {
		return t.rounded
	}
	return t.rounded + t.lost
}

func isFinite(x float64) bool { return x*0 == 0 }

// divisor says whether a combination is Σw·x or Σw·x/Σw.
type divisor bool

const (
	byOne     divisor = false
	byWeights divisor = true
)

// terms gives the i-th row of a combination and its weight, or nil for a row that is skipped.
// A row of weight 0 is one whose weight has underflowed: its NaNs and infinities still count.
type terms[F Float] func(i int) (row []F, weight float64)

// nonzero is the term of a row whose weight is exact, so that 0 skips it.
func nonzero[F Float](row []F, weight float64) ([]F, float64) {
	if weight == 0 {
		return nil, 0
	}
	return row, weight
}

// weightAt reads optional weights.
func weightAt[F Float](weights []F, i int) float64 {
	if weights == nil {
		return 1
	}
	return float64(weights[i])
}

// combine sets dst to the weighted sum or mean of n rows, and returns the divisor. dst may be one of the rows.
func combine[F Float](dst []F, n int, by divisor, term terms[F]) float64 {
	const blockRows, blockWidth = 16, 256
	var (
		rows    [blockRows][]F
		weights [blockRows]float64
		narrow  [stripWidth]tally
	)
	block := narrow[:]
	if len(dst) > len(block) {
		block = make([]tally, blockWidth)
	}
	divisor := 1.0
	for lo := 0; lo < len(dst); lo += len(block) {
		sums := block[:min(len(block), len(dst)-lo)]
		clear(sums)
		var net tally
		gross, held := 0.0, 0
		for i := range n {
			if row, w := term(i); row != nil {
				rows[held], weights[held] = row[lo:], w
				net.add(w)
				gross += math.Abs(w)
				if held++; held == blockRows {
					addRows(sums, rows[:], weights[:])
					held = 0
				}
			}
		}
		addRows(sums, rows[:held], weights[:])
		if by == byWeights && lo == 0 {
			if divisor = net.value(); cancels(divisor, gross) {
				total := exactWeight(n, term)
				divisor = total.Float64()
			}
			if divisor == 0 {
				clear(dst)
				return 0
			}
		}
		for c := range sums {
			mean, ok := quotient(sums[c].value(), divisor)
			if !ok {
				mean = exactColumn(lo+c, n, by, term)
			}
			dst[lo+c] = F(mean)
		}
	}
	return divisor
}

// addRows adds a few weighted rows to sums, four channels at a time.
func addRows[F Float](sums []tally, rows [][]F, weights []float64) {
	weights = weights[:len(rows)]
	c := 0
	for ; c+4 <= len(sums); c += 4 {
		var s0, s1, s2, s3 float64
		for i, row := range rows {
			w, x := weights[i], row[c:c+4:c+4]
			s0 += float64(w * float64(x[0]))
			s1 += float64(w * float64(x[1]))
			s2 += float64(w * float64(x[2]))
			s3 += float64(w * float64(x[3]))
		}
		sums[c].add(s0)
		sums[c+1].add(s1)
		sums[c+2].add(s2)
		sums[c+3].add(s3)
	}
	for ; c < len(sums); c++ {
		s := 0.0
		for i, row := range rows {
			s += float64(weights[i] * float64(row[c]))
		}
		sums[c].add(s)
	}
}

// cancels reports whether a tally of weights is in doubt, given the sum of their magnitudes.
func cancels(net, gross float64) bool { return !isFinite(gross) || math.Abs(net) < gross*0x1p-20 }

// quotient divides a sum of products, and reports whether it is safe from their overflow and underflow.
func quotient(sum, divisor float64) (q float64, ok bool) {
	return sum / divisor, isFinite(sum) && isFinite(divisor) && (divisor*divisor > 0x1p-40 || math.Abs(sum) > 0x1p-900)
}

func exactWeight[F Float](n int, term terms[F]) (total exact.Sum) {
	for i := range n {
		if row, w := term(i); row != nil {
			total.Add(w)
		}
	}
	return total
}

// exactColumn is channel c of a combination, slowly, over the whole range of float64.
func exactColumn[F Float](c, n int, by divisor, term terms[F]) float64 {
	var sum exact.Sum
	for i := range n {
		row, w := term(i)
		if row == nil {
			continue
		}
		switch x := float64(row[c]); {
		case math.IsNaN(x) || math.IsNaN(w):
			return math.NaN()
		case w == 0 && !isFinite(x):
			sum.Add(x)
		default:
			sum.AddProduct(w, x)
		}
	}
	if by == byOne {
		return sum.Float64()
	}
	total := exactWeight(n, term)
	sumFrac, sumExp := sum.Frexp()
	totalFrac, totalExp := total.Frexp()
	return math.Ldexp(sumFrac/totalFrac, sumExp-totalExp)
}
