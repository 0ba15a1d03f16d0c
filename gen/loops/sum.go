package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The weighted sum, for each stored type, of rows that follow one another and of rows that are listed.
var (
	SumFloat32  = defineSum("SumFloat32", storedFloat32, false)
	SumFloat16  = defineSum("SumFloat16", storedFloat16, false)
	SumBFloat16 = defineSum("SumBFloat16", storedBFloat16, false)
	SumInt8     = defineSum("SumInt8", storedInt8, false)

	SumListedFloat32  = defineSum("SumListedFloat32", storedFloat32, true)
	SumListedFloat16  = defineSum("SumListedFloat16", storedFloat16, true)
	SumListedBFloat16 = defineSum("SumListedBFloat16", storedBFloat16, true)
	SumListedInt8     = defineSum("SumListedInt8", storedInt8, true)
)

func defineSum(name string, stored storedType, listed bool) Loop {
	return define[loop.WeightedSum](name, "adds up the weighted rows of each run, and divides.", func(b *simd.Builder) {
		s := weightedSum{Builder: b, stored: stored, listed: listed, stride: b.Arg("Stride")}
		s.withoutPrefetch = b.Arg("Ahead").Min(b.Int(1)).Plus(-1)
		s.runs()
	})
}

// A weightedSum takes a run in blocks of rows, and a block in strips of channels whose sums stay in registers.
// So it reads memory nearly in order. Dst holds the total of the blocks so far.
type weightedSum struct {
	*simd.Builder
	stored storedType
	listed bool
	stride simd.Int

	withoutPrefetch simd.Int // all ones, or 0 if the call prefetches

	// Of the run.
	divisor, reciprocal simd.Vec
	seen                simd.Vec // turns NaN beside a result that is not finite

	// Of the block.
	done, left simd.Int // how many rows of the run come before it, and after it
	begin, end simd.Int // the addresses of its rows, or of their entries in the list
	weights    simd.Ptr
	ahead      simd.Ptr // the next line to prefetch, of rows that follow one another

	// Of the strip.
	column, dst simd.Ptr // its place in row 0, and in the results
}

func (s *weightedSum) runs() {
	runs, runsLeft, results := s.Cursor("Runs"), s.Len("Runs").Var(), s.Cursor("Dst")
	s.DoWhile(func() {
		field := func(name string) simd.Ptr { return simd.FieldOf[loop.SumRun](runs, name) }
		s.divisor, s.reciprocal, s.seen = field("Divisor").Splat(), field("Reciprocal").Splat(), s.F32(0).Var()
		s.done, s.left = s.Int(0).Var(), field("Len").LoadInt().Var()
		s.DoWhile(func() {
			rows, slot := s.left.Min(s.Int(loop.SumBlock)), field("Slot").LoadInt().Add(s.done)
			s.left.Set(s.left.Sub(rows))
			s.weights = s.Pointer("Weights").Add(slot)
			if s.listed {
				entries := s.Pointer("Rows").Add(slot)
				s.begin, s.end = entries.Address(), entries.Add(rows).Address()
			} else {
				s.begin = field("First").LoadInt().Add(s.done).Mul(s.stride)
				s.end = rows.Mul(s.stride).Add(s.begin)
				s.ahead = s.Pointer("Data").Add(s.begin).Add(s.Arg("Ahead")).Var()
				s.If(s.done.AtLeast(1), func() { // padding may lie between the last block of a long run and the next run
					s.If(s.left.IsZero(), func() {
						s.If(runsLeft.AtLeast(2), func() {
							first := simd.FieldOf[loop.SumRun](simd.Next[loop.SumRun](runs), "First").LoadInt()
							s.ahead.Set(s.Pointer("Data").Add(first.Mul(s.stride)))
						})
					})
				})
			}
			s.block(results)
			s.done.Step(loop.SumBlock)
		}, s.left.AtLeast(1))
		s.Rarely(s.seen.IsNaN().Any(), func() {
			field("Rare").StoreInt(s.Int(1))
			s.Field("Rare").StoreInt(s.Int(1))
		})
		s.IfGiven("Partial", func() { s.carry(results) })
		results.Advance(s.Arg("DstStride"))
		runs.Set(simd.Next[loop.SumRun](runs))
		runsLeft.Step(-1)
	}, runsLeft.AtLeast(1))
}

