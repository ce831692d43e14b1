// Package meaning places words and texts in a space where those of like meaning lie close, in Chinese and English alike.
//
// A text's vector is the sum of its words' vectors. Those are in table.bin, which eval/meaning trains, and which is
// searched in place: loading it would cost more than a whole prompt may.
package meaning

import (
	_ "embed"
	"math"
	"math/bits"

	"memfs/internal/text"
)

// The table has three parts: the slots of a hash table, the near words of the commonest rows, and a vector for each
// row. Rows go from the commonest term to the rarest, so that a text touches few pages.
//
//go:embed table.bin
var table string

const (
	slotCount = 1 << 18
	// A slot holds a row's number, plus one, above some bits of its term that did not choose the slot.
	checkBits = 15
	nearRows  = 1 << 16
	mostNear  = 6
	termBytes = text.TermBits / 8
	nearAt    = 4 * slotCount
	vectorsAt = nearAt + nearRows*mostNear*termBytes
	// A value is stored in a byte, as its distance from zero.
	zero = 128
)

// A Word is a row of the table. That of a pair of characters includes what the characters say.
type Word int32

// Lookup finds a term's word.
func Lookup(term text.Term) (Word, bool) {
	check := uint32(term >> (text.TermBits - checkBits))
	for at := int(term % slotCount); ; at = (at + 1) % slotCount {
		slot := uint32At(table[4*at:])
		if slot == 0 || slot%(1<<checkBits) == check {
			return Word(slot>>checkBits) - 1, slot != 0
		}
	}
}

func (w Word) values() string { return table[vectorsAt+int(w)*Dimensions:][:Dimensions] }

// Near returns the terms that mean nearly the same, in either language.
func (w Word) Near() (terms []text.Term) {
	for i := 0; w < nearRows && i < mostNear; i++ {
		stored := table[nearAt+(int(w)*mostNear+i)*termBytes:]
		if term := text.Term(uint32At(stored)) | text.Term(stored[4])<<32; term != 0 {
			terms = append(terms, term)
		}
	}
	return terms
}

// Likeness is the cosine of two words.
func (w Word) Likeness(other Word) float32 {
	mine, theirs := w.values(), other.values()
	var product, mySquare, theirSquare int32
	for i := range Dimensions {
		a, b := int32(mine[i])-zero, int32(theirs[i])-zero
		product, mySquare, theirSquare = product+a*b, mySquare+a*a, theirSquare+b*b
	}
	return float32(float64(product) / math.Sqrt(float64(mySquare)*float64(theirSquare)+1))
}

// Signs has a bit for each dimension of a word. They tell cheaply that two words are far apart.
type Signs [2]uint64

// Signs returns the word's.
func (w Word) Signs() (signs Signs) {
	const topBits = 0x8080808080808080
	values := w.values()
	for i := range 8 {
		signs[0] |= uint64At(values[8*i:]) & topBits >> i
		signs[1] |= uint64At(values[64+8*i:]) & topBits >> i
	}
	return signs
}

// MayBeNear is true of nine in ten pairs with a likeness of 0.4, and of one unrelated pair in twenty.
func (s Signs) MayBeNear(other Signs) bool {
	const mostDiffering = 54
	return bits.OnesCount64(s[0]^other[0])+bits.OnesCount64(s[1]^other[1]) <= mostDiffering
}

func uint32At(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func uint64At(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
