package oracle

import "testing"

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
	} {
		want, _ := newBig().SetString(c.want)
		if off := c.got.div(number{big: want}).sub(one).abs(); !(off < 1e-28) {
			t.Errorf("got %v, want %s", c.got.big, c.want)
		}
	}
}
