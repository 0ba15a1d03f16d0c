package loops

import (
	"unsafe"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The weighted sum of each stored type.
var (
	SumFloat32    = defineSum("SumFloat32", weightedSum{stored: storedFloat32})
	SumFloat16    = defineSum("SumFloat16", weightedSum{stored: storedFloat16})
	SumBFloat16   = defineSum("SumBFloat16", weightedSum{stored: storedBFloat16})
	SumInt8       = defineSum("SumInt8", weightedSum{stored: storedInt8})
	SumInt8Groups = defineSum("SumInt8Groups", weightedSum{stored: storedInt8, grouped: true})
)

func defineSum(name string, form weightedSum) Loop {
	return define[loop.WeightedSum](name, "adds up the weighted rows of each run, and divides.", func(b *simd.Builder) {
		s := form
		s.Builder = b
		s.runs(newSumRows(b, s.stored))
	})
}

// A weightedSum writes one form of the loop. It reads each run in one of two orders: in strips, or in pieces.
type weightedSum struct {
	*simd.Builder
	stored  storedType
	grouped bool // the scale changes along a row
}

// A sumRun is the run in hand.
type sumRun struct {
	record              simd.Ptr // its loop.SumRun
	rows                sumRows
	length              simd.Int
	weights, results    simd.Ptr
	divisor, reciprocal simd.Vec
	seen                simd.Vec // a variable: the total of all results so far, which is finite only if they all are
}

func ofRun(run simd.Ptr, field string) simd.Ptr { return simd.FieldOf[loop.SumRun](run, field) }

// eachRun calls body with each of a loop's Runs.
func eachRun(b *simd.Builder, body func(run simd.Ptr)) {
	run, end := b.Cursor("Runs"), endOfRuns(b)
	b.DoWhile(func() {
		body(run)
		run.Set(simd.Next[loop.SumRun](run))
	}, run.Address().Less(end))
}

func endOfRuns(b *simd.Builder) simd.Int {
	return b.Pointer("Runs").Address().Add(b.Len("Runs").Times(int(unsafe.Sizeof(loop.SumRun{}))))
}

// runs finishes one run after another.
func (s weightedSum) runs(rows sumRows) {
	r := sumRun{rows: rows, weights: s.Cursor("Weights"), results: s.Cursor("Dst"), seen: s.F32(0).Var()}
	eachRun(s.Builder, func(run simd.Ptr) {
		r.record = run
		rows.startRun(run)
		r.divisor, r.reciprocal = ofRun(run, "Divisor").Splat(), ofRun(run, "Reciprocal").Splat()
		repeats := s.Arg("Repeats").Var()
		s.DoWhile(func() {
			r.length = ofRun(run, "Len").LoadInt()
			if s.grouped {
				s.inPieces(r)
			} else {
				s.IfElse(r.length.Less(s.Arg("PiecesFrom")), func() {
					rows.eitherListing(func(known sumRows) { s.inStrips(r, known) })
				}, func() { s.inPieces(r) })
			}
			s.Rarely(s.IsNil("Partial").Not(), func() { s.carry(r.results) })
			r.results.Advance(s.Arg("DstStride"))
			repeats.Step(-1)
		}, repeats.AtLeast(0))
	})
	s.Rarely(r.seen.Sub(r.seen).IsNaN().Any(), func() { s.SetFlag("Rare") })
}

// carry adds the results of a run to Partial.
func (s weightedSum) carry(results simd.Ptr) {
	lanes, from, to, left := s.Lanes(simd.F64), results.Var(), s.Cursor("Partial"), s.Arg("Channels").Var()
	s.DoWhile(func() {
		for i := 0; i < 2*lanes; i += lanes {
			to.At(i).Store(from.At(i).LoadWidened().Add(to.At(i).Load()))
		}
		from.Step(2 * lanes)
		to.Step(2 * lanes)
		left.Step(-2 * lanes)
	}, left.AtLeast(1))
}

// load reads a slot of a row as float32. Only float32 can be read in part: of the other types it reads a whole vector.
func (s weightedSum) load(row simd.Ptr, at skeleton.Slot) simd.Vec {
	if s.stored.kind == simd.F32 {
		return at.Load(row)
	}
	return s.stored.convert(row.At(at.Offset).Load())
}

// unlessWeightless skips a weight of +0, but not one of −0.
func unlessWeightless(b *simd.Builder, weight simd.Ptr, body func(weight simd.Vec)) {
	b.If(weight.LoadInt().IsZero().Not(), func() { body(weight.Splat()) })
}

// divide turns sums into results. It multiplies by the reciprocal and then adds what that left over, which rounds as a division does.
func (r sumRun) divide(sums []simd.Vec) {
	for _, sum := range sums {
		rough := sum.Mul(r.reciprocal)
		sum.Set(rough.NegMulAdd(r.divisor, sum).MulAdd(r.reciprocal, rough))
	}
	r.seen.Set(r.seen.Add(skeleton.AddAll(sums)))
}
