package consolidate

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/archive"
	"memfs/internal/text"
)

// Digest returns size hexadecimal digits that stand for the parts. Ids made with it are stored, so it must never change.
func Digest(size int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:(size+1)/2])[:size]
}

// Normal reduces a sentence to its words, so that case, spacing and punctuation make no new record.
// Marks that change a meaning stay: v1.30 and v1.3.0, C++ and C#, -5 and 5.
func Normal(sentence string) string {
	var out strings.Builder
	out.Grow(len(sentence))
	for i, r := range sentence {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9', r == '+', r == '#', r == '%', r == '<', r == '>':
			out.WriteByte(byte(r))
		case r == '.' || r == '-' || r == ':' || r == '/':
			if next, _ := utf8.DecodeRuneInString(sentence[i+1:]); unicode.IsDigit(next) {
				out.WriteByte(byte(r))
			}
		case r > ' ' && (text.IsCJK(r) || unicode.IsLetter(r) || unicode.IsDigit(r)):
			out.WriteRune(text.FoldRune(r))
		}
	}
	return out.String()
}

// RecordID comes from content and scope alone, so that two machines derive the same one.
func RecordID(fact, project string) string {
	return "mem-" + Digest(12, Normal(fact), strings.ToLower(project))
}

// OccurrenceID identifies one occurrence of a sentence: by its turn where it has one, and otherwise by its date.
// Neither file nor line counts, so it survives edits around it, renames and conflict copies.
func OccurrenceID(p *archive.Passage, sentence string) string {
	switch {
	case p.Record != nil:
		return p.Record.Occurrence
	case p.Turn != "":
		return Digest(16, Normal(sentence), p.Session, p.Turn)
	}
	return Digest(16, Normal(sentence), p.Session, p.Time.String(), p.Speaker, strings.ToLower(p.Project))
}

// An Occurrence is one time that a statement was said, as far as the fold needs to know it.
type Occurrence struct {
	ID, Record, When string
	// Also is the id of the record that it would have if it were not about the user.
	Also string
	// Derived is set for a sentence of a passage, and InNote if that is in a person's own file.
	Derived, InNote bool
	// Bare are the ids by which a purge knows a note's sentence under any date: in its project, and in none.
	Bare []string
}

// OccurrenceOf returns the occurrence that a row stands for.
func OccurrenceOf(r *archive.Record) Occurrence {
	derived := r.Origin == archive.Derived
	return Occurrence{ID: r.Occurrence, Record: r.ID, When: r.When(), Derived: derived, InNote: derived && r.Turn == ""}
}

// BareIDs returns an Occurrence's Bare.
func BareIDs(p *archive.Passage, sentence string) []string {
	const shortest = 10
	if start := strings.TrimLeft(sentence, "0123456789-/.:：|[]() 年月日"); strings.ContainsAny(sentence[:len(sentence)-len(start)], "-/:日") {
		sentence = start
	}
	if archive.IsOwn(p.Path) || len(Normal(sentence)) < shortest {
		return nil
	}
	return slices.Compact([]string{RecordID(sentence, p.Project+" note"), RecordID(sentence, " note")})
}
