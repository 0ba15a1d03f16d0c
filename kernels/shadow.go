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
	// Decay, in (0, 1], is the weight of the old average in each update. It has no default, and [NewShadow] panics without it.
	Decay float64
	// Warmup, unless nil, lowers the decay of early updates to min(Decay, Warmup(step)), with step from 1.
	// See [WarmupTensorFlow] and [WarmupTimm].
	Warmup func(step int) float64 `json:"-"`
	// Debias leaves the parameters' initial values out: the average is the one that starts from zero, over 1 − Πdecay.
	// Otherwise it starts from a copy of them.
	Debias bool
	// Compensated updates as [EMAUpdateCompensated] does, at the price of a second copy of the parameters.
	// A Decay above 0.999 is always compensated, since a plain float32 average would stall.
	Compensated bool
}

// mostPlainDecay is the largest Decay that goes without compensation.
const mostPlainDecay = 0.999

// Shadow keeps an exponential moving average of a model's parameters while they are trained in place.
// It holds one copy of them, two when compensated, and belongs to one goroutine at a time.
//
// Each update has the edge cases and the bound of [EMAUpdate] or [EMAUpdateCompensated]. Without compensation
// the roundings add up over the window 1/(1−Decay): measured after a million steps on values of 1 ± 0.1, the error was
// 2e-6 at decay 0.999. With compensation it was 6e-8, there and at 0.9999 and 0.99999.
//
// Make one with [NewShadow], and store its [Shadow.State].
type Shadow struct {
	cfg    ShadowConfig
	listed check.Params // as the caller gave them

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
	fn.ShadowDecay(cfg.Decay)
	listed, firsts := check.NewParams(fn, params)
	s := &Shadow{cfg: cfg, listed: listed, index: make([]int, len(params))}
	for i, first := range firsts {
		if first < i {
			s.index[i] = s.index[first]
			continue
		}
		s.index[i] = len(s.params)
		s.params = append(s.params, params[i])
		s.elements += len(params[i])
	}
	s.averages = update.CloneTensors(s.params)
	if cfg.Compensated || cfg.Decay > mostPlainDecay {
		s.residuals = update.ZeroTensors(s.params)
	}
	return s
}

// Update moves the averages one step toward the parameters. Call it after each step of the optimizer.
// It panics, changing nothing, while the Shadow is swapped or if Warmup gives a NaN or a negative decay.
func (s *Shadow) Update() {
	const fn check.Func = "kernels.Shadow.Update"
	s.mustBeTraining(fn)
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
	case path.SIMD() && s.compensated():
		update.CompensatedTensors(path, s.averages, s.residuals, s.params, s.elements, decay)
	case path.SIMD():
		update.BlendTensors(path, s.averages, s.params, s.elements, decay)
	case s.compensated():
		for i, p := range s.params {
			generic.EMAUpdateCompensated(s.averages[i], s.residuals[i], p, decay)
		}
	default:
		for i, p := range s.params {
			generic.EMAUpdate(s.averages[i], p, decay)
		}
	}
}

// Swap exchanges the parameters and their averages, so that the model can be evaluated or saved with the averages.
// A second Swap restores both, bit for bit. It allocates nothing.
//
// Until then there is no training and no checkpoint: Update and State panic, and Restore returns an error.
func (s *Shadow) Swap() {
	check.Func("kernels.Shadow.Swap").Made(s.made(), "Shadow")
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
	fn.Made(s.made(), "Shadow")
	dst = s.listed.Dst(fn, dst, i)
	view.Copy(dst, s.current()[s.index[i]])
	return dst
}

func (s *Shadow) made() bool { return s != nil && s.cfg.Decay > 0 }

func (s *Shadow) compensated() bool { return s.residuals != nil }

// mustBeTraining panics unless the parameters hold their live values.
func (s *Shadow) mustBeTraining(fn check.Func) {
	fn.Made(s.made(), "Shadow")
	if s.swapped {
		fn.Panicf("the averages are swapped in; call Swap again first")
	}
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
