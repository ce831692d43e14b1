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

// WithBearing returns copies of some memories.
func WithBearing(memories []Known, bearing Bearing) []Known {
	memories = slices.Clone(memories)
	for i := range memories {
		memories[i].Bearing = bearing
	}
	return memories
}

// Add notes a memory.
func (c *Context) Add(memory Known) {
	const most = 160
	if at := slices.IndexFunc(c.Memories, func(m Known) bool { return m.Record == memory.Record }); at >= 0 {
		memory.Bearing = max(memory.Bearing, c.Memories[at].Bearing)
		c.Memories = slices.Delete(c.Memories, at, at+1)
	}
	c.Memories = append(c.Memories[max(0, len(c.Memories)-most+1):], memory)
}

// Begin starts an exchange, with the sentences of its prompt. Of a long one it keeps the ends, since people paste
// in the middle.
func (c *Context) Begin(prompt []Sentence) {
	const kept = 6
	c.Prompt = nil
	for i, m := range c.Memories {
		if m.Bearing > LastUsed { // that exchange had no reply
			c.Memories[i].Bearing = Earlier
		}
	}
	for i, s := range prompt {
		if s.Lasting == "" && i >= kept && i < len(prompt)-kept {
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
		asked, told, rest := c.divide(*memory, subjects)
		// A short reply is all answer, and so is any reply to a prompt that is little but the memory.
		answers := asked && (len(reply.Text) <= longestShort || 2*prompt.count(memory.Words) > len(prompt.Words))
		unasked := memory.without(prompt)
		var from []string
		for i, g := range gists {
			remarks := told && memory.Personal && g.Addresses
			if (answers || remarks) && g.count(rest.Words) == 0 || g.Reveals(memory.Gist, func() Gist { return prompt }) || g.brings(unasked) {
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

// divide reports whether the prompt is about a memory and whether it tells it, and returns the words with which it asks for anything else.
// One that tells a memory beside a request for something else is about that request.
func (c *Context) divide(memory Known, subjects [][]string) (asked, told bool, rest Gist) {
	asksElse := false
	for i, sentence := range c.Prompt {
		switch isSubject := slices.Contains(subjects[i], memory.Record); {
		case isSubject && !sentence.Asks:
			told = true
		case isSubject && sentence.isAnsweredBy(memory.Gist):
			asked = true
		default:
			rest.Words = append(rest.Words, sentence.Words...)
			asksElse = asksElse || sentence.Asks && len(sentence.Words) > 0
		}
	}
	rest.Words = slices.DeleteFunc(rest.Words, func(word string) bool { return slices.Contains(memory.Words, word) })
	return asked || told && !asksElse || memory.Bearing == Handled, told, rest
}

// isAnsweredBy tells a question for what a memory holds from another on the same subject.
func (g Gist) isAnsweredBy(memory Gist) bool {
	shared := g.count(memory.Words)
	hasItAll := len(memory.Values) > 0 && g.count(memory.Values) == len(memory.Values)
	if shared == 0 { // it was found some other way
		return true
	}
	return !g.AsksWay && 2*shared >= len(g.Words) && (g.Personal || !memory.Personal || !hasItAll)
}

// without returns what a memory has that a text lacks. If that has one of its names, none counts.
func (g Gist) without(other Gist) Gist {
	g.Words = slices.DeleteFunc(slices.Clone(g.Words), func(word string) bool { return other.count([]string{word}) > 0 })
	if other.count(g.Rare) > 0 {
		g.Rare = nil
	}
	return g
}

// brings reports whether a sentence comes out with a memory that nobody had mentioned: with its names,
// or telling the user about themselves in its words.
func (g Gist) brings(memory Gist) bool {
	shared := g.count(memory.Words)
	return g.HasRareOf(memory) || memory.Personal && g.Addresses && shared > 0 && 2*shared >= len(memory.Words)
}

func unite(gists []Gist) (all Gist) {
	for _, g := range gists {
		all.Words, all.Refers = Union(all.Words, g.Words), all.Refers || g.Refers
	}
	return all
}
