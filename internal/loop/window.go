package loop

import "unsafe"

const (
	// WindowLanes is how many stretches of series the loops of the moving windows take at once: a group.
	WindowLanes = 8
	// PartialFields is the most fields that a partial of package moving has.
	PartialFields = 4
)

// WindowPartials are a group's partials of package moving, field by field.
type WindowPartials [PartialFields][WindowLanes]float64

// Windows is the argument of the loops that slide a window. They work in scratch memory that has some groups for each step.
//
// The Steps are cut into blocks. The window of step j of a block is a tail, a middle and a head: the Lead steps
// before the block from the j-th on, the Gap steps that were cut out after those, and the block up to step j.
// Unless Gap is 0 there is just one block.
type Windows struct {
	Values  *float64 // a spare step, the Lead and the Steps; the outputs are written from the start
	Weights *float64 // for the same steps, with one group that serves all
	Tails   *float64 // room for two groups at Lead + 1 steps
	// Middles has the partial of the gap for each group, or is nil.
	Middles *WindowPartials
	// Unless Totals is nil, all that the loop does is write there the partial of the first Block steps of Values for each group.
	Totals *WindowPartials

	Groups, Steps, Block, Lead int
	Growing                    bool // some windows of the first block are not full
	Fresh                      bool // and its lead lies before the series in every lane

	Position    [WindowLanes]float64 // of the first of the Steps in its series
	Window, Gap float64
	Count       float64 // Block, for the Totals

	Correction float64 // of a deviation
	Sign       float64 // −0 turns the minimum into the maximum
	Float64    bool    // the outputs will not be rounded to float32, which would make the mean of equal steps exact
}

// A Transfer is what the loops have in common that copy a series into the scratch of Windows, or back.
type Transfer struct {
	Lanes   *float64
	Ahead   int  // elements from those of the series to some that are worth fetching, or 0
	Float64 bool // the type of the series

	// Unless Most is 0, float64 values are watched on the way in. Found is set if a finite magnitude is Most or more, or is Least or less but not 0.
	Least, Most float64 // powers of two; Least may be 0
	Found       bool
}

// Stretches is the argument of the loops that lay stretches of memory side by side, and back.
// Element i of stretch l is Lanes[i·WindowLanes + l].
type Stretches struct {
	Transfer
	Stretches [WindowLanes]unsafe.Pointer
	N         int // elements in each stretch, at least WindowLanes
}

// Strip is the argument of the loops that give each of some channels a lane, and back.
// In Lanes a step has Channels values, rounded up to whole groups.
type Strip struct {
	Transfer
	Series               unsafe.Pointer
	Steps, Channels, Dim int
}
