package running

import "math"

// SettledLehmer gives the Lehmer mean of values from lo to hi, if those two settle it. lo > hi stands for no values.
func SettledLehmer(p, lo, hi float64) (mean float64, settled bool) {
	switch {
	case lo > hi:
		return 0, true
	case !(lo >= 0):
		return math.NaN(), true
	case hi == 0 || lo == 0 && p < 1:
		return 0, true
	case lo == hi || math.IsInf(p, -1):
		return lo, true
	case math.IsInf(p, 1) || math.IsInf(hi, 1) && p > 0:
		return hi, true
	}
	return 0, false
}
