package kernels

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/parallel"
)

// SetThreads sets the most goroutines that one call may use, and returns the previous limit.
// The default, 0, means GOMAXPROCS. Only calls long enough to gain use more than one,
// and no result depends on how many they use.
func SetThreads(n int) (previous int) {
	check.Func("kernels.SetThreads").AtLeast("n", n, 0)
	return parallel.SetLimit(n)
}
