package scratch

import (
	"runtime"
	"testing"
	"weak"
)

func TestSmallLoansDoNotKeepALargeBufferAlive(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var pool Pool[float32]
	large := pool.Get(1 << 22)
	memory := weak.Make(&large.Values[0])
	pool.Put(large)
	for range 4 {
		pool.Put(pool.Get(100))
		runtime.GC()
	}
	if memory.Value() != nil {
		t.Error("the large buffer is still live")
	}
	runtime.KeepAlive(&pool)
}
