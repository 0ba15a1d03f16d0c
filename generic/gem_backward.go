package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// GeMBackward writes dx = dy·(x/y)^(p−1)/n, the gradient of [GeM] by its values, unless dx is nil.
// It returns the gradient by p, summed over the batch. See kernels.GeMBackward.
func GeMBackward[F Float](dx []F, b Batch[F], p, eps float64, dy []F) (dp float64) {
	check.GeMBackward("generic.GeMBackward", dx, b.checked(), p, eps, dy)
	if b.checked().Positions() == 0 {
		return 0
	}
	// Nearer to 0, dp would lose more to cancellation than it changes.
	p = math.Copysign(max(math.Abs(p), 1e-8), p)
	it := b.items()
	defer it.close()
	var total tally
	for it.next() {
		out, kept := it.span(dx, it.dim), it.n
		for c := 0; c < it.dim && kept > 0; c++ {
			x, dy := it.channel(c), float64(it.pooled(dy)[c])
			logs := it.weights()
			g := newGeMColumn(logs, x, p, eps)
			total.add(dy * g.byP())
			if out != nil {
				share := dy / float64(kept)
				for k, x := range x {
					out[it.place(k)*it.dim+c] = F(share * g.byValue(float64(x), logs[k]))
				}
			}
		}
		if out != nil {
			it.clearMasked(out, it.dim)
		}
	}
	b.checked().ClearGaps(dx, b.Dim)
	return total.value()
}

// gemColumn is the mean of one channel, y = pivot·M^(1/p). M is the mean of eᵘ, with u = p·ln(x/pivot) at most 0.
type gemColumn struct {
	p, eps  float64
	pivot   float64 // NaN if a value is NaN or +Inf
	logMean float64 // ln M
	logY    float64 // ln(y/pivot)
	moment  float64 // Σeᵘ·u/Σeᵘ
}

// newGeMColumn also sets logs to ln(x/pivot).
func newGeMColumn[F Float](logs []float64, x []F, p, eps float64) gemColumn {
	g := gemColumn{p: p, eps: eps, pivot: max(greatest(x), eps)}
	if !arith.IsFinite(g.pivot) {
		g.pivot = math.NaN()
	} else if p < 0 {
		g.pivot = max(least(x, 1), eps)
	}
	for k, x := range x {
		logs[k] = g.logRatio(atLeast(x, eps))
	}
	var powers, moment tally
	for _, log := range logs {
		if power := portable.Exp(p * log); power != 0 { // 0·log 0 is 0
			powers.add(power)
			moment.add(power * (p * log))
		}
	}
	n := float64(len(x))
	g.logMean, g.moment = portable.Log(powers.value()/n), moment.value()/powers.value()
	if powers.value() > 0.9*n { // M − 1 needs digits that M lacks
		var excess tally
		for _, log := range logs {
			excess.add(portable.Expm1(p * log))
		}
		g.logMean = portable.Log1p(excess.value() / n)
	}
	g.logY = g.logMean / p
	return g
}

// logRatio is ln(x/pivot), in which zeros count as equal.
func (g *gemColumn) logRatio(x float64) float64 {
	if x == g.pivot {
		return 0
	}
	return portable.LogRatio(x, g.pivot)
}

// byP is ∂y/∂p.
func (g *gemColumn) byP() float64 {
	return portable.Exp(portable.Log(g.pivot)+g.logY) * (g.moment - g.logMean) / g.p / g.p
}

// byValue is n·∂y/∂x = (x/y)^(p−1), given log = ln(x/pivot).
func (g *gemColumn) byValue(x, log float64) float64 {
	switch {
	case math.IsNaN(g.pivot):
		return g.pivot
	case x < g.eps:
		return 0
	case g.p == 1:
		return 1
	}
	return portable.Exp((g.p - 1) * (log - g.logY))
}
