package main

import (
	"math"
	"slices"
	"unsafe"

	"github.com/wavg/wavg/generic"
)

var (
	inf       = math.Inf(1)
	nan       = math.NaN()
	minusZero = math.Copysign(0, -1)
)

func sameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func dropSigns(x []float64) {
	for i, v := range x {
		x[i] = math.Abs(v)
	}
}

// convert gives x itself if it has the type already. A NaN keeps its bits, so a signalling one stays so.
func convert[To, From generic.Float](x []From) []To {
	if same, ok := any(x).([]To); ok || x == nil {
		return same
	}
	out := make([]To, len(x))
	for i, v := range x {
		if v == v {
			out[i] = To(v)
		} else if wide, ok := any(v).(float64); ok {
			bits := math.Float64bits(wide)
			*any(&out[i]).(*float32) = math.Float32frombits(uint32(bits>>63)<<31 | 0xff<<23 | uint32(bits>>29)&(1<<23-1))
		} else {
			bits := uint64(math.Float32bits(any(v).(float32)))
			out[i] = To(math.Float64frombits(bits>>31<<63 | 0x7ff<<52 | bits&(1<<23-1)<<29))
		}
	}
	return out
}

// part is the i-th of n equal parts of s.
func part[E any](s []E, i, n int) []E { return s[i*(len(s)/n):][:len(s)/n] }

func fill[E any](s []E, v E) {
	for i := range s {
		s[i] = v
	}
}

func filled[E any](n int, v E) []E { return slices.Repeat([]E{v}, n) }

func bytesOf[E any](s []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}
