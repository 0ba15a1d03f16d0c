package kernels_test

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"

	"github.com/wavg/wavg/kernels"
)

// saveShadow writes the state without its values, and then those in pieces that gob can take.
func saveShadow(w io.Writer, state kernels.ShadowState) error {
	encoder, tensors := gob.NewEncoder(w), slices.Concat(state.Averages, state.Residuals)
	state.Averages, state.Residuals = nil, nil
	err := encoder.Encode(state)
	for _, tensor := range tensors {
		for piece := range slices.Chunk(tensor, 1<<20) {
			err = cmp.Or(err, encoder.Encode(piece))
		}
	}
	return err
}

// loadShadow reads what saveShadow wrote, into a Shadow of the same model and config.
func loadShadow(r io.Reader, shadow *kernels.Shadow) error {
	var state kernels.ShadowState
	decoder := gob.NewDecoder(r)
	if err := decoder.Decode(&state); err != nil {
		return err
	}
	state.Averages = shadow.State().Averages // room of the right shape
	if state.Compensated {
		state.Residuals = shadow.State().Averages
	}
	for _, tensor := range slices.Concat(state.Averages, state.Residuals) {
		for piece := range slices.Chunk(tensor, 1<<20) {
			var values []float32
			if err := decoder.Decode(&values); err != nil {
				return err
			} else if len(values) != len(piece) {
				return fmt.Errorf("a piece has %d values, want %d", len(values), len(piece))
			}
			copy(piece, values)
		}
	}
	if decoder.Decode(new([]float32)) != io.EOF {
		return errors.New("the checkpoint goes on after the model's last tensor")
	}
	return shadow.Restore(state)
}

// A state of any size can be stored tensor by tensor.
func ExampleShadowState() {
	model, cfg := [][]float32{make([]float32, 1<<20+1), {0, 0}}, kernels.ShadowConfig{Decay: 0.75, Compensated: true}
	shadow := kernels.NewShadow(model, cfg)
	model[0][1<<20], model[1][0] = 4, 8
	shadow.Update()

	var checkpoint bytes.Buffer
	if err := saveShadow(&checkpoint, shadow.State()); err != nil {
		log.Fatal(err)
	}
	saved := checkpoint.Bytes()
	resumed := kernels.NewShadow(model, cfg)
	if err := loadShadow(bytes.NewReader(saved), resumed); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.State().Step, resumed.Average(nil, 0)[1<<20], resumed.Average(nil, 1))

	fmt.Println(loadShadow(bytes.NewReader(saved[:len(saved)-1]), resumed))
	fmt.Println(loadShadow(bytes.NewReader(saved), kernels.NewShadow(model[1:], cfg)))
	fmt.Println(loadShadow(bytes.NewReader(saved), kernels.NewShadow(model[:0], cfg)))
	// Output:
	// 1 1 [2 0]
	// unexpected EOF
	// a piece has 1048576 values, want 2
	// the checkpoint goes on after the model's last tensor
}
