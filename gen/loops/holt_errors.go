package loops

import (
	"reflect"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops of Fit have a candidate, which is a set of coefficients, in each lane.

var HoltErrors = define[loop.HoltErrors]("HoltErrors", "moves each candidate through the steps of one series, and adds up its squared errors.", func(b *simd.Builder) {
	eachCandidateStrip(b, b.Arg("Count"), func(first simd.Int) { holtErrors(newCandidateWalk(b, first)) })
})

var HoltSlopes = define[loop.HoltErrors]("HoltSlopes", "carries the slopes of half the squared errors with respect to the state back through the steps that HoltErrors taped.", func(b *simd.Builder) {
	eachCandidateStrip(b, b.Arg("Count"), func(first simd.Int) { holtSlopes(newCandidateWalk(b, first)) })
})

var CandidateDot = define[loop.CandidateVectors]("CandidateDot", "adds to Dst each candidate's dot product of X and Y.", func(b *simd.Builder) {
	eachCandidateStrip(b, b.Int(loop.Candidates), func(first simd.Int) {
		x, y := b.Pointer("X").Add(first).Var(), b.Pointer("Y").Add(first).Var()
		sums := loadStrip(b, b.Pointer("Dst").Add(first)).Vars()
		eachEntry(b, []simd.Ptr{x, y}, func(i, at int) { sums[i].Set(x.At(at).Load().MulAdd(y.At(at).Load(), sums[i])) })
		for i, sum := range sums {
			b.Pointer("Dst").Add(first).At(i * b.Lanes(simd.F64)).Store(sum)
		}
	})
})

var CandidateAddScaled = define[loop.CandidateVectors]("CandidateAddScaled", "adds to Dst each candidate's X times its one value of Y.", func(b *simd.Builder) {
	eachCandidateStrip(b, b.Int(loop.Candidates), func(first simd.Int) {
		dst, x := b.Pointer("Dst").Add(first).Var(), b.Pointer("X").Add(first).Var()
		scales := loadStrip(b, b.Pointer("Y").Add(first))
		eachEntry(b, []simd.Ptr{dst, x}, func(i, at int) { dst.At(at).Store(x.At(at).Load().MulAdd(scales[i], dst.At(at).Load())) })
	})
})

// candidateRegisters is how many registers of candidates are taken together, to hide the latency of a step.
const candidateRegisters = 4

func eachCandidateStrip(b *simd.Builder, count simd.Int, body func(first simd.Int)) {
	first := b.Int(0).Var()
	b.DoWhile(func() {
		body(first)
		first.Step(candidateRegisters * b.Lanes(simd.F64))
	}, first.Less(count))
}

func loadStrip(b *simd.Builder, p simd.Ptr) (strip skeleton.Doubles) {
	for i := range candidateRegisters {
		strip = append(strip, p.At(i*b.Lanes(simd.F64)).Load())
	}
	return strip
}

// eachEntry runs body for each register of each entry of a loop.CandidateVectors, and moves the cursors along.
func eachEntry(b *simd.Builder, cursors []simd.Ptr, body func(register, offset int)) {
	b.Repeat(b.Arg("Entries"), func() {
		for i := range candidateRegisters {
			body(i, i*b.Lanes(simd.F64))
		}
		for _, c := range cursors {
			c.Step(loop.Candidates)
		}
	})
}

// A candidateWalk takes a strip of candidates along a series. Their gains stay in memory, since the registers hold their states.
type candidateWalk struct {
	*skeleton.Timeline
	gains, x, keep, tape simd.Ptr
	level, trend         skeleton.Doubles
}

func newCandidateWalk(b *simd.Builder, first simd.Int) *candidateWalk {
	w := &candidateWalk{Timeline: skeleton.OneStrip(b, first, candidateRegisters)}
	line := b.Pointer("Line").Add(first)
	w.gains = b.Pointer("Gains").Add(first)
	w.level, w.trend = w.LoadChannels(line, simd.F64).Vars(), w.LoadChannels(line.At(loop.Candidates), simd.F64).Vars()
	w.x, w.keep = w.Follow(b.Pointer("X"), b.Arg("Stride")), w.Follow(b.Pointer("Keep"), b.Arg("Stride"))
	w.tape = w.Follow(b.Pointer("Tape").Add(first), b.Arg("TapeStride"))
	return w
}

// load and store move register i of the strip that p points to.
func (w *candidateWalk) load(p simd.Ptr, i int) skeleton.Doubles {
	return skeleton.Doubles{p.At(i * w.B.Lanes(simd.F64)).Load()}
}

func (w *candidateWalk) store(p simd.Ptr, i int, x skeleton.Doubles) {
	p.At(i * w.B.Lanes(simd.F64)).Store(x[0])
}

// eachRegister updates the level and the trend one register after another, so that few values are live at once.
func (w *candidateWalk) eachRegister(step func(i int, s holtState, g gains) holtState) {
	for i := range w.level {
		g := func(name string) skeleton.Doubles {
			field, _ := reflect.TypeFor[loop.CandidateGains]().FieldByName(name)
			return w.load(w.gains.At(field.Index[0]*loop.Candidates), i)
		}
		next := step(i, holtState{level: w.level[i : i+1], trend: w.trend[i : i+1]}, g)
		w.level[i].Set(next.level[0])
		w.trend[i].Set(next.trend[0])
	}
}

func (w *candidateWalk) storeLine() {
	line := w.B.Pointer("Line").Add(w.Channel)
	w.StoreChannels(line, w.level.Flushed())
	w.StoreChannels(line.At(loop.Candidates), w.trend.Flushed())
}

// correctByMiss is holtState.correct for an additive season or none, in the shorter form that adds a share of the error to each part.
func (s holtState) correctByMiss(x skeleton.Doubles, g gains) (miss skeleton.Doubles, next holtState) {
	if s.term != nil {
		x = x.Sub(s.term)
	}
	if miss = x.Sub(s.level); s.term != nil {
		next.term = miss.MulAdd(g("Gamma"), s.term)
	}
	next.level, next.trend = miss.MulAdd(g("Alpha"), s.level), miss.MulAdd(g("TrendGain"), s.trend)
	return miss, next
}

func (w *candidateWalk) value() skeleton.Doubles { return skeleton.Doubles{w.x.Splat()} }

// What the tape holds for a step of a multiplicative season, at these offsets.
const (
	tapedLevel = iota * loop.Candidates
	tapedTerm
	tapedRatio // the value over the square of the prediction, or 0 if that is next to nothing
)

// separate is holtState.separate for register i of a multiplicative season, with one division for two. It also tapes the step.
func (w *candidateWalk) separate(i int, s holtState, predicted simd.Vec) (level, term skeleton.Doubles) {
	const largestInverse = 0x1p500 // its square is finite
	b, ratio := w.B, w.tape.At(tapedRatio)
	w.store(w.tape.At(tapedLevel), i, s.level)
	w.store(w.tape.At(tapedTerm), i, s.term)
	inverse := skeleton.Doubles{b.F64(1).Div(predicted)}
	quotient := w.value().Mul(inverse)
	w.store(ratio, i, quotient.Mul(inverse))
	tiny := []simd.Cond{inverse[0].Abs().Greater(b.F64(largestInverse))}
	level, term = quotient.Mul(s.level).Vars(), quotient.Mul(s.term).Vars()
	b.Rarely(skeleton.AnyOf(tiny), func() {
		w.store(ratio, i, w.load(ratio, i).Where(tiny, skeleton.Doubles{b.F64(0)}))
		dividedLevel, dividedTerm := s.separate(w.value(), multiplicative)
		level.Set(level.Where(tiny, dividedLevel))
		term.Set(term.Where(tiny, dividedTerm))
	})
	return level, term
}

func holtErrors(w *candidateWalk) {
	squares := w.LoadChannels(w.B.Pointer("Squares").Add(w.Channel), simd.F64).Vars()
	seasonalSteps(w.Timeline, func(_ skeleton.Moment, kind seasonKind, season *season) {
		w.B.IfElse(w.keep.LoadInt().IsZero(), func() {
			w.eachRegister(func(_ int, s holtState, g gains) holtState { return s.coast(g) })
		}, func() {
			w.eachRegister(func(i int, s holtState, g gains) holtState {
				if s = s.coast(g); season != nil {
					s.term = w.load(season.now, i)
				}
				count := func(miss skeleton.Doubles) { squares[i].Set(miss[0].MulAdd(miss[0], squares[i])) }
				var next holtState
				if kind == multiplicative {
					predicted := s.level.Mul(s.term)
					count(w.value().Sub(predicted))
					level, term := w.separate(i, s, predicted[0])
					next = s.approach(level, term, g)
				} else {
					var miss skeleton.Doubles
					miss, next = s.correctByMiss(w.value(), g)
					w.store(w.tape, i, miss)
					count(miss)
				}
				if season != nil {
					w.store(season.now, i, next.term)
				}
				return next
			})
		})
	})
	w.storeLine()
	w.StoreChannels(w.B.Pointer("Squares").Add(w.Channel), squares)
}

// holtSlopes is the chain rule, applied to the steps of holtErrors from the last to the first. Its state holds slopes.
func holtSlopes(w *candidateWalk) {
	beforeCoasting := func(s holtState, g gains) holtState {
		return holtState{level: s.level, trend: s.level.Add(s.trend).Mul(g("Phi"))}
	}
	seasonalSteps(w.Timeline, func(_ skeleton.Moment, kind seasonKind, season *season) {
		w.B.IfElse(w.keep.LoadInt().IsZero(), func() {
			w.eachRegister(func(_ int, s holtState, g gains) holtState { return beforeCoasting(s, g) })
		}, func() {
			w.eachRegister(func(i int, s holtState, g gains) holtState {
				var levelLoss, termLoss skeleton.Doubles
				if season != nil {
					s.term = w.load(season.now, i)
				}
				switch kind {
				case noSeason, additive:
					if levelLoss = w.load(w.tape, i); season != nil {
						levelLoss = s.term.MulAdd(g("Gamma"), levelLoss)
					}
					levelLoss = s.trend.MulAdd(g("TrendGain"), s.level.MulAdd(g("Alpha"), levelLoss))
					termLoss = levelLoss
				case multiplicative:
					level, term, ratio := w.load(w.tape.At(tapedLevel), i), w.load(w.tape.At(tapedTerm), i), w.load(w.tape.At(tapedRatio), i)
					miss := level.Zip3(term, w.value(), simd.Vec.NegMulAdd)
					unlessZero := func(x, factor simd.Vec) simd.Vec { return factor.NotEq(factor.Const(0)).Keep(x) }
					// The slopes with respect to what the value alone says of the level and of the term.
					ofLevel := s.level.MulAdd(g("Alpha"), s.trend.Mul(g("TrendGain"))).Zip(term, unlessZero)
					ofTerm := s.term.Mul(g("Gamma")).Zip(level, unlessZero)
					levelLoss = ofTerm.MulAdd(ratio.Mul(term), miss).MulAdd(term, ofLevel)
					termLoss = ofLevel.MulAdd(ratio.Mul(level), miss).MulAdd(level, ofTerm)
				}
				if season != nil {
					w.store(season.now, i, s.term.Sub(termLoss))
				}
				s.level = s.level.Sub(levelLoss)
				return beforeCoasting(s, g)
			})
		})
	})
	w.storeLine()
}
