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

// Windows is the argument of the loops that slide a window over some Channels, each in a lane.
//
// The Steps are cut into blocks. The window of step j of a block is a tail, a middle and a head: the Lead steps
// before the middle from the j-th on, the Gap steps of the middle, and the block up to step j.
// Unless Gap is 0 there is just one block.
type Windows struct {
	Values, Outputs unsafe.Pointer // at the first of the Steps; they may be the same
	Weights         unsafe.Pointer // for the same steps, without the Gap; each is a group of float64 that serves all
	Float64         bool           // the type of Values and Outputs
	Channels        int
	Stride          int // from step to step
	Ahead           int // elements from those of the Values and Outputs to some that are worth fetching, or 0

	// Apart says that there is just one group, whose lanes each have their steps together in memory, from their Starts on.
	// The Weights then lie like the Values. The windows must be full, and Block and Steps multiples of WindowLanes.
	// Block is at least twice that, and the Lead is read as if it were a multiple too.
	Apart  bool
	Starts [WindowLanes]int

	Tails    *float64        // room for two fields of two groups at Lead + 1 steps, and at WindowLanes steps before those
	Partials *WindowPartials // of the middle of each group, or nil
	Totals   bool            // all that the loop does is write to Partials those of the first Block steps

	Steps, Block, Lead int
	AllSteps           int // Steps, or a multiple for several rows that follow each other
	LastBlock          int // the step at which the last block starts
	Skip               int // the steps in memory between a block and its lead: the Gap, unless that was cut out
	Growing            int // the blocks that start before this step have windows that are not full
	Reach              int // the most steps that any lane has before the first block's middle

	Position    [WindowLanes]float64 // of the first of the Steps in its series
	Window, Gap float64
	Count       float64 // Block, for the Totals

	Correction float64 // of a deviation
	Sign       float64 // −0 turns the minimum into the maximum
	Exact      bool    // the outputs will not be rounded to float32, which would make the mean of equal steps exact

	Seen Extent // takes in the float64 values and weights of the Steps, at the ends where they can harm the statistic
}

// Stretches is the argument of the loops that lay stretches of memory side by side, and back.
// Element i of stretch l is Lanes[i·WindowLanes + l].
type Stretches struct {
	Lanes     *float64
	Stretches [WindowLanes]unsafe.Pointer
	N         int  // elements in each stretch, at least WindowLanes
	Ahead     int  // elements from those of the stretches to some that are worth fetching, or 0
	Float64   bool // the type of the stretches
}

// An Extent has two powers of two, of which Most starts at 0 and Least at +Inf. The finite magnitudes that it has taken in,
// besides 0, are above Least and below twice Most, or are subnormal where that is 0.
type Extent struct{ Least, Most float64 }

// Magnitudes is the argument of the loop of that name.
type Magnitudes struct {
	X    []float64
	Seen Extent
}
