package read

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Kept makes the bitmap of positions lo to hi, whatever the mask, in the first mask.WordsFor(hi−lo) of some words.
func Kept[F view.Float](path isa.Path, words []uint64, b *view.Batch[F], lo, hi int) mask.Bitmap {
	kept := mask.Bitmap{Words: words[:mask.WordsFor(hi-lo)], First: lo}
	switch {
	case lo == hi:
	case mask.IsFlags(b.Mask):
		scanFlags(path, words, &b.Mask, lo, hi-lo)
	case mask.IsLengths(b.Mask):
		clear(kept.Words)
		keepLengths(kept, &b.Mask, b.Len, hi)
	default:
		clear(kept.Words)
		kept.Keep(lo, hi)
	}
	return kept
}

// keepLengths sets the bits that a mask of lengths keeps, up to position hi, in a bitmap that is clear. Items have length positions.
func keepLengths(kept mask.Bitmap, m *mask.Mask, length, hi int) {
	var room [listedItems]int
	for item, end := kept.First/length, (hi-1)/length+1; item < end; item += listedItems {
		lengths, start := room[:min(listedItems, end-item)], item*length
		mask.Integers(*m).CopyTo(lengths, item)
		if length < 64 && start >= kept.First && start+len(lengths)*length <= hi {
			keepShortLengths(kept.Words, uint(start-kept.First), lengths, uint(length))
			continue
		}
		for _, n := range lengths {
			kept.Keep(max(start, kept.First), min(start+n, hi))
			start += length
		}
	}
}

// keepShortLengths gathers the bits of several items in a register, so that none waits for the store before it.
func keepShortLengths(words []uint64, bit uint, lengths []int, length uint) {
	at, used := bit/64, bit%64
	word := words[at]
	for _, n := range lengths {
		ones := uint64(1)<<(uint(n)%64) - 1
		word |= ones << (used % 64)
		if used += length; used >= 64 {
			words[at] = word
			at, used = at+1, used-64
			word = ones >> ((length - used) % 64)
		}
	}
	words[at] = word
}

// repeats spread the bits of a flag of each size over a word.
var repeats = [...]uint64{1: 0x0101010101010101, 2: 0x0001000100010001, 4: 0x0000000100000001, 8: 1}

// scanFlags sets the first n bits of words from a mask of flags, from flag lo on.
func scanFlags(path isa.Path, words []uint64, m *mask.Mask, lo, n int) {
	if mask.KindOf(*m) == mask.SetBits || !path.SIMD() {
		for done := 0; done < n; done += 64 {
			words[done/64] = mask.Word(m, lo+done, min(n-done, 64))
		}
		return
	}
	// The loop takes whole groups, and so may read on into the next item.
	const perCall = 1 << 11
	groups := int(min(uint(n+loop.FlagGroup-1), uint(mask.Len(*m)-lo)) / loop.FlagGroup)
	for group := 0; group < groups; group += perCall {
		size, significant := mask.Layout(*m)
		first := group * loop.FlagGroup
		var args loop.KeptFlags
		args.Flags, args.Size, args.Significant = unsafe.Pointer(&mask.Bytes(*m)[(lo+first)*size]), size, significant*repeats[size]
		args.Kept, args.Groups = &words[first/64], min(perCall, groups-group)
		if mask.KindOf(*m) == mask.Numbers {
			wavg.On(path).KeptNumbers(&args)
		} else {
			wavg.On(path).KeptFlags(&args)
		}
	}
	if done := groups * loop.FlagGroup; done < n { // the mask ends within this group
		word, shift := &words[done/64], done%64
		*word = *word&(1<<shift-1) | mask.Word(m, lo+done, n-done)<<shift
	}
}
