package legacy

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// These kernels take the powers of ordinary values in one pass, with no search for a pivot.

// arithmeticMean is weightedMean, except that a negative weight gives NaN.
var arithmeticMean = kernel{
	cost: sumCost, shortRows: shortSums, packsFrom: lightPacks,
	tile: func(t *tile) {
		t.sweep(wavg.OldSum)
		t.total(false)
		t.deliverMean()
	},
	reference: genericPowerMean,
}

// wholePowerMean multiplies the powers out as they are.
var wholePowerMean = kernel{
	cost: sumCost, shortRows: shortSums, packsFrom: lightPacks,
	tile: func(t *tile) {
		loops := [...]sweepLoop{2: wavg.OldPowers2, wavg.OldPowers3, wavg.OldFlooredPowers4}
		if t.floor != noFloor {
			loops[2], loops[3] = wavg.OldFlooredPowers2, wavg.OldFlooredPowers3
		}
		t.sweepFloored(loops[int(t.p)])
		t.weigh(false)
		t.args.Underflow = float64(t.b.Len) * loop.FaintestMean
		t.finish([...]sweepLoop{2: wavg.OldSquareRoot, wavg.OldCubeRoot, wavg.OldFourthRoot}[int(t.p)])
		t.deliverOrRescale()
	},
	reference: genericPowerMean,
}

// tabledPowerMean takes the powers of ordinary values from tables, with no logarithm and no pass for a pivot.
var tabledPowerMean = kernel{
	cost: 100, shortRows: shortRows, packsFrom: heavyPacks,
	tile: func(t *tile) {
		if t.args.Tables.P != t.p {
			fillPowerTables(&t.args.Tables, t.p)
		}
		if t.floor == noFloor {
			t.sweep(wavg.OldTabledPowers)
		} else {
			t.sweepFloored(wavg.OldFlooredTabledPowers)
		}
		t.finish(wavg.OldTablePivot)
		t.takeRoot(t.p, 0, max(t.args.Tables.Lost*0x1p24, loop.FaintestMean))
		t.deliverOrRescale()
	},
	reference: genericPowerMean,
}

var harmonicMean = kernel{
	cost: 80, shortRows: shortRows, packsFrom: heavyPacks,
	tile: func(t *tile) {
		t.sweepFloored(wavg.OldReciprocals)
		t.finish(wavg.OldPositivePivot)
		t.takeRoot(-1, 0, loop.FaintestMean)
		t.deliverOrRescale()
	},
	reference: genericPowerMean,
}

var (
	squareRootMean = quasiArithmeticMean(wavg.OldSquareRoots, wavg.OldSquaredQuotient)
	geometricMean  = quasiArithmeticMean(wavg.OldLogarithms, wavg.OldAntilogarithm)
)

// quasiArithmeticMean is the kernel that sums a function of the values, and inverts the function of their mean.
func quasiArithmeticMean(sum, invert sweepLoop) kernel {
	return kernel{
		cost: 130, shortRows: shortRows, packsFrom: heavyPacks,
		tile: func(t *tile) {
			t.sweepFloored(sum)
			t.weigh(false)
			t.finish(invert)
			t.deliverOrRescale()
		},
		reference: genericPowerMean,
	}
}

func (t *tile) sweepFloored(l sweepLoop) {
	t.args.Floor = float32(t.floor)
	t.sweep(l)
}

// deliverOrRescale delivers the results, after scaledPowerMean has redone those whose powers left the range.
func (t *tile) deliverOrRescale() {
	if t.args.Rare {
		first := t.args.Result
		t.scaledPowerMean()
		for i, x := range first[:t.args.Outputs] {
			if x == x {
				t.args.Result[i] = x
			}
		}
	}
	t.deliverResults()
}
