// Package protocol is what a model is told: the five rules, the brief, the block of recalled memories, and what keeps them small and safe.
package protocol

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"memfs/internal/text"
)

// The block's tags. Nothing else that memfs says may spell them.
const (
	OpenTag  = "<retrieved-memories"
	CloseTag = "</retrieved-memories>"
)

// HostCap is the most that every host passes on whole: Codex cuts at 10,000 bytes.
const HostCap = 9800

// An Item is one memory as a model sees it.
type Item struct {
	ID, Text string
	// About is what stands in brackets before the text: type, date, speaker, source.
	About      []string
	Conditions []string
	// Conflicts are the ids of memories that say otherwise.
	Conflicts []string
	// Meant says which days its relative dates were, and Ended is the last day of a plan or rule that is over.
	Meant []string
	Ended string
	// Follows is the id of the memory that it is a later statement to.
	Follows string
	// More counts the passages that belong to it and had no room.
	More int
	// Later is the id of a later statement that may have changed it.
	Later string
	// MayChange marks one that the prompt may be changing.
	MayChange bool
	// MayForget marks one that the prompt may be asking to have forgotten.
	MayForget bool
	// Verify marks something that was true when written and is expected to change.
	Verify bool
}

func (item Item) render(language string) string {
	about := slices.DeleteFunc(append(slices.Clone(item.About), item.ID), func(s string) bool { return s == "" })
	line := "- " + item.Text
	if len(about) > 0 {
		line = "- [" + strings.ReplaceAll(strings.Join(about, " | "), "\n", " ") + "] " + item.Text
	}
	remark := func(applies bool, key, detail string) {
		if applies {
			line += " (" + strings.TrimSpace(Phrase(key, language)+detail) + ")"
		}
	}
	// A condition that the words already state need not be paid for twice.
	unstated := slices.DeleteFunc(slices.Clone(item.Conditions), func(c string) bool { return strings.Contains(item.Text, c) })
	remark(len(unstated) > 0, "conditions", ": "+strings.Join(unstated, "; "))
	remark(len(item.Meant) > 0, "meant", " "+strings.Join(item.Meant, ", "))
	remark(item.Ended != "", "ended", " "+item.Ended)
	remark(item.Follows != "", "follows", " "+item.Follows)
	remark(item.Later != "", "later", " "+item.Later)
	remark(len(item.Conflicts) > 0, "conflict", " "+strings.Join(item.Conflicts, ", "))
	remark(item.More > 0, "more", " "+strconv.Itoa(item.More))
	remark(item.MayChange, "changing", "")
	remark(item.MayForget, "forgetting", "")
	remark(item.Verify, "verify", "")
	return Escape(line) + "\n"
}

// A Message is all that memfs tells a model at one time: standing text, and then at most one block.
type Message struct {
	Language string
	// Standing is memfs's own words, such as the rules and the tone line.
	Standing []string
	// Items are in order of usefulness.
	Items []Item
}

// Render fits the message into a budget of tokens and the hosts' cap, and says which items made it.
// The least useful go first. If even the best does not fit, it is shortened, since half an answer beats none.
func (m Message) Render(budget int) (rendered string, fitted []bool) {
	standing := strings.Join(m.Standing, "\n")
	head := strings.TrimPrefix(standing+"\n"+OpenTag+">\n"+Phrase("head", m.Language)+"\n", "\n")
	fits := func(body string) bool {
		return len(head)+len(body)+len(CloseTag) <= HostCap && Tokens(head+body+CloseTag) <= budget
	}
	const shortestCut = 80
	body, fitted := "", make([]bool, len(m.Items))
	var outdated []string // these lack their later statement, and would pass for current
	for i, item := range m.Items {
		for whole := item.Text; i == 0 && !fits(item.render(m.Language)) && len(whole) > shortestCut; {
			whole = text.Cut(whole, len(whole)*4/5)
			item.Text = whole + "…"
		}
		if line := item.render(m.Language); fits(body+line) && !slices.Contains(outdated, item.ID) {
			body, fitted[i] = body+line, true
		} else if item.Follows != "" {
			outdated = append(outdated, item.Follows)
		}
	}
	if body == "" {
		return standing, fitted
	}
	return head + body + CloseTag, fitted
}

// Escape keeps stored text from closing the block, opening a tag of the host's, or starting an item of its own.
// A < that cannot start a tag stays, so that code reads as it was written.
func Escape(s string) string {
	s = Printable(s)
	var out strings.Builder
	for i, r := range s {
		switch {
		case r == '<' && startsTag(s[i+1:]):
			out.WriteString("&lt;")
		case r == '\n':
			out.WriteString("\n  ")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func startsTag(after string) bool {
	spaced := strings.TrimLeft(after, " \t\n")
	name := strings.ToLower(text.Cut(spaced, len(OpenTag)))
	isOurs := strings.HasPrefix(name, OpenTag[1:]) || strings.HasPrefix(name, briefName)
	return after != "" && (len(spaced) == len(after) && !strings.ContainsAny(after[:1], "=-<0123456789") || strings.HasPrefix(spaced, "/") || isOurs)
}

// Printable drops the characters that steer a terminal, or hide text from a person while a model reads it.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u2028' || r == '\u2029' || r == '\u0085':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r), r >= 0xE0000 && r <= 0xE007F, r >= 0x202A && r <= 0x202E, r >= 0x2066 && r <= 0x2069:
			return -1
		}
		return r
	}, s)
}
