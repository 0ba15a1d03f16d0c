package smooth

import "github.com/wavg/wavg/internal/view"

// repeat fills s with its first n values.
func repeat(s []float32, n int) {
	const short = 128
	if n == 1 && len(s) <= short {
		fill(s, s[0])
		return
	}
	for done := n; done < len(s); {
		size := min(n, len(s)-done)
		view.Copy(s[done:][:size], s[:size])
		if done += size; n < tileChannels {
			n = done
		}
	}
}

// fill sets a few values to v.
func fill(s []float32, v float32) {
	four := [4]float32{v, v, v, v}
	if len(s) < len(four) {
		for i := range s {
			s[i] = v
		}
		return
	}
	*(*[4]float32)(s[len(s)-len(four):]) = four
	for ; len(s) > len(four); s = s[len(four):] {
		*(*[4]float32)(s) = four
	}
}
