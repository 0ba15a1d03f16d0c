//go:build !race

package race

const Enabled = false

func Read[E any]([]E)  {}
func Write[E any]([]E) {}
