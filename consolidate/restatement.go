package consolidate

import (
	"slices"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// A restatement is the claim said again with one stretch replaced: "I prefer aisle seats on flights now".
// The words on both sides pin down what changed, even where the value is of no known kind.
type restatement struct {
	// out is the stretch of the claim, and in that of the message, as positions of words.
	out, in []int
	// head and tail count the words that are the same before and after.
	head, tail int
}

func (x *comparison) findRestatement() {
	r := x.align()
	if !x.replacesValue(r) {
		return
	}
	first, last := x.old.words[r.out[0]], x.old.words[r.out[len(r.out)-1]]
	joined := x.said.joint(r.in[0]) == x.old.joint(r.out[0])
	x.favour("in_place", true)
	x.favour("in_place_closely", joined && len(r.out) <= r.head+r.tail+1 && len(r.in) <= len(r.out)+1)
	if first.isQuantity() {
		return
	}
	x.stretch = text.Span{Start: x.said.words[r.in[0]].Start, End: x.said.words[r.in[len(r.in)-1]].End}
	if len(r.out) <= 2+count(first.isChinese()) { // the stretch is the value, whatever was taken for it
		divided := *x.old
		divided.divide(func(w word) bool { return within(w.Span, text.Span{Start: first.Start, End: last.End}) })
		x.old = &divided
	}
}

// align strips what the claim and the main clause have in common from both ends.
func (x *comparison) align() restatement {
	r := restatement{out: x.old.content(), in: x.said.contentIn(x.main.Span)}
	same := func(out, in int) bool { return x.old.words[r.out[out]].same(x.said.words[r.in[in]]) }
	for len(r.out) > 0 && len(r.in) > 0 && same(0, 0) {
		r.out, r.in, r.head = r.out[1:], r.in[1:], r.head+1
	}
	for len(r.out) > 0 && len(r.in) > 0 && same(len(r.out)-1, len(r.in)-1) {
		r.out, r.in, r.tail = r.out[:len(r.out)-1], r.in[:len(r.in)-1], r.tail+1
	}
	return r
}

// replacesValue reports whether what differs is one value for another, and not the subject or the verb.
func (x *comparison) replacesValue(r restatement) bool {
	const longest = 4
	if len(r.out) == 0 || len(r.in) == 0 || len(r.out) > longest || len(r.in) > len(r.out)+2 {
		return false
	}
	out, in := x.old.words[r.out[0]], x.said.words[r.in[0]]
	switch {
	case r.head+r.tail == 0 && (!x.has("adjacent") || len(r.out) > 1), slices.ContainsFunc(x.old.subject, out.same):
		return false
	case in.ended, in.arrived != x.said.words[r.in[len(r.in)-1]].arrived:
		return false
	case out.isQuantity() != in.isQuantity(), out.isQuantity() != x.old.value[0].isQuantity():
		return false // "$80 for proofreading" does not replace "$80 for consulting"
	case in.arrived:
		return in.isQuantity() || in.isChinese() || x.said.isPhrase(r.in)
	case x.said.joint(r.in[0]) != x.old.joint(r.out[0]):
		return false // "is in the safe" takes the place of "is in the drawer", and "is encrypted" does not
	case in.isQuantity():
		return true
	}
	// Of two differences, one is in what is spoken of: "send receipts to Felix", where ours was "send invoices to Greta".
	return x.old.isPhrase(r.out) && x.said.isPhrase(r.in) && !x.replacesVerb(r)
}

// replacesVerb recognises another fact about the same subject: "Dad walks two miles", 哥哥在部队瘦了.
func (x *comparison) replacesVerb(r restatement) bool {
	out, in := x.old.words[r.out[0]], x.said.words[r.in[0]]
	if joint := x.said.joint(r.in[0]); joint == "叫" || joint == "是" { // what follows is a name, whatever the dictionary says
		return false
	}
	if in.isChinese() {
		hasVerb := slices.ContainsFunc(r.out, func(i int) bool { return x.old.words[i].part == words.Verb })
		return hasVerb && r.tail == 0 || in.kind == plainWord && in.part != words.Noun || out.class != "" && len(r.out) > 1 && r.tail == 0
	}
	return out.part == words.Verb && len(r.out) > 1 && r.head > 0 && x.old.joint(r.out[0]) == ""
}
