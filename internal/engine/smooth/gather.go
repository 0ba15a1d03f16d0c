package smooth

import (
	"math/bits"
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// Rows of at most shortRow elements are not worth a call each. They go in groups, of at most groupRows rows and groupSize elements.
const shortRow, groupRows, groupSize = 1024, 256, 4 * shortRow

// smoothKept applies a smoother to the kept steps of a masked panel. A masked step repeats the output before it.
// Those before an item's first kept step take theirs from averages, as in a job.
func smoothKept[F view.Float, K smoother[F]](k K, p *panel[F], averages []float64) {
	rows := 1
	if p.rows > 1 && p.rowStride <= shortRow {
		rows = min(groupRows, groupSize/p.rowStride)
	}
	words := scratch.Uint64.Get(mask.WordsFor(rows * p.steps))
	defer scratch.Uint64.Put(words)
	var part panel[F]
	for row := 0; row < p.rows; row += rows {
		part.takeRows(p, row, min(rows, p.rows-row))
		steps := part.rows * p.steps
		switch kept := part.kept(words.Values, 0, steps); {
		case kept.Count(0, steps) == steps:
			eachStrip(k, &part)
		case part.rows == 1:
			smoothKeptOfRow(k, &part, kept, averages)
		default:
			smoothKeptOfGroup(k, &part, kept, averages)
		}
	}
}

// smoothKeptOfRow leaves the run of a row where it lies. If that has holes, it gathers the kept steps in dst.
func smoothKeptOfRow[F view.Float, K smoother[F]](k K, p *panel[F], kept mask.Bitmap, averages []float64) {
	run, dst, dim := kept.Run(0, p.steps), p.dst[:p.rowStride], p.dim
	if run.Kept == 0 {
		run.Lo = p.steps
	}
	if run.Lo > 0 {
		firstOutput(dst[:dim], averages, p.item)
		view.Repeat(dst[:run.Lo*dim], dim)
	}
	if run.Kept == 0 {
		return
	}
	p.skip(run.Lo * dim)
	if p.steps = run.Kept; run.HasHoles() {
		read.Compress(p.path, p.dst, p.x, dim, kept, run.Lo, run.Hi)
		p.x = p.dst
	}
	if run.HasHoles() && p.weights != nil {
		room := scratch.Float64.Get(run.Hi - run.Lo)
		defer scratch.Float64.Put(room)
		read.Compress(p.path, floats[F](room.Values), p.weights, 1, kept, run.Lo, run.Hi)
		p.weights = floats[F](room.Values)
	}
	eachStrip(k, p)
	read.Expand(p.path, p.dst, dim, kept, run.Lo, run.Hi)
	view.Repeat(dst[(run.Hi-1)*dim:], dim)
}

// groupRoom has room for floats of either type.
type groupRoom struct {
	runs            [groupRows]loop.RowRun
	values, weights [groupSize]float64 // of the kept steps
	late            [groupRows]int     // the rows whose first step is masked
	firstOutputs    [groupSize]float64 // of those rows
}

var groupPool scratch.Pool[groupRoom]

// smoothKeptOfGroup gathers and spreads some short rows as one series, so that a row costs little more than its steps.
// A row's first step is gathered even if it is masked, though it is left out of the run: it is the place for the output that the next ones repeat.
func smoothKeptOfGroup[F view.Float, K smoother[F]](k K, p *panel[F], kept mask.Bitmap, averages []float64) {
	buffer := groupPool.Get(1)
	defer groupPool.Put(buffer)
	room, dim, steps := &buffer.Values[0], p.dim, p.rows*p.steps
	p.runs = room.runs[:p.rows]
	late, firstOutputs := placeRuns(p.runs, room.late[:0], kept, p.steps, dim), floats[F](room.firstOutputs[:])
	for i, row := range late {
		kept.Keep(row*p.steps, row*p.steps+1)
		firstOutput(firstOutputs[i*dim:][:dim], averages, p.item+row) // before the smoother changes the averages
	}
	read.Compress(p.path, floats[F](room.values[:]), p.x, dim, kept, 0, steps)
	if p.x = floats[F](room.values[:]); p.weights != nil {
		read.Compress(p.path, floats[F](room.weights[:]), p.weights, 1, kept, 0, steps)
		p.weights = floats[F](room.weights[:])
	}
	eachStrip(k, p)
	for i, row := range late {
		for c, v := range firstOutputs[i*dim:][:dim] {
			p.dst[p.runs[row].Start-dim+c] = v
		}
	}
	read.Expand(p.path, p.dst, dim, kept, 0, steps)
}

// placeRuns lays the kept steps of some rows end to end, with one more place before each row whose first step is masked.
// It appends those rows to late.
func placeRuns(runs []loop.RowRun, late []int, kept mask.Bitmap, steps, dim int) []int {
	end := 0
	for row := range runs {
		word := kept.Word(row*steps, (row+1)*steps)
		n := bits.OnesCount64(word)
		if steps > 64 {
			n = kept.Count(row*steps, (row+1)*steps)
		}
		// This does not branch on the mask, which would often be mispredicted.
		masked := int(^word & 1)
		late = append(late, row)[:len(late)+masked]
		end += masked * dim
		runs[row], end = loop.RowRun{Start: end, Steps: n}, end+n*dim
	}
	return late
}

// floats views some room as the same number of F.
func floats[F view.Float](room []float64) []F {
	return unsafe.Slice((*F)(unsafe.Pointer(&room[0])), len(room))
}

// firstOutput writes the output of the masked steps before an item's first kept one.
func firstOutput[F view.Float](step []F, averages []float64, item int) {
	if averages == nil {
		view.Clear(step)
		return
	}
	for c, v := range averages[item*len(step):][:len(step)] {
		step[c] = F(v)
	}
}
