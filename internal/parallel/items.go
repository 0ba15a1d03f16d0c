package parallel

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/view"
)

// A Task is a part of a batch that one goroutine takes: a strip of channels of the items [Item, End).
type Task struct {
	Item, End         int
	Channel, Channels int
	Threads           int // how many goroutines the task may use in turn: 1, unless it is a single long item
}

// All is the task of a call that has no threads.
func All[F view.Float](b *view.Batch[F]) Task { return Task{End: b.Count, Channels: b.Dim, Threads: 1} }

// A Cut says how an engine's work may be divided, besides between items.
type Cut struct {
	Strip int // channels are divided at multiples of this, or not at all if it is 0
	Long  int // the engine can share the parts of an item with more positions than this, or of none if it is 0
}

// Items covers a batch with tasks of about equal size, on several goroutines. The tasks vary with the thread count,
// so results must not depend on them. A long item that would outlast the rest comes last, with all its channels and all the threads.
//
// Like Do it allocates, and moves what work uses to the heap: call it only when threads > 1, from a function that has copies of its own.
func Items[F view.Float](threads int, b *view.Batch[F], cut Cut, work func(Task)) {
	strip := max(b.Dim, 1)
	if cut.Strip > 0 {
		strip = min(cut.Strip, strip)
	}
	strips, effort := max(arith.DivideUp(b.Dim, strip), 1), b.Effort()
	size := effort/max(2*SharesPerThread*threads/strips, 1) + 1
	var ranges [][2]int
	var longItems []int
	for first := 0; first < b.Count; {
		end, taken := rangeFrom(b, first, size)
		if end == first+1 && cut.Long > 0 && taken > max(cut.Long, effort/(SharesPerThread*threads)*strips) {
			longItems = append(longItems, first)
		} else {
			ranges = append(ranges, [2]int{first, end})
		}
		first = end
	}
	Do(threads, len(ranges)*strips, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			items, channel := ranges[i/strips], i%strips*strip
			work(Task{items[0], items[1], channel, min(strip, b.Dim-channel), 1})
		}
	})
	for _, item := range longItems {
		work(Task{item, item + 1, 0, b.Dim, threads})
	}
}

// rangeFrom takes items from first on, at least one, until their effort would pass a size.
func rangeFrom[F view.Float](b *view.Batch[F], first, size int) (end, effort int) {
	if !b.IsSplit() {
		n := min(max(size/(b.Len+1), 1), b.Count-first)
		return first + n, n * (b.Len + 1)
	}
	for end = first; end < b.Count; end++ {
		lo, hi := b.Span(end)
		if end > first && effort+hi-lo >= size {
			break
		}
		effort += hi - lo + 1
	}
	return end, effort
}
