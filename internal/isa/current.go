package isa

import "sync/atomic"

var current atomic.Uint32 // an ID

// Current is the path that calls take. Each reads it once, and then keeps to it.
func Current() Path { return Path{ID(current.Load())} }

// Choose makes later calls take a path that the machine supports.
func Choose(p Path) { current.Store(uint32(p.ID)) }
