package meaning

import (
	"math"

	"memfs/internal/text"
)

// Dimensions is the length of a vector.
const Dimensions = 128

// A Vector is the sum of a text's words. Only its direction matters.
type Vector [Dimensions]int16

// mostWords is how many words of a text count. More would overflow a sum, and blur it besides.
const mostWords = 255

// OfText returns the vector of a short text.
func OfText(s string) Vector { return Of(text.Tokens(s)) }

// Of returns the vector of a text's tokens.
func Of(tokens []text.Token) (v Vector) {
	var sum sum
	pairBefore := false
	for i := 0; i < len(tokens) && sum.count < mostWords; i++ {
		if tokens[i].Kind == text.Pair { // it was dealt with at its first character
			continue
		}
		pair, pairAfter := Word(0), false
		if i+1 < len(tokens) && tokens[i+1].Kind == text.Pair {
			pair, pairAfter = Lookup(tokens[i+1].Term)
		}
		if pairAfter {
			sum.add(pair.values(), 0)
		}
		// A character counts once: by itself, through one pair, or through two pairs less itself.
		if pairBefore == pairAfter {
			if word, ok := Lookup(tokens[i].Term); ok && pairAfter {
				sum.add(word.values(), math.MaxUint64)
			} else if ok {
				sum.add(word.values(), 0)
			}
		}
		pairBefore = pairAfter
	}
	return sum.vector()
}

// A sum adds four dimensions at a time, each in 16 bits of a machine word.
type sum struct {
	even, odd       [Dimensions / 8]uint64
	count, inverted int
}

// add adds a word or, with all bits of invert set, takes it away.
func (s *sum) add(values string, invert uint64) {
	const lowBytes = 0x00FF00FF00FF00FF
	_ = values[Dimensions-1]
	for i := range s.even {
		eight := uint64At(values[8*i:]) ^ invert
		s.even[i] += eight & lowBytes
		s.odd[i] += eight >> 8 & lowBytes
	}
	s.count, s.inverted = s.count+1, s.inverted+int(invert&1)
}

func (s *sum) vector() (v Vector) {
	offset := uint64(s.count*zero - s.inverted)
	for i := range s.even {
		for lane := range 4 {
			v[8*i+2*lane] = int16(s.even[i]>>(16*lane) - offset)
			v[8*i+2*lane+1] = int16(s.odd[i]>>(16*lane) - offset)
		}
	}
	return v
}

func (v *Vector) dot(other *Vector) float64 {
	var product int64
	for i := 0; i < Dimensions; i += 4 {
		product += int64(v[i])*int64(other[i]) + int64(v[i+1])*int64(other[i+1]) +
			int64(v[i+2])*int64(other[i+2]) + int64(v[i+3])*int64(other[i+3])
	}
	return float64(product)
}

// Length grows with how much a text says.
func (v *Vector) Length() float32 { return float32(math.Sqrt(v.dot(v))) }

// Unit returns the vector at a length of 1, unless it is empty.
func (v *Vector) Unit() (unit [Dimensions]float32) {
	scale := 1 / max(v.Length(), 1)
	for i, value := range v {
		unit[i] = float32(value) * scale
	}
	return unit
}

// Likeness is the cosine of two vectors, and 0 if either is empty.
func (v *Vector) Likeness(other *Vector) float32 {
	return cosine(v.dot(other), v.dot(v), other.dot(other))
}

// A Measured is a vector with its length, for comparing with many others.
type Measured struct {
	Vector
	square float64
}

// Measured returns the vector with its length.
func (v Vector) Measured() Measured { return Measured{v, v.dot(&v)} }

// Likeness is that of the vectors.
func (m *Measured) Likeness(other *Measured) float32 {
	return cosine(m.dot(&other.Vector), m.square, other.square)
}

func cosine(product, square, otherSquare float64) float32 {
	return float32(product / math.Sqrt(square*otherSquare+1))
}

// Plus returns the vector of two texts together.
func (v *Vector) Plus(other *Vector) (both Vector) {
	for i := range v {
		both[i] = int16(max(min(int(v[i])+int(other[i]), math.MaxInt16), math.MinInt16))
	}
	return both
}
