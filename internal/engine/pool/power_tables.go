package pool

import (
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/portable"
)

// isTabled reports whether the tables serve a power. Their polynomial loses accuracy above this range, and a root magnifies errors below it.
func isTabled(p float64) bool { return 1 <= p && p < 6 }

// powerTables are those of one power. They are kept from call to call, since most callers keep to one.
type powerTables struct {
	loop.PowerTables
	p         float64
	exactFrom float64 // the least value whose power they hold
	lost      float32 // the most by which the power of a smaller one is off
}

func (t *powerTables) fill(p float64) {
	if t.p == p {
		return
	}
	step := portable.Pow(2, p)
	fine := 1.0
	for i := range 8 {
		t.Fine[i], t.Fine[i+8] = float32(fine), float32(fine)
		fine *= step
	}
	const first = (127 - 39) / 8 // the biased exponent of loop.TablesFrom, in eighths
	coarse := portable.Pow(loop.TablesFrom/loop.TablePivot, p)
	t.p, t.exactFrom, t.lost = p, loop.TablesFrom, float32(coarse)
	for i := first; i < first+8; i++ {
		entry := float32(coarse)
		if coarse < 0x1p-104 { // a weight could make it subnormal, which is slow
			entry, t.exactFrom, t.lost = 0, t.exactFrom*0x1p8, float32(coarse*fine)
		}
		t.Coarse[i%8], t.Coarse[i%8+8] = entry, entry
		coarse *= fine
	}
	for i, c := range interpolatePower(p) {
		t.Mantissa[i] = float32(c)
	}
}

// chebyshevNodes are 1.5 + cos((2i+1)π/14)/2.
var chebyshevNodes = [...]float64{1.0125360439, 1.1090842588, 1.2830581304, 1.5, 1.7169418696, 1.8909157412, 1.9874639561}

// interpolatePower gives the polynomial that equals mᵖ at the nodes, lowest coefficient first.
func interpolatePower(p float64) (c [len(chebyshevNodes)]float64) {
	for i, m := range chebyshevNodes {
		c[i] = portable.Pow(m, p)
	}
	// Newton's divided differences, and then his form multiplied out.
	for order := 1; order < len(c); order++ {
		for i := len(c) - 1; i >= order; i-- {
			c[i] = (c[i] - c[i-1]) / (chebyshevNodes[i] - chebyshevNodes[i-order])
		}
	}
	for node := len(c) - 2; node >= 0; node-- {
		for i := node; i < len(c)-1; i++ {
			c[i] -= float64(chebyshevNodes[node] * c[i+1])
		}
	}
	return c
}
