package jarreach

import (
	"iter"
	mathbits "math/bits"
)

// bits is a set of small numbers.
type bits []uint64

func (b bits) has(i int) bool { return b.word(i>>6)&(1<<(i&63)) != 0 }

func (b bits) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

// add reports whether the number is new.
func (b *bits) add(i int) bool {
	if b.has(i) {
		return false
	}
	b.or(i>>6, 1<<(i&63))
	return true
}

func (b *bits) or(i int, word uint64) {
	if i >= len(*b) {
		*b = append(*b, make(bits, i+1-len(*b))...)
	}
	(*b)[i] |= word
}

func (b bits) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + mathbits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
