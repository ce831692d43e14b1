package consolidate

import (
	"slices"

	"memfs/archive"
	"memfs/internal/text"
)

// A Context is the memories that a session has been given or told, and its prompt under way. It holds no text.
type Context struct {
	Memories []Known `json:"memories,omitempty"`
	// Prompt has the gist of each sentence.
	Prompt []Gist `json:"prompt,omitempty"`
}

// A Known is a memory that a model has in its context.
type Known struct {
	Record string `json:"record"`
	Gist
	Bearing Bearing `json:"bearing,omitempty"`
}

// Bearing is how a memory stands to the prompt under way.
type Bearing int

// The bearings, from the least to the closest.
const (
	Earlier  Bearing = iota
	LastUsed         // the previous reply came from it
	Offered          // given with this prompt, or told in it
	Answer           // the best that recall found for it
	Handled          // a tool has just saved, changed or opened it
)

// BearingAt returns that of the hit at a position among those that recall found.
func BearingAt(position int) Bearing { return max(Answer-Bearing(position), Offered) }

// Add notes a memory.
func (c *Context) Add(memory Known) {
	const most = 100
	if at := slices.IndexFunc(c.Memories, func(m Known) bool { return m.Record == memory.Record }); at >= 0 {
		memory.Bearing = max(memory.Bearing, c.Memories[at].Bearing)
		c.Memories = slices.Delete(c.Memories, at, at+1)
	}
	c.Memories = append(c.Memories[max(0, len(c.Memories)-most+1):], memory)
}

// Begin starts an exchange, with its prompt if that was read. Of a long one it keeps the ends, since people paste
// in the middle.
func (c *Context) Begin(prompt *Reading) {
	const kept = 6
	c.Prompt = nil
	for i, m := range c.Memories {
		if m.Bearing > LastUsed { // that exchange had no reply
			c.Memories[i].Bearing = Earlier
		}
	}
	if prompt == nil {
		return
	}
	for i, s := range prompt.Sentences {
		if s.Lasting == "" && i >= kept && i < len(prompt.Sentences)-kept {
			continue
		}
		gist := GistOf(s.Text())
		c.Prompt = append(c.Prompt, gist)
		if s.Claims() && len(gist.Words) >= fewestWords || s.Lasting != "" {
			c.Add(Known{s.Occurrence.Record, gist, Offered})
		}
	}
}

// End returns the memories that a reply came from. Being in the context is not enough: the reply must reveal
// the memory, or answer a prompt that was about it.
func (c *Context) End(reply *archive.Passage) archive.About {
	const longestShort, longestRead = 400, 16 << 10
	if len(c.Memories) == 0 {
		return nil
	}
	sentences := archive.SentenceTexts(text.Cut(reply.Text, longestRead))
	gists := make([]Gist, len(sentences))
	for i, sentence := range sentences {
		gists[i] = GistOf(sentence)
	}
	about, subjects, prompt := archive.About{}, c.subjects(), unite(c.Prompt)
	for m := range c.Memories {
		memory := &c.Memories[m]
		asked, rest := c.divide(*memory, subjects)
		// A short reply is all answer, and so is any reply to a prompt that is little but the memory.
		answers := asked && (len(reply.Text) <= longestShort || 2*prompt.count(memory.Words) > len(prompt.Words))
		var from []string
		for i, g := range gists {
			if answers && g.count(rest.Words) == 0 || g.Reveals(memory.Gist, func() Gist { return prompt }) {
				from = append(from, OccurrenceID(reply, sentences[i]))
			}
		}
		memory.Bearing = Earlier
		if len(from) == len(sentences) {
			about[memory.Record], memory.Bearing = []string{}, LastUsed
		} else if len(from) > 0 {
			about[memory.Record] = from
		}
	}
	return about
}

// subjects returns, for each sentence of the prompt, the records that it is about.
func (c *Context) subjects() [][]string {
	subjects, found := make([][]string, len(c.Prompt)), false
	for i, sentence := range c.Prompt {
		best := 1
		for _, m := range c.Memories {
			shared := sentence.count(m.Words)
			shorter := min(len(sentence.Words), len(m.Words))
			if shared < best || m.Bearing < Offered && (shared < min(fewestWords, shorter) || 2*shared < shorter) {
				continue
			}
			if shared > best {
				best, subjects[i] = shared, nil
			}
			subjects[i], found = append(subjects[i], m.Record), true
		}
	}
	// With no word in common, it was found by an alias or a translation, or is what "spell it out" points back at.
	whole := unite(c.Prompt)
	pointsBack := whole.Refers && len(whole.Words) <= 3
	for _, m := range c.Memories {
		if !found && len(subjects) > 0 && (m.Bearing == Answer || m.Bearing == LastUsed && pointsBack) {
			subjects[len(subjects)-1] = append(subjects[len(subjects)-1], m.Record)
		}
	}
	return subjects
}

// divide reports whether the prompt is about a memory, and returns the words with which it asks for anything else.
func (c *Context) divide(memory Known, subjects [][]string) (asked bool, rest Gist) {
	for i, sentence := range c.Prompt {
		if slices.Contains(subjects[i], memory.Record) {
			asked = true
		} else {
			rest.Words = append(rest.Words, sentence.Words...)
		}
	}
	rest.Words = slices.DeleteFunc(rest.Words, func(word string) bool { return slices.Contains(memory.Words, word) })
	return asked || memory.Bearing == Handled, rest
}

func unite(gists []Gist) (all Gist) {
	for _, g := range gists {
		all.Words, all.Refers = Union(all.Words, g.Words), all.Refers || g.Refers
	}
	return all
}
