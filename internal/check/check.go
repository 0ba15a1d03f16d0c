// Package check validates the arguments of the public packages.
//
// A failed check panics with a message that names the function, the argument and the numbers.
// The checks that see a slice also report its use to the race detector, on behalf of the assembly.
package check

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// Float is the element type of the data.
type Float = view.Float

// Func is the qualified name of the function whose arguments are checked, such as "kernels.Mean".
type Func string

// Panicf reports a programmer's error.
func (fn Func) Panicf(format string, args ...any) {
	panic(string(fn) + ": " + fmt.Sprintf(format, args...))
}

// Made checks that a value of the named type came from its constructor.
func (fn Func) Made(made bool, typ string) {
	if !made {
		fn.notMade(typ)
	}
}

//go:noinline
func (fn Func) notMade(typ string) { fn.Panicf("the %s is a zero value; make it with New%[1]s", typ) }

// Len checks that the slice called name has the length that formula describes.
func (fn Func) Len(name string, got int, formula string, want int) {
	if got != want {
		fn.wrongLen(name, got, formula, want)
	}
}

// The commonest checks panic from functions of their own, which leaves them small enough to be inlined.
//
//go:noinline
func (fn Func) wrongLen(name string, got int, formula string, want int) {
	fn.Panicf("len(%s) is %d, want %s = %d", name, got, formula, want)
}

// AtLeast checks an integer's lower limit.
func (fn Func) AtLeast(name string, got, least int) {
	if got < least {
		fn.tooSmall(name, got, least)
	}
}

//go:noinline
func (fn Func) tooSmall(name string, got, least int) {
	fn.Panicf("%s is %d, want at least %d", name, got, least)
}

// Within checks that a coefficient lies in [lo, hi].
func (fn Func) Within(name string, got, lo, hi float64) {
	if !(lo <= got && got <= hi) {
		fn.outside(name, got, lo, hi)
	}
}

//go:noinline
func (fn Func) outside(name string, got, lo, hi float64) {
	fn.Panicf("%s is %v, want it in [%v, %v]", name, got, lo, hi)
}

// Below checks that a coefficient lies in [lo, hi).
func (fn Func) Below(name string, got, lo, hi float64) {
	if !(lo <= got && got < hi) {
		fn.Panicf("%s is %v, want it in [%v, %v)", name, got, lo, hi)
	}
}

// Product multiplies two sizes, neither negative, and checks that the result fits an int.
func (fn Func) Product(formula string, a, b int) int {
	hi, lo := bits.Mul(uint(a), uint(b))
	if hi != 0 || lo > math.MaxInt {
		fn.Panicf("%s overflows: %d×%d", formula, a, b)
	}
	return int(lo)
}

// MaxAllocated is the most values that are allocated with no memory of the caller behind them: a season, a forecast or the results of a batch without values.
const MaxAllocated = 1 << 28

// Allocatable checks a size, a×b, that no memory of the caller vouches for.
func (fn Func) Allocatable(formula string, a, b int, otherwise string) {
	if a > 0 && b > MaxAllocated/a {
		fn.Panicf("%s is %.0f, above the limit of %d values; %s", formula, float64(a)*float64(b), MaxAllocated, otherwise)
	}
}

// Valueless reports whether a batch views no values, so that no memory vouches for its shape.
// A lookup in an empty table is valid, at any Dim, if all its ids are masked.
func Valueless[F Float](b *Batch[F]) bool {
	return b.Positions() == 0 || b.Dim == 0 || b.Source() == view.InTable && b.Values().Len() == 0
}

// Dst returns dst if it has the wanted length, and a new slice if it is nil.
func Dst[E any](fn Func, dst []E, formula string, want int) []E {
	if dst == nil {
		return make([]E, want)
	}
	fn.Len("dst", len(dst), formula, want)
	race.Write(dst)
	return dst
}
