package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func newBig() *big.Float { return new(big.Float).SetPrec(512) }

func (a float128) asBig() *big.Float {
	fraction := newBig().SetMantExp(newBig().SetUint64(a.hi), 64)
	fraction.SetMantExp(fraction.Add(fraction, newBig().SetUint64(a.lo)), int(a.exp)-128)
	if a.negative {
		fraction.Neg(fraction)
	}
	return fraction
}

// errorIn is |got − want|/|scale|.
func errorIn(got float128, want, scale *big.Float) float64 {
	off, _ := newBig().Quo(newBig().Sub(got.asBig(), want), scale).Float64()
	return math.Abs(off)
}

func TestFloat128MatchesMathBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() uint64 { return [...]uint64{0, math.MaxUint64, random.Uint64(), random.Uint64()}[random.IntN(4)] }
	for range 20000 {
		a := float128{word() | 1<<63, word(), random.Int32N(6000) - 3000, random.IntN(2) == 0}
		b := float128{word() | 1<<63, word(), a.exp - random.Int32N(1<<random.IntN(9)), random.IntN(2) == 0}
		x, y := a.asBig(), b.asBig()
		product, quotient, root := newBig().Mul(x, y), newBig().Quo(x, y), newBig().Sqrt(newBig().Abs(x))
		for name, off := range map[string]float64{
			"a+b": errorIn(a.add(b), newBig().Add(x, y), x),
			"b+a": errorIn(b.add(a), newBig().Add(x, y), x),
			"a·b": errorIn(a.mul(b), product, product),
			"a/b": errorIn(a.div(b), quotient, quotient),
			"√a":  errorIn(a.number().magnitude().big.sqrt(), root, root),
		} {
			if !(off < 0x1p-122) {
				t.Fatalf("%s is off by %g for %+v and %+v", name, off, a, b)
			}
		}
		if want, _ := x.Float64(); a.exp > -1022 && a.float() != want {
			t.Fatalf("%+v rounds to %v, want %v", a, a.float(), want)
		}
		if a.div(a) != toFloat128(1) || a.add(a.negated()) != (float128{}) {
			t.Fatalf("a/a or a−a is not exact for %+v", a)
		}
	}
}

func TestNumberMatchesKnownDigits(t *testing.T) {
	for _, c := range []struct {
		got  number
		want string
	}{
		{precise(1).exp(), "2.718281828459045235360287471352662"},
		{precise(-100).exp(), "3.720075976020835962959695803863118e-44"},
		{precise(2).log(), "0.6931471805599453094172321214581766"},
		{precise(9).log1p(), "2.302585092994045684017991454684364"},
		{precise(1).tanh(), "0.7615941559557648881194582826047936"},
		{precise(-3000).exp(), "1.307839018921250437879859181451002e-1303"},
		{precise(0.4).expm1(), "4.918246976412703509500155133532380e-1"},
		{precise(-0x1p-70).expm1(), "-8.470329472543003390679637682727748e-22"},
		{precise(1 - 0x1p-53).log(), "-1.110223024625156602053389888482372e-16"},
		{precise(0.7).log(), "-3.566749439387324423539544041072745e-1"},
		{precise(0x1p-1074).mul(rough(3e-300)).log(), "-1.434116987530926857747790090722872e+3"},
	} {
		want, _ := newBig().SetString(c.want)
		if !(errorIn(c.got.big, want, want) < 1e-30) {
			t.Errorf("got %.34g, want %s", c.got.big.asBig(), c.want)
		}
	}
}

func TestNumbersBeyondFloat64MeetInfinity(t *testing.T) {
	huge := precise(1e300).mul(rough(1e300))
	tiny := one.div(huge)
	for i, got := range []number{tiny.mul(rough(inf)), rough(inf).sub(huge), rough(inf).div(huge), tiny.div(zero)} {
		if got.float() != inf {
			t.Errorf("case %d gives %v, want +Inf", i, got.float())
		}
	}
}
