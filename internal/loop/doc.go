// Package loop declares the arguments of the generated loops.
// The generator reads the layout of these structs, and the packages under internal/engine fill them in.
package loop
