package exact

// A Total adds up finite float32 without rounding. A float64 does for most, so it takes up a Sum only when it must.
type Total struct {
	sum     float64
	inexact bool
	lost    Sum
}

// Add adds some values.
func (t *Total) Add(values []float32) {
	sum := t.sum
	for _, value := range values {
		x := float64(value)
		next := sum + x
		if next-sum != x || next-x != sum {
			t.lost.Add(x)
			t.inexact, next = true, sum
		}
		sum = next
	}
	t.sum = sum
}

// Float64 is the total, within an ulp.
func (t *Total) Float64() float64 {
	if !t.inexact {
		return t.sum
	}
	whole := t.lost
	whole.Add(t.sum)
	return whole.Float64()
}
