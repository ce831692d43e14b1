package meaning

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Code is a vector in two bits a dimension, as the index keeps it for each passage. The zero Code has no meaning.
type Code [2]plane

// A plane has one bit of each dimension.
type plane [Dimensions / 64]uint64

func (p plane) count() int { return bits.OnesCount64(p[0]) + bits.OnesCount64(p[1]) }

func (p plane) shared(other plane) int { return plane{p[0] & other[0], p[1] & other[1]}.count() }

// The steps that lose least of normally spread values in two and four bits, in standard deviations,
// and the share of a cosine that is left then.
const codeStep, probeStep, likenessLeft = 0.996, 0.335, 0.87

// quantise rounds each dimension to one of evenly spaced levels around zero, and sets the planes to the levels' bits.
func (v *Vector) quantise(planes []plane, step float32) {
	length, levels := v.Length(), 1<<len(planes)
	if length == 0 {
		return
	}
	scale := float32(math.Sqrt(Dimensions)) / step / length
	var rounded [Dimensions]byte
	for i, value := range v {
		rounded[i] = byte(max(min(int(float32(float32(value)*scale)+float32(levels/2)), levels-1), 0))
	}
	const lowBits = 0x0101010101010101
	for i := range Dimensions / 8 {
		eight := binary.LittleEndian.Uint64(rounded[8*i:])
		for bit := range planes {
			planes[bit][i/8] |= eight >> bit & lowBits << (i % 8)
		}
	}
}

// Code returns the vector's code.
func (v *Vector) Code() (c Code) {
	v.quantise(c[:], codeStep)
	return c
}

// A Probe is a vector in four bits a dimension, for comparing with many codes.
type Probe struct {
	planes [4]plane
	// total is the sum of its levels.
	total int
}

// Probe returns the vector's probe.
func (v *Vector) Probe() (p Probe) {
	v.quantise(p.planes[:], probeStep)
	for bit, plane := range p.planes {
		p.total += plane.count() << bit
	}
	return p
}

// Likeness estimates the cosine of the two vectors, to about 0.03.
func (p *Probe) Likeness(c *Code) float32 {
	total := c[0].count() + 2*c[1].count()
	if total == 0 || p.total == 0 {
		return 0
	}
	product := 0
	for bit, plane := range p.planes {
		product += (plane.shared(c[0]) + 2*plane.shared(c[1])) << bit
	}
	// Levels count from the lowest, and their middles are 1.5 and 7.5.
	centred := 4*product - 6*p.total - 30*total + 45*Dimensions
	return float32(centred) * (codeStep * probeStep / likenessLeft / 4 / Dimensions)
}
