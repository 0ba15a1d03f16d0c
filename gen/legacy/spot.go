package legacy

import "github.com/wavg/wavg/gen/simd"

// A spot is one Vec of values, at consecutive positions of a row or consecutive channels of a position.
type spot struct {
	x, second simd.Vec
	weight    simd.Vec                    // absent without weights
	position  simd.Vec                    // in the item, counted from firstPosition
	param     func(plane string) simd.Vec // of each lane's output
	Store     func(simd.Vec)              // to Out; a skipped position gets 0
	constants
}

// constants are the fields of the arguments that terms may read. Each is loaded once, before the sweep.
type constants struct {
	coefficient func(field string) simd.Vec
	table       func(field string) func(index simd.Vec) simd.Vec
}

func hoistConstants(b *simd.Builder) constants {
	return constants{
		simd.Hoist(b, func(field string) simd.Vec { return b.Field(field).Splat() }),
		simd.Hoist(b, func(field string) func(simd.Vec) simd.Vec { return b.Field(field).Lookup() }),
	}
}

// floored is max(x, Floor).
func (at spot) floored() simd.Vec { return at.x.Max(at.coefficient("Floor")) }

func (at spot) unfloored() simd.Vec { return at.x }

// weighted is the term weight·x·factor. The factor may be absent.
func (at spot) weighted(x, factor simd.Vec) term {
	switch {
	case !present(at.weight):
		return term{x, factor}
	case !present(factor):
		return term{x, at.weight}
	}
	return term{x.Mul(at.weight), factor}
}

// weighted64 is the two terms weight·lo and weight·hi.
func (at spot) weighted64(lo, hi simd.Vec) []term {
	if !present(at.weight) {
		return []term{{x: lo}, {x: hi}}
	}
	weightLo, weightHi := at.weight.Widen()
	return []term{{lo, weightLo}, {hi, weightHi}}
}

// streams are moving pointers into X, Second and Out. Those that a sweep does not use cost nothing.
type streams struct{ x, second, out simd.Ptr }

func streamsAt(b *simd.Builder, offset simd.Int) streams {
	at := func(name string) simd.Ptr { return b.Pointer(name).Add(offset).Var() }
	return streams{at("X"), at("Second"), at("Out")}
}

func (s streams) advance(n simd.Int) {
	s.x.Advance(n)
	s.second.Advance(n)
	s.out.Advance(n)
}

func (s streams) step(n int) {
	s.x.Step(n)
	s.second.Step(n)
	s.out.Step(n)
}

// spot reads the part of the Vec that lies offset values on. skip is nil if no weight can skip a lane.
func (s streams) spot(offset int, part simd.Part, skip gate) spot {
	return spot{
		x: part.Load(s.x.At(offset)), second: part.Load(s.second.At(offset)),
		Store: func(v simd.Vec) {
			if skip != nil {
				v = skip(v, v.Const(0))
			}
			part.Store(s.out.At(offset), v)
		},
	}
}

// skipping is the gate that drops the lanes whose weight has no significant bit.
func skipping(weight, significant simd.Vec) gate {
	skipped := significant.And(weight).Eq(significant.Const(0))
	return func(counted, otherwise simd.Vec) simd.Vec { return skipped.Select(otherwise, counted) }
}
