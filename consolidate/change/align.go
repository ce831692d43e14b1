package change

import (
	"slices"
	"strings"
)

// A role is what a word of one statement is to the other statement.
type role uint8

const (
	besides role = iota // the other has nothing like it
	shared
	// swapped is for a word that the other lacks, but for which it has one of the same kind or a near meaning.
	swapped
	cue
)

// leastNear is the likeness of two words of one kind, such as two cities or two databases.
const leastNear = 0.45

// Holds returns how well the text holds a word, from 0 to 1.
func (w *Wording) Holds(wanted Word) float32 {
	switch {
	case slices.ContainsFunc(w.Words, func(o Word) bool { return o.Form == wanted.Form }):
		return 1
	case wanted.isQuantity():
		return 0
	case wanted.isChinese() && strings.Contains(w.lower, wanted.Form): // it was cut into other words here
		return 1
	case wanted.Kind == Plain && w.mayShareRoot(wanted) && slices.ContainsFunc(w.Words, func(o Word) bool { return shareRoot(o, wanted) }):
		return 0.6
	}
	return 0
}

func (w *Wording) has(wanted Word) bool {
	held := w.Holds(wanted)
	return held == 1 || held > 0 && !wanted.isChinese()
}

// mayShareRoot rules out most Chinese words by one search of the text.
func (w *Wording) mayShareRoot(wanted Word) bool {
	return !wanted.isChinese() || strings.ContainsFunc(wanted.Form, func(r rune) bool { return strings.ContainsRune(w.lower, r) })
}

// shareRoot joins licence and licensed, or 交付 and 交房. Launch and laundry stay apart.
func shareRoot(a, b Word) bool {
	const shortest, enough = 4, 5
	if a.isChinese() || b.isChinese() {
		return a.isChinese() && a.Kind == Plain && strings.ContainsAny(a.Form, b.Form)
	}
	root := min(len(a.Form), len(b.Form), enough)
	return root >= shortest && a.Form[:root] == b.Form[:root] && (root == enough || max(len(a.Form), len(b.Form)) <= enough)
}

// Coverage returns the weighted share of some words that the text holds.
func (w *Wording) Coverage(wanted []Word) float32 {
	var found, total float32
	for _, next := range wanted {
		found, total = found+w.Holds(next)*next.weight, total+next.weight
	}
	return found / max(total, 0.01)
}

// rolesIn says which words of a statement another has too.
func (s *Statement) rolesIn(other *Statement) []role {
	roles := make([]role, len(s.Words))
	for i, w := range s.Words {
		if other.has(w) {
			roles[i] = shared
		} else if s.isIn(w, wordsOfChange...) {
			roles[i] = cue
		}
	}
	return roles
}

// align gives each word of two statements its role, and returns the likeness of the nearest pair that was swapped,
// and of the nearest telling words that are not the same.
func align(earlier, later *Statement) (olds, news []role, nearest, nearestThings float32) {
	olds, news = earlier.rolesIn(later), later.rolesIn(earlier)
	for i, old := range earlier.Words {
		for j, next := range later.Words {
			if olds[i] == shared || olds[i] == cue || news[j] == shared || news[j] == cue || old.isQuantity() != next.isQuantity() {
				continue
			}
			likeness := earlier.wordVectors[i].Likeness(&later.wordVectors[j])
			if !old.isQuantity() {
				nearestThings = max(nearestThings, likeness*min(old.weight, next.weight))
			}
			if old.Kind != Plain && old.Kind == next.Kind || likeness >= leastNear {
				olds[i], news[j], nearest = swapped, swapped, max(nearest, likeness)
			}
		}
	}
	return olds, news, nearest, nearestThings
}
