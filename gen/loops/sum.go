package loops

import (
	"unsafe"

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

// A rowWalk goes through the rows of one run after another, a block at a time.
type rowWalk struct {
	startRun func(run simd.Ptr)
	block    func(block sumBlock, add func(rowVisitor)) // calls add, and then moves past the block
}

// A sumBlock is the next few rows of a run.
type sumBlock struct {
	run, end   simd.Ptr // of the runs
	rows, left simd.Int // how many rows of the run are in it, and after it
	resumes    simd.Int // 0 in the first block, and then 1
}

// A rowVisitor calls visit with the start of a strip in each row of a block.
type rowVisitor struct {
	origin simd.Ptr // from which the strips count their columns
	each   func(at sumStrip, visit func(row simd.Ptr))
}

func ofRun(run simd.Ptr, field string) simd.Ptr { return simd.FieldOf[loop.SumRun](run, field) }

// eachRun calls body with each of a loop's Runs, and with their end.
func eachRun(b *simd.Builder, body func(run, end simd.Ptr)) {
	run := b.Cursor("Runs")
	end := run.As(simd.U8).Add(b.Len("Runs").Times(int(unsafe.Sizeof(loop.SumRun{}))))
	b.DoWhile(func() {
		body(run, end)
		run.Set(simd.Next[loop.SumRun](run))
	}, run.Address().Less(end.Address()))
}

// strided prefetches in the order of addresses, as many bytes at each step as it reads.
func (s weightedSum) strided() {
	start, ahead := s.Cursor("Data"), s.Cursor("Data")
	firstRow := func(run simd.Ptr) simd.Ptr { return s.Pointer("Data").Add(ofRun(run, "First").LoadInt().Mul(s.stride)) }
	s.runs(rowWalk{
		startRun: func(run simd.Ptr) { start.Set(firstRow(run)) },
		block: func(block sumBlock, add func(rowVisitor)) {
			s.Rarely(s.withoutPrefetch.IsZero(), func() {
				ahead.Set(start.Add(s.Arg("Ahead")))
				next := simd.Next[loop.SumRun](block.run)
				endsLongRun := block.left.Less(block.resumes)
				s.If(endsLongRun, func() { // padding may lie between it and the next
					s.If(next.Address().Less(block.end.Address()), func() { ahead.Set(firstRow(next)) })
				})
			})
			bytes := block.rows.Mul(s.stride)
			add(rowVisitor{start, func(at sumStrip, visit func(simd.Ptr)) {
				row := at.column.Address().Var()
				s.walk(row, row.Add(bytes), func() {
					for offset := 0; offset < at.bytes; offset += lineBytes {
						ahead.At(offset).PrefetchFar()
					}
					ahead.Step(at.bytes)
				}, func() {
					visit(row.Ptr(s.stored.kind))
					row.Set(row.Add(s.stride))
				})
			}})
			start.Advance(bytes)
		},
	})
}

func (s weightedSum) listed() {
	start, step := s.Cursor("Rows").As(simd.I64), s.Arg("RowStep")
	s.runs(rowWalk{
		startRun: func(simd.Ptr) {},
		block: func(block sumBlock, add func(rowVisitor)) {
			end := start.As(simd.U8).Add(block.rows.Mul(step))
			add(rowVisitor{s.Pointer("Data"), func(at sumStrip, visit func(simd.Ptr)) {
				entry := start.Var()
				s.walk(entry.Address(), end.Address(), func() { s.prefetchListed(at, entry) }, func() {
					number := entry.As(simd.U32).LoadInt().Var()
					s.If(step.AtLeast(8), func() { number.Set(entry.LoadInt()) })
					visit(s.listedRow(at, number))
					entry.As(simd.U8).Advance(step)
				})
			}})
			start.Set(end)
		},
	})
}

// runs finishes one run after another.
func (s weightedSum) runs(walk rowWalk) {
	results, weights, seen := s.Cursor("Dst"), s.Cursor("Weights"), s.F32(0).Var()
	eachRun(s.Builder, func(run, end simd.Ptr) {
		walk.startRun(run)
		divisor, reciprocal, repeats := ofRun(run, "Divisor").Splat(), ofRun(run, "Reciprocal").Splat(), s.Arg("Repeats").Var()
		s.DoWhile(func() {
			resumes, left := s.Int(0).Var(), ofRun(run, "Len").LoadInt().Var()
			s.DoWhile(func() {
				rows := s.Int(loop.SumBlock).Min(left)
				left.Set(left.Sub(rows))
				walk.block(sumBlock{run, end, rows, left, resumes}, func(visitor rowVisitor) {
					s.strips(max(8, 64/s.Lanes(simd.F32)), visitor.origin, results, func(at sumStrip) {
						sums := s.addRows(at, weights.Var, visitor.each)
						s.If(resumes.AtLeast(1), func() {
							for i, slot := range at.slots {
								sums[i].Set(sums[i].Add(slot.Load(at.dst)))
							}
						})
						s.If(left.IsZero(), func() { seen.Set(seen.Add(divideSums(sums, divisor, reciprocal))) })
						at.store(sums)
					})
				})
				weights.Advance(rows)
				resumes.Set(s.Int(1))
			}, left.AtLeast(1))
			s.Rarely(s.IsNil("Partial").Not(), func() { s.carry(results) })
			results.Advance(s.Arg("DstStride"))
			repeats.Step(-1)
		}, repeats.AtLeast(0))
	})
	s.Rarely(seen.Sub(seen).IsNaN().Any(), func() { s.Field("Rare").StoreInt(s.Int(1)) })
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
