package smooth

import (
	"bytes"
	"unsafe"

	"github.com/wavg/wavg/internal/view"
)

// Steps of a few channels move as one value each, and no branch depends on a flag. Wider ones move run by run.

// compress moves the steps of x whose flag is not zero to the start of dst, and counts them. dst may start at x or before it.
func compress(dst, x []float32, dim int, flags []uint8) (n int) {
	switch dim {
	case 1:
		return compressValues(dst, x, flags)
	case 2:
		return compressValues(stepsOf[[2]float32](dst), stepsOf[[2]float32](x), flags)
	case 3:
		return compressValues(stepsOf[[3]float32](dst), stepsOf[[3]float32](x), flags)
	case 4:
		return compressValues(stepsOf[[4]float32](dst), stepsOf[[4]float32](x), flags)
	}
	for lo := 0; lo < len(flags); lo++ {
		if flags[lo] == 0 {
			continue
		}
		run := bytes.IndexByte(flags[lo:], 0)
		if run < 0 {
			run = len(flags) - lo
		}
		view.Copy(dst[n*dim:][:run*dim], x[lo*dim:][:run*dim])
		n, lo = n+run, lo+run
	}
	return n
}

func compressValues[E any](dst, x []E, flags []uint8) (n int) {
	x = x[:len(flags)]
	for i, flag := range flags {
		dst[n] = x[i]
		n += oneIfSet(flag)
	}
	return n
}

// expand undoes compress in place, for the steps from first on that have flags. It takes their outputs from the end of the
// so many packed ones at the start of s, and returns how many are left. A missing step repeats the one before it, and there must be one.
func expand(s []float32, first, packed, dim int, flags []uint8) (left int) {
	switch dim {
	case 1:
		return expandValues(s, first, packed, flags)
	case 2:
		return expandValues(stepsOf[[2]float32](s), first, packed, flags)
	case 3:
		return expandValues(stepsOf[[3]float32](s), first, packed, flags)
	case 4:
		return expandValues(stepsOf[[4]float32](s), first, packed, flags)
	}
	for end := len(flags); end > 0; {
		start := end
		for start > 0 && flags[start-1] != 0 {
			start--
		}
		run := end - start
		if run == 0 {
			start--
		}
		size := (end - start) * dim
		view.Copy(s[(first+start)*dim:][:size], s[packed*dim-size:][:size])
		packed, end = packed-run, start
	}
	return packed
}

func expandValues[E any](s []E, first, packed int, flags []uint8) (left int) {
	steps := s[first:][:len(flags)]
	for i := len(flags) - 1; i >= 0; i-- {
		steps[i] = s[packed-1]
		packed -= oneIfSet(flags[i])
	}
	return packed
}

func oneIfSet(flag uint8) int { return (int(flag) + 255) >> 8 }

// stepsOf views x as steps, each an array of float32.
func stepsOf[Step any](x []float32) []Step {
	return unsafe.Slice((*Step)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/int(unsafe.Sizeof(*new(Step))/4))
}

// repeat fills s with its first n values.
func repeat(s []float32, n int) {
	if n == 1 {
		head, v := s[:min(len(s), 32)], s[0]
		for i := range head {
			head[i] = v
		}
		n = len(head)
	}
	for done := n; done < len(s); {
		size := min(n, len(s)-done)
		view.Copy(s[done:][:size], s[:size])
		if done += size; n < tileSize {
			n = done
		}
	}
}
