// Command emaupdate calls one kernel, so that a test can see what that links.
package main

import "github.com/wavg/wavg/kernels"

func main() { kernels.EMAUpdate(make([]float32, 100), make([]float32, 100), 0.9) }
