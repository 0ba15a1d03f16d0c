package kernels

import "testing"

func TestSetThreadsRefusesNegative(t *testing.T) {
	defer func() {
		if got, want := recover(), "kernels.SetThreads: n is -1, want at least 0"; got != want {
			t.Errorf("panic %v, want %q", got, want)
		}
	}()
	SetThreads(-1)
}
