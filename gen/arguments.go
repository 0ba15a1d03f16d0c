package main

import "github.com/wavg/wavg/gen/simd"

// cursor reads a pointer or slice of the loop's arguments into a variable.
func cursor(b *simd.Builder, name string) simd.Ptr { return b.Pointer(name).Var() }

// isNil holds if a pointer argument is nil.
func isNil(b *simd.Builder, name string) simd.Test { return b.Pointer(name).Address().IsZero() }

// ifGiven runs body if a pointer argument is not nil.
func ifGiven(b *simd.Builder, name string, body func()) { b.If(isNil(b, name).Not(), body) }

// eitherWay writes body twice: for a bool argument that is false, and for one that is true.
func eitherWay(b *simd.Builder, name string, body func(set bool)) {
	b.IfElse(b.Arg(name).IsZero(), func() { body(false) }, func() { body(true) })
}
