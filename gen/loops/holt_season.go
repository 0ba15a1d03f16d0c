package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
)

type seasonKind int

const (
	noSeason seasonKind = iota
	additive
	multiplicative
)

// eachSeasonKind writes body for each kind of season that a loop.Seasons can describe.
func eachSeasonKind(b *simd.Builder, body func(kind seasonKind)) {
	b.IfElse(b.Arg("Period").IsZero(), func() { body(noSeason) }, func() {
		b.IfElse(b.Arg("Multiplicative").IsZero(), func() { body(additive) }, func() { body(multiplicative) })
	})
}

// seasonalSteps writes the steps of a walk for each kind of season, which it turns after each step.
func seasonalSteps(t *skeleton.Timeline, body func(now skeleton.Moment, kind seasonKind, s *season)) {
	eachSeasonKind(t.B, func(kind seasonKind) {
		s := newSeason(t, kind)
		t.Steps(func(now skeleton.Moment) {
			body(now, kind, s)
			s.turn()
		})
	})
}

// apply is the prediction from a level and a seasonal term.
func (kind seasonKind) apply(level, term skeleton.Doubles) skeleton.Doubles {
	switch kind {
	case additive:
		return level.Add(term)
	case multiplicative:
		return level.Mul(term)
	}
	return level
}

// A season goes round the entries of a loop.Seasons beside a timeline. The methods of a nil one write nothing.
type season struct {
	t     *skeleton.Timeline
	scale skeleton.Float // additive terms are shrunk as the values are
	now   simd.Ptr
	left  simd.Int // steps until it starts over
}

func newSeason(t *skeleton.Timeline, kind seasonKind) *season {
	if kind == noSeason {
		return nil
	}
	s, b := &season{t: t}, t.B
	if kind == additive {
		s.scale = t.Float
	}
	s.now, s.left = s.first().Add(b.Arg("Phase").Mul(t.Dim)).Var(), b.Arg("Period").Sub(b.Arg("Phase")).Var()
	return s
}

func (s *season) first() simd.Ptr {
	return s.t.Place("Season", s.t.B.Arg("Period").Mul(s.t.Dim))
}

func (s *season) term() skeleton.Doubles {
	if s == nil {
		return nil
	}
	return s.scale.Shrunk(s.t.LoadChannels(s.now, simd.F64))
}

func (s *season) learn(term skeleton.Doubles) {
	if s != nil {
		s.t.StoreChannels(s.now, s.scale.Grown(term))
	}
}

func (s *season) turn() {
	if s == nil {
		return
	}
	b := s.t.B
	s.now.Advance(s.t.Dim)
	s.left.Step(-1)
	b.Rarely(s.left.IsZero(), func() {
		s.now.Set(s.first())
		s.left.Set(b.Arg("Period"))
	})
}
