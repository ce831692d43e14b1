package consolidate

import (
	"slices"

	"memfs/archive"
)

// An assistant repeats what it is told, in its own words. Retiring a statement must retire those echoes, also the
// ones that come later, so the event keeps fingerprints of the statement's words.

// Fingerprints returns short hashes of the words that a sentence would have to hold to repeat the given one.
func Fingerprints(quote string) (prints []string) {
	const most = 24
	for _, w := range readWords(readSentence(quote).fact).words {
		prints = append(prints, Digest(6, w.form))
	}
	prints = slices.Compact(slices.Sorted(slices.Values(prints)))
	return prints[:min(most, len(prints))]
}

// Repeats reports whether a sentence holds the fingerprinted words. Of a long statement it may miss one in five.
func Repeats(sentence string, prints []string) bool { return holdsMost(allPrints(sentence), prints) }

func allPrints(sentence string) (prints []string) {
	for _, w := range readWords(sentence).words {
		prints = append(prints, Digest(6, w.form))
	}
	return prints
}

func holdsMost(have, wanted []string) bool {
	missing := 0
	for _, fingerprint := range wanted {
		if !slices.Contains(have, fingerprint) {
			missing++
		}
	}
	return len(wanted) >= fewestWords && missing*5 <= len(wanted)-1
}

// Echo returns the event in force that retired what a reply's sentence repeats, or nil. A sentence that also
// holds what the correction added is about the change, and stands.
func (l *Ledger) Echo(sentence string, sees func(project string) bool) *archive.Event {
	have := allPrints(sentence)
	for _, fingerprint := range have {
		for _, e := range l.Events(archive.RetiredWordKey(fingerprint)) {
			if !holdsMost(have, e.Words) || !l.InForce(e) {
				continue
			}
			if old := l.status(e.Record); old.Status == Active || old.Status != "" && !sees(old.Project) {
				continue // it was said again since, or in another project
			}
			successor := l.Successor(e)
			if successor == nil || !slices.ContainsFunc(readWords(successor.Fact).words, func(w word) bool {
				return w.kind != plainWord && !slices.Contains(e.Words, Digest(6, w.form)) && slices.Contains(have, Digest(6, w.form))
			}) {
				return e
			}
		}
	}
	return nil
}
