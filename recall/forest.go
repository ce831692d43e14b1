package recall

import (
	"encoding/binary"
	"math"
)

// TreeDepth is how many questions a tree asks. It asks the same ones on every path, so it is a small table.
const TreeDepth = 6

// A Tree compares TreeDepth features with their thresholds. Bit i of the leaf's number is set if feature i is above.
type Tree struct {
	Features   [TreeDepth]uint8
	Thresholds [TreeDepth]float32
	Leaves     [1 << TreeDepth]float32
}

// A Forest is trees in little-endian binary, which is read in place: parsing them would cost a prompt more than using them.
type Forest string

const (
	thresholdsAt = TreeDepth
	leavesAt     = thresholdsAt + 4*TreeDepth
	treeSize     = leavesAt + 4<<TreeDepth
)

// With returns the forest with one more tree.
func (f Forest) With(t Tree) Forest {
	encoded, _ := binary.Append(nil, binary.LittleEndian, t) // a Tree has a fixed size
	return f + Forest(encoded)
}

func (f Forest) number(at int) float32 {
	return math.Float32frombits(uint32(f[at]) | uint32(f[at+1])<<8 | uint32(f[at+2])<<16 | uint32(f[at+3])<<24)
}

// leaf returns where the first tree puts a passage.
func (f Forest) leaf(features []float32) (leaf int) {
	for level := range TreeDepth {
		if features[f[level]] > f.number(thresholdsAt+4*level) {
			leaf |= 1 << level
		}
	}
	return leaf
}

func (f Forest) score(features []float32) (sum float32) {
	for ; f != ""; f = f[treeSize:] {
		sum += f.number(leavesAt + 4*f.leaf(features))
	}
	return sum
}

// addShares credits each feature with how much its answer moved the mean of the leaves still within reach.
func (f Forest) addShares(shares, features []float32) {
	for ; f != ""; f = f[treeSize:] {
		var means [TreeDepth + 1]float32
		reached := f.leaf(features)
		for leaf := range 1 << TreeDepth {
			for level := 0; level <= TreeDepth && (leaf^reached)&(1<<level-1) == 0; level++ {
				means[level] += f.number(leavesAt+4*leaf) / float32(int(1)<<(TreeDepth-level))
			}
		}
		for level := range TreeDepth {
			shares[f[level]] += means[level+1] - means[level]
		}
	}
}
