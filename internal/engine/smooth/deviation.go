package smooth

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// EMAStdDev is kernels.EMAStdDev. The deviation comes first, since dst may be the data.
func EMAStdDev[F view.Float](path isa.Path, dst, stdDev []F, b *view.Batch[F], decay float64, start int, correction float64) []F {
	var widened view.Batch[F]
	if _, inPlace := valuesInPlace(b); !inPlace { // read them once for both passes
		widened = b.WithChannel(run(nothing[F]{}, &job[F]{path: path, dst: dst, wholePanels: true}, b))
		widened.Dim, b = b.Dim, &widened
	}
	run(deviation[F]{decay, correction, start == check.Debiased}, &job[F]{path: path, dst: stdDev, cost: 4 * laneCost}, b)
	return EMA(path, dst, b, decay, start, nil, nil)
}

// nothing is a smoother that does nothing, so that run only copies the values to dst.
type nothing[F view.Float] struct{}

func (nothing[F]) smoothPanel(panel[F]) {}

// deviation is the exponential moving standard deviation.
type deviation[F view.Float] struct {
	decay, correction float64
	debias            bool
}

// deviationTables hold what the steps of a tile share among all rows and channels. They have room for any row that shares a tile.
type deviationTables struct {
	weights, gains, factors [shortRow]float64
	saved                   [loop.SavedPlanes]float64
}

var deviationPool scratch.Pool[deviationTables]

// leastFade is the least Fade of a loop.Deviation. Its eighth power is still a normal number.
const leastFade = 0x1p-120

// settledAfter is how many effective windows it takes for the start to leave no trace in the tables: e⁻⁴⁰ is below their last digit.
const settledAfter = 40

func (d deviation[F]) smoothPanel(p panel[F]) {
	if d.decay == 0 || p.span == 1 {
		d.ofLoneValues(&p)
		return
	}
	buffer := deviationPool.Get(1)
	defer deviationPool.Put(buffer)
	room := &buffer.Values[0]
	tables := loop.DeviationTables{Weights: &room.weights[0], Gains: &room.gains[0], Factors: &room.factors[0]}
	shares := loop.DeviationShares{DeviationTables: tables, Decay: d.decay, Rate: 1 - d.decay, Correction: d.correction, Debias: d.debias}
	shares.Tile = tableTile(&room.saved)
	args := loop.Deviation{DeviationTables: tables, Decay: d.decay, Slow: loop.IsSlow(d.decay), Fade: max(math.Sqrt(d.decay), leastFade)}
	tabled := -1 // the first step in the tables
	p.eachTile(&args.Tile, min(p.tileSteps(), shortRow), func(_, step int) {
		if settled := float64(tabled)*shares.Rate > settledAfter; step != tabled && (step == 0 || !settled) {
			// Whole registers leave nothing stale in the lanes past the last step.
			shares.Steps, shares.Resume, tabled = (args.Steps+loop.ScanLanes-1)&^(loop.ScanLanes-1), step > 0, step
			wavg.On(p.path).DeviationShares(&shares)
		}
		wavg.On(p.pathFor(1)).DecayingDeviation(&args)
	})
}

// ofLoneValues is the deviation at a decay of 0 or of a single step, where each step has all the weight.
func (d deviation[F]) ofLoneValues(p *panel[F]) {
	var ofFinite F
	if d.correction >= 1 {
		ofFinite = F(math.NaN())
	}
	for at, size := 0, p.size(); at < size; at += p.dim {
		for c, x := range p.x[at:][:p.channels] {
			p.dst[at+c] = x*0 + ofFinite
		}
	}
}
