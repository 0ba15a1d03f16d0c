package series

// A Clock gives the times of one item's steps.
type Clock struct {
	Times []int64 // nil if they count from First
	First int64
}

// ClockOf picks the item that has so many steps from a position on, out of times that are checked: nil, shared or one for each position.
// Nil times count on from the steps that came before.
func ClockOf(times []int64, position, steps int, before int64) Clock {
	switch {
	case times == nil:
		return Clock{First: before}
	case len(times) == steps:
		return Clock{Times: times}
	}
	return Clock{Times: times[position:][:steps]}
}

// At is the time of step t.
func (c Clock) At(t int) int64 {
	if c.Times == nil {
		return c.First + int64(t)
	}
	return c.Times[t]
}
