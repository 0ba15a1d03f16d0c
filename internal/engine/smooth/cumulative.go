package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// growingMean writes the mean, with flat or rising weights, of all the steps so far of a strip of float32.
func (p *panel[F]) growingMean(rising bool) {
	var args loop.GrowingMean
	args.Rising = rising
	p.eachTile(&args.Tile, p.tileSteps(), func(_, step int) {
		args.Before = float64(step)
		wavg.On(p.pathFor(loop.ScanDim)).GrowingMean(&args)
	})
}
