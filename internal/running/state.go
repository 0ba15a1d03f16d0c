// Package running holds the partials of averages that are not finished, merges them, and stores them as bytes.
//
// Each kind has a small value for an item and one for each of its outputs, all in float64. One position is a partial too,
// so plain Go adds a batch by merging its positions. The engines fold many positions at once, and merge the same way.
//
// Products are converted before they are added, so that no compiler fuses them and every machine gives the same bits.
package running

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// State is the partials of Count items of Dim outputs. It has no shape until it is given one, and zeros stand for no positions.
type State[Item, Output any] struct {
	Parameter    float64 // p or the temperature
	HasParameter bool
	Dim          int
	Items        []Item
	Outputs      []Output

	Next []Item // between Begin and Commit, what Items will be
}

// maxOutputs limits Count×Dim, so that both fit the header of a message.
const maxOutputs = math.MaxInt32

// SetParameter gives s its p or its temperature.
func (s *State[I, O]) SetParameter(parameter float64) { s.Parameter, s.HasParameter = parameter, true }

func (s *State[I, O]) hasShape() bool { return len(s.Items) > 0 }

func (s *State[I, O]) fits(count, dim int) bool {
	return !s.hasShape() || count == len(s.Items) && dim == s.Dim
}

func (s *State[I, O]) allocate(count, dim int) {
	if !s.hasShape() {
		s.Dim, s.Items, s.Outputs = dim, make([]I, count), make([]O, count*dim)
	}
}

// Of is the outputs of one item.
func (s *State[I, O]) Of(item int) []O { return s.Outputs[item*s.Dim:][:s.Dim] }

// Begin makes room for Next.
func (s *State[I, O]) Begin() {
	if s.Next == nil {
		s.Next = make([]I, len(s.Items))
	}
}

// Commit sets Items to Next, all of which has been set. Swapping the two would leave a copy of s with old items beside new outputs.
func (s *State[I, O]) Commit() { view.Copy(s.Items, s.Next) }

// Admit checks that a valid batch has the shape of s, which the first one sets. It reports whether there is anything to add.
// A batch with neither positions nor outputs, such as an empty Stack, says nothing of the shape.
func (s *State[I, O]) Admit(fn check.Func, count, positions, dim int) bool {
	if count == 0 || positions == 0 && dim == 0 {
		return false
	}
	if !s.fits(count, dim) {
		fn.Panicf("Count×Dim is %d×%d, want %d×%d as in the first batch", count, dim, len(s.Items), s.Dim)
	}
	if count > maxOutputs/max(dim, 1) {
		fn.Panicf("Count×Dim is %d×%d, past the limit of %d", count, dim, maxOutputs)
	}
	if positions == 0 && !s.hasShape() {
		fn.Allocatable("Count×Dim", count, dim, "add a part with positions first")
	}
	s.allocate(count, dim)
	return positions > 0
}

// NilOther is the error of a merge with nil.
func NilOther(fn check.Func) error { return fmt.Errorf("%s: the other is nil", fn) }

// sameParameter checks that two accumulators of the named type came from its constructor, with one parameter.
func (s *State[I, O]) sameParameter(fn check.Func, typ, parameter string, other *State[I, O]) error {
	switch {
	case !s.HasParameter || !other.HasParameter:
		return fmt.Errorf("%s: a zero %s has no %s; make both with New%[2]s", fn, typ, parameter)
	case other.Parameter != s.Parameter:
		return fmt.Errorf("%s: the other's %s is %v, want %v", fn, parameter, other.Parameter, s.Parameter)
	}
	return nil
}

// merge checks that other has the shape of s, and passes each of its items to mergeItem.
func (s *State[I, O]) merge(fn check.Func, other *State[I, O], mergeItem func(item int, whole I, outputs []O)) error {
	switch {
	case !other.hasShape():
		return nil
	case !s.fits(len(other.Items), other.Dim):
		return fmt.Errorf("%s: the other's Count×Dim is %d×%d, want %d×%d", fn, len(other.Items), other.Dim, len(s.Items), s.Dim)
	}
	s.allocate(len(other.Items), other.Dim)
	for item, whole := range other.Items {
		mergeItem(item, whole, other.Of(item))
	}
	return nil
}

// results checks a dst of n values, and sets each to empty if s has no shape. Such a dst may have any length.
func results[F view.Float, I, O any](fn check.Func, dst []F, s *State[I, O], formula string, n int, empty float64) []F {
	if s.hasShape() {
		return check.Dst(fn, dst, formula, n)
	}
	dst = check.Dst(fn, dst, formula, len(dst))
	for i := range dst {
		dst[i] = F(empty)
	}
	return dst
}

// rounded is a mean as an F. One that only the error of its sums has taken past the largest float32 is not made infinite.
func rounded[F view.Float](mean float64) F {
	if !arith.IsFinite(float64(F(mean))) && math.Abs(mean) < math.MaxFloat32*(1+2e-6) {
		return F(math.Copysign(math.MaxFloat32, mean))
	}
	return F(mean)
}
