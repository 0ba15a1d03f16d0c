package kernels

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/view"
)

const shadowVersion = 1

// ShadowState is a copy of all that a [Shadow] has learned, in plain fields for encoding/gob or a checkpoint of your own.
// Later releases will go on restoring it.
//
// Decode into a zero ShadowState: gob leaves out fields that are zero, so a used one would keep its old Step or Debias.
// gob also refuses a message of 8 GiB, about 1.4 billion values. The example stores a larger state tensor by tensor.
type ShadowState struct {
	Version     int         // of this layout: 1
	Step        int         // how many updates there have been
	Weight      float64     // 1 − Πdecay, over those updates
	Debias      bool        // as in ShadowConfig
	Compensated bool        // whether there are Residuals
	Index       []int       // the average of params[i] is Averages[Index[i]]
	Averages    [][]float32 // one for each distinct tensor; with Debias, already corrected
	Residuals   [][]float32 // beside Averages when Compensated, otherwise empty
}

// State returns a copy of the state. It panics while the Shadow is swapped,
// since training could not resume from the parameters that are saved beside it.
func (s *Shadow) State() ShadowState {
	s.mustBeTraining("kernels.Shadow.State")
	state := ShadowState{
		Version: shadowVersion, Step: s.step, Weight: s.weight,
		Debias: s.cfg.Debias, Compensated: s.compensated(),
		Index: slices.Clone(s.index), Averages: update.CloneTensors(s.current()),
	}
	if s.compensated() {
		state.Residuals = update.CloneTensors(s.residuals)
	}
	return state
}

// Restore copies state into s, which then goes on as the Shadow that it came from would have, bit for bit.
// It does not touch the parameters, and Decay and Warmup stay those that s was made with.
// If either s or the state is compensated, s goes on compensated; residuals that the state lacks start at 0.
//
// It returns an error and changes nothing while s is swapped, or if the state does not fit: another version,
// another Debias, tensors of another number or length or tied differently, or an impossible Step or Weight.
func (s *Shadow) Restore(state ShadowState) error {
	if err := s.misfit(&state); err != nil {
		return fmt.Errorf("kernels.Shadow.Restore: %w", err)
	}
	s.step, s.weight = state.Step, state.Weight
	update.CopyTensors(s.averages, state.Averages)
	if state.Compensated && !s.compensated() {
		s.residuals = update.ZeroTensors(s.params)
	}
	for _, residual := range s.residuals {
		view.Clear(residual)
	}
	update.CopyTensors(s.residuals, state.Residuals)
	return nil
}

// MarshalText returns an error, so that encoding/json and its like do not store a Shadow as an empty object. Store its State.
func (Shadow) MarshalText() ([]byte, error) {
	return nil, errors.New("kernels.Shadow cannot be encoded; encode its State(), and pass that to Restore")
}

// misfit says why state cannot be restored, if it cannot.
func (s *Shadow) misfit(state *ShadowState) error {
	switch {
	case !s.made():
		return errors.New("the Shadow is a zero value; make it with NewShadow")
	case s.swapped:
		return errors.New("the averages are swapped in; call Swap again first")
	case state.Version != shadowVersion:
		return fmt.Errorf("state.Version is %d, want %d", state.Version, shadowVersion)
	case state.Step < 0:
		return fmt.Errorf("state.Step is %d, want at least 0", state.Step)
	case !(0 <= state.Weight && state.Weight <= 1):
		return fmt.Errorf("state.Weight is %v, want it in [0, 1]", state.Weight)
	case state.Step == 0 && state.Weight != 0:
		return fmt.Errorf("state.Weight is %v, want 0 at Step 0", state.Weight)
	case state.Debias != s.cfg.Debias:
		return fmt.Errorf("state.Debias is %t, want %t", state.Debias, s.cfg.Debias)
	case !state.Compensated && len(state.Residuals) > 0:
		return errors.New("state.Compensated is false, but there are Residuals")
	case len(state.Index) != len(s.index):
		return fmt.Errorf("len(state.Index) is %d, want len(params) = %d", len(state.Index), len(s.index))
	}
	for i, tensor := range state.Index {
		if tensor != s.index[i] {
			return fmt.Errorf("state.Index[%d] is %d, want %d: the tensors are tied differently", i, tensor, s.index[i])
		}
	}
	if err := misshapen("state.Averages", state.Averages, s.averages); err != nil || !state.Compensated {
		return err
	}
	return misshapen("state.Residuals", state.Residuals, s.averages)
}

func misshapen(name string, got, want [][]float32) error {
	if len(got) != len(want) {
		return fmt.Errorf("len(%s) is %d, want %d", name, len(got), len(want))
	}
	for i := range got {
		if len(got[i]) != len(want[i]) {
			return fmt.Errorf("len(%s[%d]) is %d, want %d", name, i, len(got[i]), len(want[i]))
		}
	}
	return nil
}
