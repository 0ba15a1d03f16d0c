package timing

import (
	"syscall"
	"time"
	"unsafe"
)

// On Windows time.Now ticks about once a sample, so this reads the performance counter.
var (
	kernel32       = syscall.NewLazyDLL("kernel32.dll")
	counter        = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = query(kernel32.NewProc("QueryPerformanceFrequency"))
)

func query(proc *syscall.LazyProc) float64 {
	var value int64
	proc.Call(uintptr(unsafe.Pointer(&value))) // documented never to fail
	return float64(value)
}

func now() time.Duration {
	return time.Duration(query(counter) / ticksPerSecond * float64(time.Second))
}
