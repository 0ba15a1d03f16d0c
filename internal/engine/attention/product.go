package attention

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// The depth of a product is the number of terms in each of its sums. mostDepth is the most that one call of a loop takes.
const mostDepth = 1 << 11

// rows is the left side of a product: the rows of values that start at some offsets.
type rows struct {
	values  []float32
	offsets []int // a multiple of tile: the last row is repeated to make up the number
	count   int
}

// rowsAt pads offsets, whose capacity must reach the next multiple of tile.
func rowsAt(values []float32, offsets []int) rows {
	r := rows{values, offsets[:arith.RoundUp(len(offsets), tile)], len(offsets)}
	for i := r.count; i < len(r.offsets); i++ {
		r.offsets[i] = offsets[r.count-1]
	}
	return r
}

// rowsApart takes count rows that are stride apart. room holds their offsets.
func rowsApart(values []float32, count, stride int, room []int) rows {
	for i := range count {
		room[i] = i * stride
	}
	return rowsAt(values, room[:count])
}

// packed is the right side of a product: strips of columns that are stride apart, each row-major.
type packed struct {
	values []float32
	stride int
}

// packedStride is the stride of strips of a depth. An odd number of cache lines spreads them over the sets of the cache.
func packedStride(depth int) int { return (depth | 1) * strip }

func newPacked(depth, columns int) packed {
	return packed{make([]float32, arith.RoundUp(columns, strip)/strip*packedStride(depth)), packedStride(depth)}
}

// from is p without the strips before first, and without the rows before row.
func (p packed) from(first, row int) packed {
	return packed{p.values[first*p.stride+row*strip:], p.stride}
}

// matrix is row-major, with room for whole tiles and strips. A stride of 0 repeats its first row.
type matrix struct {
	values []float32
	stride int
}

func (m matrix) at(row, column int) *float32 { return &m.values[row*m.stride+column] }

// stripsInCache is how many strips of a depth are best taken through all the rows before the next are read.
func stripsInCache(depth int) int {
	const cached, pass = 1 << 15, loop.ProductPass // values that stay in the second cache of any CPU
	return arith.TimesIn(cached/strip/pass, depth) * pass
}

// multiply sets c = start + a·b, for rows of a that have depth values and so many strips of b.
func multiply(path isa.Path, c, start matrix, a rows, b packed, depth, strips int) {
	const perCall = 1 << 15 // rows of a strip that one call of the loop reads, over all its tiles
	tiles, block := len(a.offsets)/tile, min(stripsInCache(depth), strips, perCall/strip)
	for first := 0; first < strips; first += block {
		for k, sum := 0, start; k == 0 || k < depth; k, sum = k+mostDepth, c {
			args := loop.Product{
				A: unsafe.SliceData(a.values[k:]), Depth: min(mostDepth, depth-k),
				B: unsafe.SliceData(b.from(first, k).values), Strips: min(block, strips-first), Stride: b.stride,
				CStride: c.stride, StartStride: sum.stride,
			}
			for t, step := 0, arith.TimesIn(perCall, block*(args.Depth+8)); t < tiles; t += step {
				args.Offsets, args.Tiles = &a.offsets[t*tile], min(step, tiles-t)
				args.C, args.Start = c.at(t*tile, first*strip), sum.at(t*tile, first*strip)
				wavg.On(path).Product(&args)
			}
		}
	}
}

// multiplyPrecisely is multiply in float64, from a start that is one row. A result beyond float32 becomes its largest.
func multiplyPrecisely(path isa.Path, c matrix, start []float32, a rows, b packed, depth, strips int) {
	var args loop.PreciseProduct
	for s := range strips {
		for row := 0; row < len(a.offsets); row += tile {
			for column, x := range start[s*strip:][:strip] {
				args.Sums[0][column] = float64(x)
			}
			for r := 1; r < tile; r++ {
				args.Sums[r] = args.Sums[0]
			}
			for k := 0; k < depth; k += mostDepth {
				args.A, args.B, args.Offsets, args.Depth = &a.values[k], &b.from(s, k).values[0], &a.offsets[row], min(mostDepth, depth-k)
				wavg.On(path).PreciseProduct(&args)
			}
			for r := range tile {
				out := c.values[(row+r)*c.stride+s*strip:][:strip]
				for column, x := range &args.Sums[r] {
					if math.Abs(x) > math.MaxFloat32 {
						x = math.Copysign(math.MaxFloat32, x)
					}
					out[column] = float32(x)
				}
			}
		}
	}
}
