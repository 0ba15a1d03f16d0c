package check

// NewAttention checks the arguments of the function of that name, and returns the Dim that they imply.
func NewAttention[F Float](fn Func, w, bias, v []F) (dim int) {
	fn.AtLeast("len(v)", len(v), 1)
	if bias != nil {
		fn.Len("bias", len(bias), "len(v)", len(v))
	}
	return fn.Rows("w", len(w), "len(v)", len(v))
}

// AttentionScores checks the arguments of Scores for an Attention over dim channels, and returns dst.
func AttentionScores[F Float](fn Func, dst []F, b *Batch[F], dim int) []F {
	attended(fn, b, dim)
	return perPositionOutput(fn, dst, positionsFormula(b), b.Positions(), b)
}

// AttentionPool checks the arguments of Pool for an Attention over dim channels, and returns dst.
func AttentionPool[F Float](fn Func, dst, weights []F, b *Batch[F], dim int) []F {
	attended(fn, b, dim)
	return PooledWithWeights(fn, dst, weights, b)
}

func attended[F Float](fn Func, b *Batch[F], dim int) {
	Shape(fn, b)
	if b.Dim != dim && b.Positions() > 0 {
		fn.Panicf("Dim is %d, want len(w)/len(v) = %d", b.Dim, dim)
	}
}

// AttentionSet checks new parameters for an Attention of so many hidden units over dim channels.
func AttentionSet[F Float](fn Func, w, bias, v []F, units, dim int) {
	fn.Len("v", len(v), "that of NewAttention", units)
	fn.Len("w", len(w), "that of NewAttention", units*dim)
	if bias != nil {
		fn.Len("bias", len(bias), "len(v)", units)
	}
}

// QueryPool checks the arguments of the function of that name, and returns dst.
func QueryPool[F Float](fn Func, dst, weights []F, b *Batch[F], queries []F, temperature float64) []F {
	fn.Temperature(temperature)
	Shape(fn, b)
	heads := fn.Rows("queries", len(queries), "Dim", b.Dim)
	if b.Dim > 0 {
		fn.AtLeast("len(queries)/Dim", heads, 1)
	}
	dst = pooledOutput(fn, dst, "Count×Heads×Dim", fn.Product("Count×Heads×Dim", b.Count, len(queries)), b)
	Apart(fn, "dst", dst, "queries", queries)
	if weights != nil {
		secondOutput(fn, "weights", weights, "Count×Len×Heads", fn.Product("len(weights)", b.Positions(), heads), dst, b)
		Apart(fn, "weights", weights, "queries", queries)
		inOrder(fn, b)
	}
	return dst
}
