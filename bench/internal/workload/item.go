package workload

// Item is one item of a batch, with its part of the output.
type Item struct {
	Index, Len, Dim int
	Out, X, Weights []float32
	Keep            []int64

	ids []int32 // if not nil, X is the table that they name rows of
}

// Keeps reports whether the mask keeps position t.
func (it *Item) Keeps(t int) bool { return it.Keep == nil || it.Keep[t] != 0 }

// Row is the Dim values at position t.
func (it *Item) Row(t int) []float32 {
	if it.ids != nil {
		t = int(it.ids[t])
	}
	return it.X[t*it.Dim:][:it.Dim]
}

// span is the positions of an item, masked or not.
func (d *Data[F]) span(item int) (start, end int) {
	if d.Offsets != nil {
		return int(d.Offsets[item]), int(d.Offsets[item+1])
	}
	return item * d.Len, (item + 1) * d.Len
}

// EachItem returns a function that calls do on every item.
// As a user's code would have to, that function first converts an item that is not stored as float32.
func EachItem(d *Input, do func(*Item)) func() { return EachWidened(d, d.Stored.plainWiden, do) }

// Widener fills dst with the stored values from start on.
type Widener func(dst []float32, start int)

// EachWidened is EachItem with another conversion.
func EachWidened(d *Input, widen Widener, do func(*Item)) func() {
	inPlace := d.Type == Float32 && (d.TableRows == 0 || d.Kernel.is(byRows) && d.Dim > 1)
	items, out, converted := make([]Item, d.Count), Split(d.Out, len(d.Out)/d.Count), []float32(nil)
	if !inPlace {
		converted = make([]float32, d.Len*d.Dim)
	}
	for i := range items {
		start, end := d.span(i)
		it := Item{Index: i, Len: end - start, Dim: d.Dim, Out: out[i], X: d.X[start*d.Dim : end*d.Dim]}
		if d.Weights != nil {
			it.Weights = d.Weights[start:end]
		}
		if d.Keep != nil {
			it.Keep = d.Keep[start:end]
		}
		if !inPlace {
			it.X = converted[:len(it.X)]
		} else if d.TableRows > 0 {
			it.X, it.ids = d.Table, d.IDs[start:end]
		}
		items[i] = it
	}
	return func() {
		for i := range items {
			if !inPlace {
				convertItem(d, widen, &items[i])
			}
			do(&items[i])
		}
	}
}

func convertItem(d *Input, widen Widener, it *Item) {
	start, end := d.span(it.Index)
	if d.TableRows == 0 {
		widen(it.X, start*d.Dim)
		return
	}
	for t, id := range d.IDs[start:end] {
		widen(it.Row(t), int(id)*d.Dim)
	}
}

// PerItem is the Binder of a loop that needs no scratch.
func PerItem(do func(*Item)) Binder { return func(d *Input) func() { return EachItem(d, do) } }
