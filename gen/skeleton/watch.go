package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// A Watch widens the loop.Extent named Seen in a loop's arguments, so that it takes in some float64s.
//
// It compares the upper words of the bits, less the sign. One is added to the exponent, so that NaN and the infinities wrap round
// and are not large. One is taken from the bits, so that 0 wraps round and is not small.
type Watch struct{ highest, lowest simd.Vec }

const exponentUnit = 1 << 53

func unsigned(x simd.Vec, plus int64) simd.Vec {
	bits := x.As(simd.I64)
	return bits.Add(bits).Add(x.Builder().I64(plus)).As(simd.U32)
}

// StartWatch reads what has been seen so far.
func StartWatch(b *simd.Builder) Watch {
	return Watch{unsigned(b.Field("Seen.Most").Splat(), exponentUnit).Var(), unsigned(b.Field("Seen.Least").Splat(), 0).Var()}
}

// During runs body with a Watch of its own, which a busy loop can keep in registers where w would lose them.
func (w Watch) During(body func(Watch)) {
	b := w.highest.Builder()
	own := Watch{b.I64(0).As(simd.U32).Var(), b.I64(-1).As(simd.U32).Var()}
	body(own)
	w.highest.Set(w.highest.Max(own.highest))
	w.lowest.Set(w.lowest.Min(own.lowest))
}

// Large takes note of the largest magnitude. The number of registers is a power of two.
func (w Watch) Large(xs ...simd.Vec) { watch(w.highest, xs, exponentUnit, simd.Vec.Max) }

// Both takes note of the smallest too.
func (w Watch) Both(xs ...simd.Vec) {
	w.Large(xs...)
	watch(w.lowest, xs, -1, simd.Vec.Min)
}

func watch(extreme simd.Vec, xs Doubles, plus int64, pick func(x, y simd.Vec) simd.Vec) {
	extreme.Set(pick(extreme, simd.Wide(xs.Apply(func(x simd.Vec) simd.Vec { return unsigned(x, plus) })).ReduceVecs(pick)))
}

// End writes what has been seen.
func (w Watch) End() {
	b := w.highest.Builder()
	power := func(bits simd.Vec) simd.Vec { return b.F64(math.Inf(1)).And(bits.As(simd.I64).Shr(1)) }
	b.Field("Seen.Most").StoreFirst(power(w.highest.As(simd.I64).Sub(b.I64(exponentUnit))).ReduceLanes(b.Lanes(simd.F64), simd.Vec.Max))
	b.Field("Seen.Least").StoreFirst(power(w.lowest).ReduceLanes(b.Lanes(simd.F64), simd.Vec.Min))
}
