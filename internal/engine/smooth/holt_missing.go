package smooth

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// Where rows of one channel share a vector, a value itself says that it is missing. So no flags have to follow it into its lane.

var missingValue = math.Float32frombits(loop.Missing)

// markMissing copies some steps of each row to marked, with missingValue for those that are not kept, and reports whether there are any.
// marked has room for them rounded up to loop.MarkGroup.
func (p *panel) markMissing(marked []float32, first, steps int) (some bool) {
	rows, n := p.rows, steps
	if steps == p.steps { // whole rows follow each other
		rows, n = 1, p.rows*steps
	}
	var words [tileSize/64 + 2]uint64
	for row := range rows {
		at := row*p.steps + first
		kept := p.keptBits(words[:], at, n)
		args := loop.Marking{Dst: &marked[row*n], X: &p.x[at], Kept: &kept[0], Groups: (n-1)/loop.MarkGroup + 1}
		if n%loop.MarkGroup != 0 { // the last group would read past the values
			copy(marked[row*n:], p.x[at:][:n])
			args.X = args.Dst
		}
		wavg.On(p.path).MarkMissing(&args)
		some = some || kept.next(missingStep, 0) < n
	}
	return some
}
