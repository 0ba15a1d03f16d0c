package workload

import (
	"math"
	"math/rand/v2"

	"github.com/wavg/wavg/generic"
)

// The coefficients of every case.
const (
	Decay       = 0.999  // of the training state
	SlowDecay   = 0.9999 // of a Shadow that compensates
	SeriesDecay = 0.9
	HalfLife    = 5e9  // of TimedEMA, in nanoseconds
	Step        = 1000 // of Debias, MeanUpdate and AdamStep
	Hidden      = 128  // the width of Attention's hidden layer
	Eps         = 1e-6 // of GeM

	tableRows          = 4096
	alpha, beta, gamma = 0.3, 0.1, 0.2
	period             = 12
)

// Data is the input and output of a case. The values depend on the case alone, not on F.
type Data[F Float] struct {
	Case
	Batch   generic.Batch[F]
	X       []F     // Count×Len positions, of Stride values if that is set
	Keep    []int64 // Batch.Mask, position by position; nil for none
	Weights []F     // Count×Len and positive: weights or scores
	Times   []int64 // Count×Len: Unix nanoseconds, about a second apart
	Out     []F     // the result, or the state that is updated in place
	State   [][]F   // further state of Out's size, zero at the start

	Variances  []F // of InverseVarianceMean, one for each value
	Table      []F // of GatherMean, or of a case with TableRows
	IDs        []int32
	W, Bias, V []F // of Attention
	Queries    []F // of QueryPool: Heads×Dim
	Dy         []F // of a backward function: the gradient by the forward result

	Stored  Storage[F] // Table if there is one, or else X, in the case's Type
	Offsets []int32    // where the items of a packed batch or of bags start

	start      []F // Out before the first call
	maskMemory byteRange
}

// Input is the data of a float32 case.
type Input = Data[float32]

// newData draws the data, with a Batch of plain values.
func newData[F Float](c Case) *Data[F] {
	random := rand.New(rand.NewPCG(1, 2))
	blank := func(n int) []F { return make([]F, c.Offset+n)[c.Offset:] }
	uniform := func(n int, low, high float64) []F {
		values := blank(n)
		for i := range values {
			values[i] = F(c.round(low + (high-low)*random.Float64()))
		}
		return values
	}

	k, positions := c.Kernel, c.Count*c.Len
	d := &Data[F]{Case: c, Out: blank(c.outputs())}
	values := positions * c.width()
	if c.TableRows > 0 {
		values = c.TableRows * c.width()
	}
	if k.is(powered) {
		d.X = uniform(values, 0.05, 4)
	} else {
		d.X = uniform(values, -1, 2)
	}
	reshape(d.X, c)
	if k.is(weighted) {
		d.Weights = uniform(positions, 0.1, 4)
	}
	if k.Traffic.Updated > 0 {
		d.start = uniform(len(d.Out), -0.002, 0.002) // small, so that one step shows in the result
		for range k.Traffic.Updated - 1 {
			d.State = append(d.State, blank(len(d.Out)))
		}
	}
	spread := 1 / math.Sqrt(float64(c.Dim)) // of weights whose product with a position is near 1
	switch {
	case k.is(timed):
		for now := int64(1.7e18); len(d.Times) < positions; now += random.Int64N(2e9) {
			d.Times = append(d.Times, now)
		}
	case k.is(searching):
		if c.TableRows == 0 {
			addTrendAndSeason(d.X, Shape{c.Count, c.Len, c.width()})
		}
		for i, x := range d.X { // a multiplicative season refuses negative values
			d.X[i] = max(x, -x)
		}
	case k.is(withVariances):
		d.Variances = uniform(c.Elements(), 0.1, 4)
	case k.is(withTable):
		d.Table = uniform(tableRows*c.Dim, -1, 2)
		for range positions {
			d.IDs = append(d.IDs, random.Int32N(tableRows))
		}
	case k.is(withQueries):
		d.Queries = uniform(c.Heads*c.Dim, -spread, spread)
	case k.is(withLayer):
		d.W, d.Bias, d.V = uniform(Hidden*c.Dim, -spread, spread), uniform(Hidden, -0.1, 0.1), uniform(Hidden, -0.2, 0.2)
	}
	if k.is(withDy) && !k.is(takesSlices) {
		d.Dy = uniform(c.Count*c.Dim, -1, 1)
	} else if k.is(withDy) {
		d.Dy = uniform(c.Elements(), -1, 1)
	}
	if c.Zeros > 0 {
		for i := range d.X {
			if random.Float64() < c.Zeros {
				d.X[i] = 0
			}
		}
	}
	d.Stored = store(c, d.X)
	if c.TableRows > 0 {
		d.Table, d.X = d.X, blank(positions*c.width())
		for _, row := range Split(d.X, c.width()) {
			id := random.IntN(c.TableRows)
			d.IDs = append(d.IDs, int32(id))
			copy(row, d.Table[id*c.width():])
		}
	}
	d.Keep = newKeep(c, random)
	d.Batch = d.narrowed(generic.Sequences(d.X, c.Count, c.Len, c.width()))
	d.Batch.Mask, d.maskMemory = d.newMask()
	d.Reset()
	return d
}

// Reset puts the state that kernels update in place back to its start.
func (d *Data[F]) Reset() {
	copy(d.Out, d.start)
	for _, s := range d.State {
		clear(s)
	}
}

// Split cuts x into pieces of n values.
func Split[F Float](x []F, n int) [][]F {
	pieces := make([][]F, len(x)/n)
	for i := range pieces {
		pieces[i] = x[i*n:][:n]
	}
	return pieces
}
