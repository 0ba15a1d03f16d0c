package series

// Holt has the fields of the public types of that name, so their pointers convert to one another.
type Holt struct {
	Alpha, Beta       float64
	Count, Dim        int
	Level, Trend      []float64
	Pending, Gap      []int
	Phi               float64
	AtStart, Smoothed bool
}

// HoltWinters has the fields of the public types of that name, so their pointers convert to one another.
type HoltWinters struct {
	Alpha, Beta, Gamma   float64
	Period               int
	Multiplicative       bool
	Count, Dim           int
	Level, Trend, Season []float64
	Phase                int
	Pending              []int
	Phi                  float64
	AtStart, Smoothed    bool
}

func (h *Holt) hasState() bool { return len(h.Level)+len(h.Trend)+len(h.Pending)+len(h.Gap) > 0 }

func (h *HoltWinters) hasState() bool {
	return len(h.Level)+len(h.Trend)+len(h.Season)+len(h.Pending) > 0
}

// isGiven reports whether the state is still as the caller gave it. One that a model starts for itself has Pending.
func (h *Holt) isGiven() bool        { return h.hasState() && len(h.Pending) == 0 && !h.Smoothed }
func (h *HoltWinters) isGiven() bool { return h.hasState() && len(h.Pending) == 0 && !h.Smoothed }

// reset gives every item the state that waits for its first value, in new memory.
func (h *Holt) reset() {
	h.Level, h.Trend = make([]float64, h.Count*h.Dim), make([]float64, h.Count*h.Dim)
	h.Pending, h.Gap = filled(h.Count, 2), make([]int, h.Count)
}

func (h *HoltWinters) reset() {
	flat := 0.0
	if h.Multiplicative {
		flat = 1
	}
	h.Season = filled(h.Count*h.Dim*h.Period, flat)
	h.Level, h.Trend = make([]float64, h.Count*h.Dim), make([]float64, h.Count*h.Dim)
	h.Pending = filled(h.Count, 1)
}
