package weights

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// callScores is the most scores that one call of a loop takes.
const callScores = 1 << 12

// NoTop is the top of no scores. Beside it, a score of −Inf has no weight.
const NoTop = -math.MaxFloat32

// Rate is the form in which the loops take a temperature: a score weighs 2^((score − top)·Rate).
// It is +Inf only at temperature 0. Otherwise it stops at a size beyond which no float32 result changes.
func Rate(temperature float64) float64 {
	if temperature == 0 {
		return math.Inf(1)
	}
	return min(math.Log2E/temperature, 0x1p300)
}

// Top is the greatest of an earlier top and the scores that are not NaN.
func Top(path isa.Path, scores []float32, earlier float32) float32 {
	args := loop.HighestScore{Top: earlier}
	for ; len(scores) > 0; scores = scores[args.N:] {
		args.Scores, args.N = &scores[0], min(len(scores), callScores)
		wavg.On(path).HighestScore(&args)
	}
	return args.Top + 0 // the paths disagree on the sign of a zero
}

// Softmax sets dst, which may be scores, to exp((score − top)/temperature), and returns their total. No score is above top.
//
// A position that the softmax skips gets +0: it is scored −Inf, or beaten by +Inf or at temperature 0.
// One whose weight is too faint to show gets −0, and must still pass on a NaN or an infinity. A NaN score makes the total NaN.
func Softmax(path isa.Path, dst, scores []float32, top float32, temperature float64) (total float64) {
	for lo := 0; lo < len(scores); lo += callScores {
		run := [1]loop.SumRun{{Len: int32(min(len(scores)-lo, callScores))}}
		softmaxOfRuns(path, &dst[:len(scores)][lo], &scores[lo], run[:], top, temperature)
		total += run[0].Total
	}
	return total
}

// Normalised writes the softmax of some scores, which it overwrites, to every stride-th entry of dst. A skipped position gets 0, even beside a NaN.
func Normalised(path isa.Path, dst []float32, stride int, scores []float32, temperature float64) {
	scale := 1 / Softmax(path, scores, scores, Top(path, scores, NoTop), temperature)
	for i, weight := range scores {
		if math.Float32bits(weight) != 0 {
			weight = float32(math.Abs(float64(weight) * scale))
		}
		dst[i*stride] = weight
	}
}

func softmaxOfRuns(path isa.Path, dst, scores *float32, runs []loop.SumRun, top float32, temperature float64) {
	var args loop.SoftmaxWeights
	args.Runs, args.Values, args.Weights = runs, scores, dst
	args.Rate, args.Top, args.Floor = Rate(temperature), top, float32(math.Inf(-1))
	if temperature == 0 {
		args.Floor = -args.Floor
	}
	wavg.On(path).SoftmaxWeights(&args)
}
