package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// The weighted sum of each stored type: of rows that follow one another, and of rows that are listed.
var (
	SumFloat32  = defineSum("SumFloat32", storedFloat32, weightedSum.strided)
	SumFloat16  = defineSum("SumFloat16", storedFloat16, weightedSum.strided)
	SumBFloat16 = defineSum("SumBFloat16", storedBFloat16, weightedSum.strided)
	SumInt8     = defineSum("SumInt8", storedInt8, weightedSum.strided)

	SumListedFloat32  = defineSum("SumListedFloat32", storedFloat32, weightedSum.listed)
	SumListedFloat16  = defineSum("SumListedFloat16", storedFloat16, weightedSum.listed)
	SumListedBFloat16 = defineSum("SumListedBFloat16", storedBFloat16, weightedSum.listed)
	SumListedInt8     = defineSum("SumListedInt8", storedInt8, weightedSum.listed)
)

func defineSum(name string, stored storedType, form func(weightedSum)) Loop {
	return define[loop.WeightedSum](name, "adds up the weighted rows of each run, and divides.", func(b *simd.Builder) {
		form(weightedSum{Builder: b, stored: stored, stride: b.Arg("Stride"), withoutPrefetch: b.Arg("Ahead").Min(b.Int(1)).Plus(-1)})
	})
}

// A weightedSum takes a run in blocks of rows, and a block in strips of channels whose sums stay in registers.
// So it reads memory nearly in order. Dst holds the total of the blocks so far.
type weightedSum struct {
	*simd.Builder
	stored          storedType
	stride          simd.Int
	withoutPrefetch simd.Int // all ones, or 0 if the call prefetches
}

// A sumBlock is the next few rows of a run.
type sumBlock struct {
	run              simd.Ptr
	done, rows, left simd.Int // how many rows of the run come before it, in it and after it
	runsLeft         simd.Int // with this one
}

// A rowVisitor calls visit with the start of a strip in each row of a block.
type rowVisitor func(at sumStrip, visit func(row simd.Ptr))

func ofRun(run simd.Ptr, field string) simd.Ptr { return simd.FieldOf[loop.SumRun](run, field) }

// strided prefetches in the order of addresses, as many bytes at each step as it reads.
func (s weightedSum) strided() {
	s.runs(func(block sumBlock) rowVisitor {
		begin := ofRun(block.run, "First").LoadInt().Add(block.done).Mul(s.stride)
		end, ahead := block.rows.Mul(s.stride).Add(begin), s.Pointer("Data").Add(begin).Add(s.Arg("Ahead")).Var()
		s.If(block.done.AtLeast(1), func() { // padding may lie between the last block of a long run and the next run
			s.If(block.left.IsZero(), func() {
				s.If(block.runsLeft.AtLeast(2), func() {
					ahead.Set(s.Pointer("Data").Add(ofRun(simd.Next[loop.SumRun](block.run), "First").LoadInt().Mul(s.stride)))
				})
			})
		})
		return func(at sumStrip, visit func(simd.Ptr)) {
			row := at.column.Address().Add(begin).Var()
			s.walk(row, at.column.Address().Add(end), func() {
				for offset := 0; offset < at.bytes; offset += lineBytes {
					ahead.At(offset).PrefetchFar()
				}
				ahead.Step(at.bytes)
			}, func() {
				visit(row.Ptr(s.stored.kind))
				row.Set(row.Add(s.stride))
			})
		}
	})
}

func (s weightedSum) listed() {
	s.runs(func(block sumBlock) rowVisitor {
		begin := s.Pointer("Rows").Add(ofRun(block.run, "Slot").LoadInt().Add(block.done))
		end := begin.Add(block.rows).Address()
		return func(at sumStrip, visit func(simd.Ptr)) {
			entry := begin.Var()
			s.walk(entry.Address(), end, func() { s.prefetchListed(at, entry) }, func() {
				visit(s.listedRow(at, entry))
				entry.Step(1)
			})
		}
	})
}

// runs finishes one run after another. begin says how to visit the rows of each block.
func (s weightedSum) runs(begin func(sumBlock) rowVisitor) {
	run, runsLeft, results := s.Cursor("Runs"), s.Len("Runs").Var(), s.Cursor("Dst")
	s.DoWhile(func() {
		divisor, reciprocal, seen := ofRun(run, "Divisor").Splat(), ofRun(run, "Reciprocal").Splat(), s.F32(0).Var()
		done, left := s.Int(0).Var(), ofRun(run, "Len").LoadInt().Var()
		s.DoWhile(func() {
			rows, weights := left.Min(s.Int(loop.SumBlock)), s.Pointer("Weights").Add(ofRun(run, "Slot").LoadInt().Add(done))
			left.Set(left.Sub(rows))
			eachRow := begin(sumBlock{run, done, rows, left, runsLeft})
			s.strips(max(8, 64/s.Lanes(simd.F32)), results, func(at sumStrip) {
				sums := s.addRows(at, weights.Var, eachRow)
				s.If(done.AtLeast(1), func() {
					for i, slot := range at.slots {
						sums[i].Set(sums[i].Add(slot.Load(at.dst)))
					}
				})
				s.If(left.IsZero(), func() { seen.Set(seen.Or(divideSums(sums, divisor, reciprocal))) })
				at.store(sums)
			})
			done.Step(loop.SumBlock)
		}, left.AtLeast(1))
		s.Rarely(seen.IsNaN().Any(), func() {
			ofRun(run, "Rare").StoreInt(s.Int(1))
			s.Field("Rare").StoreInt(s.Int(1))
		})
		s.IfGiven("Partial", func() { s.carry(results) })
		results.Advance(s.Arg("DstStride"))
		run.Set(simd.Next[loop.SumRun](run))
		runsLeft.Step(-1)
	}, runsLeft.AtLeast(1))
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
