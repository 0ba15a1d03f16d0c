package oracle

import "math"

var ln2 = float128{hi: 0xb17217f7d1cf79ab, lo: 0xc9e3b39803f2f6af}.number()

// farExponent is where eˣ is so far beyond float64 that no product of float64 brings it back.
const farExponent = 10000

// taylor holds 1/1! to 1/13!.
var taylor = func() (coefficients [13]float128) {
	coefficient := toFloat128(1)
	for k := range coefficients {
		coefficient = coefficient.div(toFloat128(float64(k + 1)))
		coefficients[k] = coefficient
	}
	return coefficients
}()

// expm1 sums Taylor's series at a/2ᵏ, and then doubles the argument k times. |a| is below 1.
func (a float128) expm1() float128 {
	const smallExponent = -7
	halvings := max(0, a.exp-smallExponent)
	x, sum := a.scaled(-halvings), float128{}
	for k := len(taylor) - 1; k >= 0; k-- {
		sum = sum.add(taylor[k]).mul(x)
	}
	for range halvings {
		sum = sum.mul(sum).add(sum.scaled(1))
	}
	return sum
}

func (a number) expm1() number {
	switch {
	case !a.isBig():
		return rough(math.Expm1(a.f))
	case a.abs() > 0.5:
		return a.exp().sub(one)
	}
	return a.big.expm1().number()
}

func (a number) exp() number {
	if !a.isBig() || a.abs() > farExponent {
		return rough(math.Exp(a.float()))
	}
	k := math.Round(a.float() / math.Ln2)
	return a.sub(ln2.mul(rough(k))).expm1().add(one).big.scaled(int32(k)).number()
}

func (a number) log() number {
	if !a.isBig() || a.sign() <= 0 {
		return rough(math.Log(a.inRange()))
	}
	k := a.big.exp // a/2ᵏ is to lie between ¾ and 1½
	if a.big.hi < 3<<62 {
		k--
	}
	return a.big.scaled(-k).number().sub(one).log1p().add(ln2.mul(rough(float64(k))))
}

// log1p doubles the digits of float64's answer with a step of Newton's method.
func (a number) log1p() number {
	switch {
	case !a.isBig():
		return rough(math.Log1p(a.f))
	case a.abs() > 0.5:
		return a.add(one).log()
	}
	y := precise(math.Log1p(a.float()))
	e := y.expm1()
	return y.add(a.sub(e).div(e.add(one)))
}

// signedPower is |a|ᵖ with the sign of a, for a p above 0.
func (a number) signedPower(p number) number {
	return a.magnitude().log().mul(p).exp().mul(rough(float64(a.sign())))
}

func (a number) tanh() number {
	if !a.isBig() || a.abs() > 100 {
		return rough(math.Tanh(a.float()))
	}
	e := a.add(a).expm1()
	return e.div(e.add(two))
}
