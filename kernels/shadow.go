package kernels

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// ShadowConfig says how a [Shadow] averages.
type ShadowConfig struct {
	// Decay, in [0, 1], is the weight of the old average in each update. It has no default:
	// left at 0, each update copies the parameters, and nothing is ever averaged.
	Decay float64
	// Warmup, unless nil, lowers the decay of early updates to min(Decay, Warmup(step)), with step from 1.
	// See [WarmupTensorFlow] and [WarmupTimm].
	Warmup func(step int) float64 `json:"-"`
	// Debias leaves the parameters' initial values out: the average is the one that starts from zero, over 1 − Πdecay.
	// Otherwise it starts from a copy of them.
	Debias bool
	// Compensated updates as [EMAUpdateCompensated] does, at the price of a second copy of the parameters.
	// Use it for decays from about 0.9999 up.
	Compensated bool
}

// Shadow keeps an exponential moving average of a model's parameters while they are trained in place.
// It holds one copy of them, two when compensated, and belongs to one goroutine at a time.
//
// Each update has the edge cases and the bound of [EMAUpdate] or [EMAUpdateCompensated]. Without compensation
// the roundings add up over the window 1/(1−Decay): measured after a million steps on values of 1 ± 0.1, the error was
// 2e-6 at decay 0.999, 8e-6 at 0.9999 and 3e-5 at 0.99999. With compensation it was 6e-8 at each.
type Shadow struct {
	cfg ShadowConfig

	index     []int       // the caller's params[i] is tensor index[i]
	params    [][]float32 // the distinct tensors
	averages  [][]float32 // while swapped, the live values
	residuals [][]float32 // nil unless compensated
	elements  int

	step    int
	weight  float64 // 1 − Πdecay
	swapped bool
}

// NewShadow watches params, without copying the tensors: training must go on changing them in place.
// A tensor that is listed twice, as tied weights are, counts once. Tensors that overlap in any other way panic.
func NewShadow[V ~[]float32](params []V, cfg ShadowConfig) *Shadow {
	const fn check.Func = "kernels.NewShadow"
	fn.Within("Decay", cfg.Decay, 0, 1)
	s := &Shadow{cfg: cfg, index: make([]int, len(params))}
	for i, first := range check.FirstListings(fn, params) {
		if first < i {
			s.index[i] = s.index[first]
			continue
		}
		s.index[i] = len(s.params)
		s.params = append(s.params, params[i])
		s.elements += len(params[i])
	}
	s.averages = update.CloneTensors(s.params)
	if cfg.Compensated {
		s.residuals = update.ZeroTensors(s.params)
	}
	return s
}

// Update moves the averages one step toward the parameters. Call it after each step of the optimizer.
// It panics, changing nothing, while the Shadow is swapped or if Warmup gives a NaN or a negative decay.
func (s *Shadow) Update() {
	const fn check.Func = "kernels.Shadow.Update"
	if s.swapped {
		fn.Panicf("the averages are swapped in; call Swap again first")
	}
	decay := s.cfg.Decay
	if s.cfg.Warmup != nil {
		warmup := s.cfg.Warmup(s.step + 1)
		if !(warmup >= 0) {
			fn.Panicf("Warmup(%d) is %v, want at least 0", s.step+1, warmup)
		}
		decay = min(decay, warmup)
	}
	old := float64(decay * s.weight)
	if decay > 0 && s.weight > 0 {
		old = max(old, math.SmallestNonzeroFloat64) // at 0 the update would copy, and so hide a NaN in the average
	}
	s.step, s.weight = s.step+1, old+(1-decay)
	if s.cfg.Debias && s.weight > 0 {
		// Storing the corrected average keeps the digits that a division on reading would lose.
		decay = old / s.weight
	}
	s.blend(decay)
}

func (s *Shadow) blend(decay float64) {
	if race.Enabled {
		for _, p := range s.params {
			race.Read(p)
		}
	}
	switch path := isa.Current(); {
	case path.SIMD() && s.cfg.Compensated:
		update.CompensatedTensors(path, s.averages, s.residuals, s.params, s.elements, decay)
	case path.SIMD():
		update.BlendTensors(path, s.averages, s.params, s.elements, decay)
	case s.cfg.Compensated:
		for i, p := range s.params {
			generic.EMAUpdateCompensated(s.averages[i], s.residuals[i], p, decay)
		}
	default:
		generic.EMAUpdateBatch(s.averages, s.params, decay)
	}
}

// Swap exchanges the parameters and their averages, so that the model can be evaluated or saved with the averages.
// A second Swap restores both, bit for bit. It allocates nothing.
//
// Parameters that are saved while swapped are the averages, and training cannot resume from them:
// [Shadow.State] does not hold the live values either. For a checkpoint, save the parameters unswapped.
func (s *Shadow) Swap() {
	if s.empty() && !s.swapped {
		update.CopyTensors(s.averages, s.params)
	} else {
		update.ExchangeTensors(isa.Current(), s.params, s.averages)
	}
	s.swapped = !s.swapped
}

// Swapped reports whether the parameters now hold the averages.
func (s *Shadow) Swapped() bool { return s.swapped }

// Average copies the average of params[i] into dst, swapped or not, and returns dst. A nil dst is allocated.
// With Debias, the average before the first update is the live parameter.
func (s *Shadow) Average(dst []float32, i int) []float32 {
	const fn check.Func = "kernels.Shadow.Average"
	if i < 0 || i >= len(s.index) {
		fn.Panicf("i is %d, outside len(params) = %d", i, len(s.index))
	}
	tensor := s.index[i]
	dst = check.Dst(fn, dst, "len(params[i])", len(s.params[tensor]))
	check.SameOrApart(fn, "dst", dst, "params[i]", s.params[tensor])
	view.Copy(dst, s.current()[tensor])
	return dst
}

// empty reports whether the averages hold no values yet.
func (s *Shadow) empty() bool { return s.cfg.Debias && s.weight == 0 }

// current is the tensors that read as the averages.
func (s *Shadow) current() [][]float32 {
	if s.swapped || s.empty() {
		return s.params
	}
	return s.averages
}