// block covers the channels with the widest strips that fit.
func (s *weightedSum) block(results simd.Ptr) {
	lanes, channels := s.Lanes(simd.F32), s.Arg("Channels").Var()
	s.column, s.dst = s.Pointer("Data").As(s.stored.kind).Var(), results.Var()
	partial := func(n simd.Int) { s.strip([]skeleton.Slot{{Part: s.Part(simd.F32, n, 0)}}) }
	whole := func(vectors int) func() {
		return func() {
			slots := make([]skeleton.Slot, vectors)
			for i := range slots {
				slots[i].Offset = i * lanes
			}
			s.strip(slots)
			s.column.Step(vectors * lanes)
			s.dst.Step(vectors * lanes)
			channels.Step(-vectors * lanes)
		}
	}
	if s.stored.kind != simd.F32 { // these load only whole vectors, so the odd channels come first
		odd := channels.And(s.Int(lanes - 1))
		s.If(odd.AtLeast(1), func() {
			partial(odd)
			s.column.Advance(odd)
			s.dst.Advance(odd)
			channels.Set(channels.Sub(odd))
		})
	}
	widest := max(8, 64/lanes)
	s.While(channels.AtLeast(widest*lanes), whole(widest))
	s.If(channels.AtLeast(1), func() {
		for vectors := widest / 2; vectors > 0; vectors /= 2 {
			s.If(channels.AtLeast(vectors*lanes), whole(vectors))
		}
		if s.stored.kind == simd.F32 {
			s.If(channels.AtLeast(1), func() { partial(channels) })
		}
	})
}

func (s *weightedSum) strip(slots []skeleton.Slot) {
	sums := make([]simd.Vec, len(slots))
	for i := range sums {
		sums[i] = s.F32(0).Var()
	}
	s.IfElse(s.IsNil("Weights"), func() {
		s.eachRow(len(slots), func(row simd.Ptr) {
			for i, at := range slots {
				sums[i].Set(sums[i].Add(s.load(at, row)))
			}
		})
	}, func() {
		next := s.weights.Var()
		s.eachRow(len(slots), func(row simd.Ptr) {
			unlessWeightless(s.Builder, next, func(weight simd.Vec) {
				for i, at := range slots {
					sums[i].Set(s.load(at, row).MulAdd(weight, sums[i]))
				}
			})
			next.Step(1)
		})
	})
	s.If(s.done.AtLeast(1), func() {
		for i, at := range slots {
			sums[i].Set(sums[i].Add(at.Load(s.dst)))
		}
	})
	s.If(s.left.IsZero(), func() { s.divide(sums) })
	for i, at := range slots {
		at.Store(s.dst, sums[i])
	}
}

func unlessWeightless(b *simd.Builder, weight simd.Ptr, body func(weight simd.Vec)) {
	b.If(weight.LoadInt().And(b.Int(math.MaxInt32)).IsZero().Not(), func() { body(weight.Splat()) })
}

func (s *weightedSum) load(at skeleton.Slot, row simd.Ptr) simd.Vec {
	if s.stored.kind == simd.F32 {
		return at.Load(row)
	}
	return s.stored.convert(row.At(at.Offset).Load())
}

// eachRow visits a strip of so many vectors in each row of the block, and prefetches as many bytes of what is to come.
func (s *weightedSum) eachRow(vectors int, visit func(row simd.Ptr)) {
	const line = 64
	bytes := vectors * s.Lanes(simd.F32) * s.stored.size
	if s.listed {
		entry := s.begin.Var()
		rowAt := func(ahead int) simd.Int {
			return entry.Ptr(simd.I64).At(ahead).LoadInt().Mul(s.stride).Add(s.column.Address())
		}
		s.walk(entry, s.end, func() {
			later := rowAt(loop.SumAhead).Ptr(simd.U8)
			for offset := 0; offset < bytes; offset += line {
				later.At(offset).Prefetch()
			}
			later.At(bytes - 1).Prefetch() // a row need not start a line
		}, func() {
			visit(rowAt(0).Ptr(s.stored.kind))
			entry.Step(8)
		})
		return
	}
	row := s.column.Address().Add(s.begin).Var()
	s.walk(row, s.column.Address().Add(s.end), func() {
		for offset := 0; offset < bytes; offset += line {
			s.ahead.At(offset).PrefetchFar()
		}
		s.ahead.Step(bytes)
	}, func() {
		visit(row.Ptr(s.stored.kind))
		row.Set(row.Add(s.stride))
	})
}

// walk takes steps until at reaches end, each after a prefetch if the call asks for that.
// Without prefetching the inner loop takes them all, so either way a step costs a single jump.
func (s *weightedSum) walk(at, end simd.Int, prefetch, step func()) {
	innerEnd := end.And(s.withoutPrefetch)
	s.While(at.Less(end), func() {
		s.If(innerEnd.IsZero(), prefetch)
		s.DoWhile(step, at.Less(innerEnd))
	})
}

// divide multiplies by the reciprocal and then adds what that left over, which rounds as a division does.
// A sum that is not finite, or a quotient that overflows, gives NaN or an infinity.
func (s *weightedSum) divide(sums []simd.Vec) {
	for _, sum := range sums {
		rough := sum.Mul(s.reciprocal)
		sum.Set(rough.NegMulAdd(s.divisor, sum).MulAdd(s.reciprocal, rough))
	}
	all := skeleton.AddAll(sums) // if this overflows, the run is only looked at again
	s.seen.Set(s.seen.Or(all.Sub(all)))
}

func (s *weightedSum) carry(results simd.Ptr) {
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
