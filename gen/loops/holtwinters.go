package loops

import "github.com/wavg/wavg/gen/simd"

type seasonKind int

const (
	noSeason seasonKind = iota
	additive
	multiplicative
)

// A season is the part of Holt-Winters that Holt lacks. With noSeason its methods write nothing.
type season struct {
	t           *timeline
	kind        seasonKind
	gamma, keep doubles
	now         simd.Ptr
	left        simd.Int // steps until it starts over
}

func newSeason(t *timeline, kind seasonKind) season {
	s, b := season{t: t, kind: kind}, t.b
	if kind != noSeason {
		s.gamma, s.keep = t.number("Gamma"), t.number("SeasonKeep")
		s.now, s.left = s.first().Add(b.Arg("Phase").Mul(b.Arg("Dim"))).Var(), b.Arg("Period").Sub(b.Arg("Phase")).Var()
	}
	return s
}

func (s season) first() simd.Ptr {
	return s.t.place("Season", s.t.b.Arg("Period").Mul(s.t.b.Arg("Dim")))
}

func (s season) term() doubles {
	if s.kind == noSeason {
		return nil
	}
	return s.t.loadChannels(s.now, simd.F64)
}

func (s season) apply(x, term doubles) doubles  { return s.combine(x, term, doubles.add, doubles.mul) }
func (s season) remove(x, term doubles) doubles { return s.combine(x, term, doubles.sub, doubles.div) }

func (s season) combine(x, y doubles, additively, multiplicatively func(x, y doubles) doubles) doubles {
	switch s.kind {
	case additive:
		return additively(x, y)
	case multiplicative:
		return multiplicatively(x, y)
	}
	return x
}

func (s season) learn(x, expected, term doubles) {
	if s.kind != noSeason {
		s.t.storeChannels(s.now, s.remove(x, expected).mul(s.gamma).add(term.mul(s.keep)))
	}
}

func (s season) turn() {
	if s.kind == noSeason {
		return
	}
	b := s.t.b
	s.now.Advance(b.Arg("Dim"))
	s.left.Step(-1)
	b.Rarely(s.left.IsZero(), func() {
		s.now.Set(s.first())
		s.left.Set(b.Arg("Period"))
	})
}
