// Package loop declares the arguments of the generated loops.
// The generator reads the layout of these structs, and package kernels fills them in.
package loop
