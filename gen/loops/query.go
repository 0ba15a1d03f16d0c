package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The loops of QueryPool. Unlike Product they read both matrices as they lie, since few heads would not repay packing either.
var (
	QueryScores = define[loop.QueryProduct]("QueryScores", "adds each query·x to Scores, and makes NaN of those that are not finite.", queryScores)
	QuerySums   = define[loop.QueryProduct]("QuerySums", "sets each of Vectors to the sum of the positions by that head's weights.", querySums)
	QueryMerge  = define[loop.QueryMerge]("QueryMerge", "adds a block's sums to those of the blocks before it.", queryMerge)
)

// eachHeadTile covers the heads, with tiles of each size in turn. body gets the scores and the vector of each head of a tile.
func eachHeadTile(b *simd.Builder, sizes []int, body func(scores, vectors []simd.Ptr)) {
	scores, vectors, left := b.Cursor("Scores"), b.Cursor("Vectors"), b.Arg("Heads").Var()
	for _, size := range sizes {
		b.While(left.AtLeast(size), func() {
			tileScores, tileVectors := []simd.Ptr{scores}, []simd.Ptr{vectors}
			for h := 1; h < size; h++ {
				tileScores, tileVectors = append(tileScores, scores.At(h*loop.QueryBlock)), append(tileVectors, tileVectors[h-1].Add(b.Arg("HeadStride")))
			}
			body(tileScores, tileVectors)
			scores.Step(size * loop.QueryBlock)
			vectors.Advance(b.Arg("HeadStride").Times(size))
			left.Step(-size)
		})
	}
}

// queryScores takes four positions through a tile of heads at a time. The last position fills up the last four.
func queryScores(b *simd.Builder) {
	reduce := b.Reducer()
	sizes := []int{4, 2, 1}
	if b.Registers == 16 {
		sizes[0] = 3
	}
	eachHeadTile(b, sizes, func(scores, queries []simd.Ptr) {
		position := b.Int(0).Var()
		b.DoWhile(func() {
			rows := make([]simd.Ptr, simd.Abreast)
			for r := range rows {
				rows[r] = b.Pointer("X").Add(position.Plus(r).Min(b.Arg("Len").Plus(-1)).Mul(b.Arg("Stride")))
			}
			four := b.Part(simd.F32, b.Int(simd.Abreast).Var(), 0)
			for h, products := range dotTile(b, rows, queries) {
				at := scores[h].Add(position)
				score := reduce(products, simd.Vec.Add).Add(four.Load(at))
				four.Store(at, score.Sub(score).Add(score))
			}
			position.Step(simd.Abreast)
		}, position.Less(b.Arg("Len")))
	})
}

// dotTile gives the 16 partial sums of each query by each row. Where they would not fit the registers, it takes their lanes in several passes.
func dotTile(b *simd.Builder, rows, queries []simd.Ptr) [][]simd.Wide {
	vecs := b.Vecs(simd.F32)
	together := min(vecs, max(1, b.Registers/2/(len(rows)*len(queries))))
	sums := make([][]simd.Wide, len(queries))
	for h := range sums {
		sums[h] = make([]simd.Wide, len(rows))
	}
	for first := 0; first < vecs; first += together {
		for h := range sums {
			for r := range rows {
				for range together {
					sums[h][r] = append(sums[h][r], b.F32(0).Var())
				}
			}
		}
		walk := skeleton.NewRowWalk(b, b.Arg("Channels"), simd.WideLanes, false)
		walk.Along(2, append(rows[:len(rows):len(rows)], queries...), func(p []simd.Ptr, at skeleton.Step, _ int) {
			for vec := first; vec < first+together; vec++ {
				q := make([]simd.Vec, len(queries))
				for h := range q {
					q[h] = at.F32[vec].Load(p[len(rows)+h])
				}
				for r := range rows {
					x := at.F32[vec].Load(p[r])
					for h := range q {
						sums[h][r][vec].Set(x.MulAdd(q[h], sums[h][r][vec]))
					}
				}
			}
		})
		// A copy can be spilled until the last pass has ended, while the variable keeps its register in the loop above.
		for _, ofRows := range sums {
			for _, sum := range ofRows {
				for vec := first; vec < first+together && together < vecs; vec++ {
					sum[vec] = sum[vec].Or(sum[vec])
				}
			}
		}
	}
	return sums
}

// querySums keeps a tile of heads by a strip of channels in registers, while it goes down the positions.
func querySums(b *simd.Builder) {
	lanes := b.Lanes(simd.F32)
	eachHeadTile(b, []int{4, 2, 1}, func(weights, sums []simd.Ptr) {
		channel := b.Int(0).Var()
		strip := func(width int, part simd.Part) {
			tile, cursors := make([][]simd.Vec, len(sums)), make([]simd.Ptr, len(sums))
			x, first := b.Pointer("X").Add(channel).Var(), weights[0].Var()
			for h := range tile {
				cursors[h] = first.At(h * loop.QueryBlock)
				for range width {
					tile[h] = append(tile[h], b.F32(0).Var())
				}
			}
			stride, ahead := b.Arg("Stride"), b.Arg("Ahead")
			b.Repeat(b.Arg("Len"), func() {
				for lane := 0; lane < width*lanes; lane += loop.LineFloats {
					x.At(lane).Indexed(ahead).PrefetchFar()
				}
				addBySplats(tile, cursors, func(register, _ int) simd.Vec { return part.Load(x.At(register * lanes)) }, 1)
				x.Advance(stride)
				first.Step(1)
			})
			for h := range tile {
				out := sums[h].Add(channel)
				for register, sum := range tile[h] {
					part.Store(out.At(register*lanes), sum)
				}
			}
			channel.Step(width * lanes)
		}
		for _, width := range []int{min(b.Registers/2/len(sums), 8), 1} {
			b.While(channel.Less(b.Arg("Channels").Plus(1-width*lanes).Var()), func() { strip(width, simd.Part{}) })
		}
		b.If(channel.Less(b.Arg("Channels")), func() { strip(1, b.Part(simd.F32, b.Arg("Channels").Sub(channel), 0)) })
	})
}

func queryMerge(b *simd.Builder) {
	keep, scale := b.Field("Keep").Splat(), b.Field("Scale").Splat()
	walk := skeleton.NewRowWalk(b, b.Arg("Channels"), b.Lanes(simd.F32), false)
	b.EitherWay("First", func(first bool) {
		merged := func(p []simd.Ptr, at skeleton.Step, half int) simd.Vec {
			if first {
				return at.Widened(p[0], half)
			}
			return at.F64[half].Load(p[1]).MulAdd(keep, at.Widened(p[0], half))
		}
		starts := []simd.Ptr{b.Pointer("Block"), b.Pointer("Sums"), b.Pointer("Results")}
		b.IfElse(b.IsNil("Results"), func() {
			walk.Along(1, starts[:2], func(p []simd.Ptr, at skeleton.Step, _ int) {
				for half, slot := range at.F64 {
					slot.Store(p[1], merged(p, at, half))
				}
			})
		}, func() {
			walk.Along(1, starts, func(p []simd.Ptr, at skeleton.Step, _ int) {
				result := simd.Narrow(merged(p, at, 0).Mul(scale), merged(p, at, 1).Mul(scale))
				at.F32[0].Store(p[2], result)
				b.Rarely(vmath.NotFinite(result).Any(), func() { b.SetFlag("Rare") })
			})
		})
	})
}
