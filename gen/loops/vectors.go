package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// Small helpers that the loops of several families share.

func nonzero(x simd.Vec) simd.Cond { return x.NotEq(x.Const(0)) }

// significant is x, with 0 where it is negligible.
func significant(x simd.Vec) simd.Vec { return x.Abs().Less(x.Const(loop.Negligible)).Not().Keep(x) }

func zeroVariables(b *simd.Builder, n int) []simd.Vec {
	variables := make([]simd.Vec, n)
	for i := range variables {
		variables[i] = b.F32(0).Var()
	}
	return variables
}

func finiteOrNaN(x simd.Vec) simd.Vec { return x.MulAdd(x.Const(0), x) }

// zeroFlags returns the function that finds the lanes of 64 bits whose byte at a cursor is zero. Each lane reads eight, and picks its own.
func zeroFlags(b *simd.Builder, flags simd.Ptr) func() simd.Cond {
	own := b.Table(simd.I64, func(lane int) float64 { return float64(int64(uint64(0xff) << (8 * lane))) }).Var()
	return func() simd.Cond { return flags.As(simd.I64).Splat().And(own).Eq(b.I64(0)) }
}
