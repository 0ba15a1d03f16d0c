package exact

import "math"

// A bin takes the float32 of binExponents neighbouring exponents, which span 39 bits. So a float64 holds the sum of 2¹⁴ of them exactly.
const (
	binExponents = 16
	valueBins    = 256 / binExponents
	carryEvery   = 1 << 13 // values; the other half of the room is for what a bin keeps or receives in a carry
)

// A Total adds up finite float32 without rounding. The zero Total is 0.
type Total struct {
	bins      [valueBins + 4]float64 // the last few only receive carries
	uncarried int
}

// Add adds some values.
func (t *Total) Add(values []float32) {
	for len(values) > carryEvery-t.uncarried {
		n := carryEvery - t.uncarried
		t.add(values[:n])
		t.carry()
		values = values[n:]
	}
	t.add(values)
}

// add gives neighbours bins of their own, as each addition would otherwise wait for the one before.
func (t *Total) add(values []float32) {
	t.uncarried += len(values)
	if len(values) >= valueBins {
		var second, third, fourth [valueBins]float64
		for ; len(values) >= 4; values = values[4:] {
			t.bins[binOf(values[0])] += float64(values[0])
			second[binOf(values[1])] += float64(values[1])
			third[binOf(values[2])] += float64(values[2])
			fourth[binOf(values[3])] += float64(values[3])
		}
		for i := range valueBins {
			t.bins[i] += second[i] + third[i] + fourth[i]
		}
	}
	for _, x := range values {
		t.bins[binOf(x)] += float64(x)
	}
}

func binOf(x float32) uint32 { return math.Float32bits(x) >> 23 / binExponents % valueBins }

// carry moves to the next bin as much of each as is a multiple of that one's last bit.
func (t *Total) carry() {
	for i := range len(t.bins) - 1 {
		rounder := math.Ldexp(1.5, 52+(i+1)*binExponents-150)
		carried := t.bins[i] + rounder - rounder
		t.bins[i] -= carried
		t.bins[i+1] += carried
	}
	t.uncarried = 0
}

// Float64 is the total, within 2⁻⁴⁸ of it. A sum from the greatest bin down is exact until it outweighs all those that are left.
func (t *Total) Float64() float64 {
	sum := 0.0
	for i := len(t.bins) - 1; i >= 0; i-- {
		sum += t.bins[i]
	}
	return sum
}
