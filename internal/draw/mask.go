package draw

// Pattern is the layout of a mask.
type Pattern uint8

// The patterns. Patterns is their number.
const (
	Unmasked Pattern = iota
	PaddedRight
	PaddedLeft
	Holes
	Sparse
	LongRuns
	AllOrNothing
	Patterns
)

func (p Pattern) String() string {
	return [Patterns]string{"unmasked", "padded right", "padded left", "holes", "sparse", "long runs", "all or nothing"}[p]
}

// Keep draws which positions a pattern other than Unmasked keeps, for count items of one length.
func (r Random) Keep(pattern Pattern, count, length int) []bool {
	keep := make([]bool, 0, count*length)
	for range count {
		edge, on := r.IntN(length+1), r.OneIn(2)
		for i := range length {
			switch pattern {
			case PaddedRight:
				on = i < edge
			case PaddedLeft:
				on = i >= edge
			case Holes:
				on = !r.OneIn(4)
			case Sparse:
				on = r.OneIn(20)
			case LongRuns:
				on = on != r.OneIn(length/6+2)
			}
			keep = append(keep, on)
		}
	}
	return keep
}
