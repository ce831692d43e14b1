package recall

import (
	"encoding/binary"
	"math"
	"unsafe"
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

// A stored is one tree in binary. Its fixed size spares the checks of bounds.
type stored [treeSize]byte

func (f Forest) trees(yield func(*stored) bool) {
	for all := unsafe.Slice(unsafe.StringData(string(f)), len(f)); len(all) > 0 && yield((*stored)(all)); {
		all = all[treeSize:]
	}
}

func (t *stored) number(at int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(t[at:]))
}

// leaf returns where the tree puts a passage.
func (t *stored) leaf(features []float32) (leaf int) {
	for level := range TreeDepth {
		above := 0 // in this form the compiler needs no branch, which would mostly be mispredicted
		if features[t[level]] > t.number(thresholdsAt+4*level) {
			above = 1
		}
		leaf |= above << level
	}
	return leaf & (1<<TreeDepth - 1)
}

func (f Forest) score(features []float32) (sum float32) {
	for t := range f.trees {
		sum += t.number(leavesAt + 4*t.leaf(features))
	}
	return sum
}

// addShares credits each feature with how much its answer moved the mean of the leaves still within reach.
func (f Forest) addShares(shares, features []float32) {
	for t := range f.trees {
		reached := t.leaf(features)
		mean, count := t.number(leavesAt+4*reached), float32(1)
		for level := TreeDepth - 1; level >= 0; level-- {
			step, others := 2<<level, float32(0) // the leaves that the other answer leads to
			for leaf := (reached ^ 1<<level) & (step - 1); leaf < 1<<TreeDepth; leaf += step {
				others += t.number(leavesAt + 4*leaf)
			}
			moved := (mean - others/count) / 2
			shares[t[level]] += moved
			mean, count = mean-moved, 2*count
		}
	}
}
