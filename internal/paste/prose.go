package paste

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"

	"memfs/internal/linear"
	"memfs/internal/text"
)

// Prose has no shape to give it away. A fitted model weighs every run of sentences by its own words, those that lead
// up to it and those that come after, and takes the best if that beats there being none.

//go:embed weights.bin
var weights string

// A division is a prompt on its way to being divided.
type division struct {
	prompt string
	units  []unit
}

func (d *division) mark(from, to int) {
	for i := from; i < to; i++ {
		d.units[i].other = true
	}
}

// markProse looks at each stretch between marked lines by itself.
func (d *division) markProse(w linear.Weights) {
	const mostStretches = 6
	for from, looked := 0, 0; from < len(d.units) && looked < mostStretches; from++ {
		to := from
		for to < len(d.units) && !d.units[to].marked {
			to++
		}
		if to == from {
			continue
		}
		looked++
		start, end := d.sentences(from, to).best(w)
		if start < end && !d.isLedUpTo(from, start, end, to) {
			end = start
		}
		// What was handed over in a paragraph of its own does not end after a greeting.
		if start+1 == end && end < to && d.units[start].breaks > 1 && d.units[end].breaks == 0 {
			end = d.paragraphEnd(end, to)
		}
		if start < end && d.isHandedOver(start) {
			end = d.remarkAfter(end, to)
		}
		if document := d.documentIn(from, to); document >= 0 && (start == end || document < start) {
			start, end = document, to
		}
		if end == to && start > from && start < end { // it goes on through whatever code or quotation it holds
			end = max(to, d.closingRemark())
		}
		d.mark(start, end)
		from = max(to, end)
	}
}

func (d *division) paragraphEnd(at, to int) int {
	for at < to && d.units[at].breaks < 2 {
		at++
	}
	return at
}

// isLedUpTo overrules the model where the user calls the words their own, and where nothing speaks of them at all.
func (d *division) isLedUpTo(from, start, end, to int) bool {
	if start > from {
		return !cuesIn(d.units[start-1].Of(d.prompt)).Has("own")
	}
	return end < to || cuesIn(d.units[start].Of(d.prompt)).Has("edit", "text", "work", "source", "says", "play", "pretend", "greets")
}

// documentIn returns the unit at which a long text with headings starts, or -1.
func (d *division) documentIn(from, to int) int {
	const longDocument, manyHeadings = 1200, 3
	for i := from; i < to; i++ {
		if rest := d.prompt[d.units[i].Start:]; rest[0] == '#' && (i == 0 || d.units[i].breaks > 0) {
			if len(rest) >= longDocument && 1+strings.Count(rest, "\n#") >= manyHeadings {
				return i
			}
			break
		}
	}
	return -1
}

// closingRemark returns the first unit of a short last paragraph that asks something, or else the number of units.
func (d *division) closingRemark() int {
	const longest = 300
	start := len(d.units) - 1
	for start > 0 && d.units[start].breaks < 2 {
		start--
	}
	if remark := d.prompt[d.units[start].Start:]; len(remark) <= longest && strings.ContainsAny(remark, "?？") {
		return start
	}
	return len(d.units)
}

// Choices are the features of the sentences of a stretch: for each being the first of another's words,
// being among them, and being the last.
type Choices struct {
	Spans              []text.Span
	First, Among, Last [][]linear.Feature
	// units are their positions in the prompt.
	units []int
	// announced is set for a sentence that is plainly handed over.
	announced []bool
}

// ChoicesIn returns those of a whole prompt, for fitting.
func ChoicesIn(prompt string) Choices {
	d := newDivision(prompt)
	return d.sentences(0, len(d.units))
}

// A reading is what one sentence offers the model.
type reading struct {
	grams, head, tail []linear.Feature
	// cues are the groups of its listed phrases, and each two of them.
	cues []linear.Feature
}

func read(sentence string) (r reading) {
	const headWords, tailWords = 12, 3
	lower := folded(sentence)
	words := linear.Words(lower)
	r.grams = linear.Grams(words)
	r.head = linear.Grams(append([]linear.Feature{linear.Named("^")}, words[:min(len(words), headWords)]...))
	r.tail = linear.Grams(append(slices.Clone(words[max(0, len(words)-tailWords):]), linear.Named("$")))
	for _, cue := range cueWords().Find(lower) {
		for _, group := range cue.Groups {
			if f := linear.Named("cue " + group); !slices.Contains(r.cues, f) {
				r.cues = append(r.cues, f)
			}
		}
	}
	for i, single := 0, len(r.cues); i < single*single; i++ {
		if a, b := r.cues[i/single], r.cues[i%single]; a < b {
			r.cues = append(r.cues, a.With(b))
		}
	}
	return r
}

// sentences describes a stretch. Of a long one it takes the ends, where the user speaks.
func (d *division) sentences(from, to int) (c Choices) {
	const keptFirst, keptLast = 10, 5
	var readings []reading
	for i := from; i < to; i++ {
		if i < from+keptFirst || i >= to-keptLast {
			c.units, c.Spans = append(c.units, i), append(c.Spans, d.units[i].Span)
			readings = append(readings, read(d.units[i].Of(d.prompt)))
		}
	}
	role := linear.Named
	for n, r := range readings {
		u, isLast := d.units[c.units[n]], n == len(readings)-1
		opens := role("break " + strconv.Itoa(u.breaks))
		if n == 0 {
			opens = role("top")
		}
		first := slices.Concat([]linear.Feature{role("any"), opens, opens.With(role(strconv.FormatBool(isLast)))}, linear.In(nil, role("head"), r.head))
		first = linear.In(first, role("own cues").With(opens), r.cues)
		for back := 1; back <= min(n, 2); back++ {
			first = linear.In(linear.In(first, role("lead"), readings[n-back].grams), role("lead cues"), readings[n-back].cues)
		}
		if n > 0 {
			first = linear.In(linear.In(first, opens, readings[n-1].tail), opens, readings[n-1].cues)
		}
		last := []linear.Feature{role("to the end")}
		if !isLast {
			closes, next := role("closes "+strconv.Itoa(d.units[c.units[n+1]].breaks)), readings[n+1]
			last = linear.In([]linear.Feature{closes, closes.With(role(strconv.Itoa(min(len(readings)-n, 4))))}, role("remark"), next.grams)
			last = linear.In(linear.In(linear.In(last, role("remark head"), next.head[:2]), closes, next.cues), closes, next.tail)
		}
		c.announced = append(c.announced, (n > 0 || opensWithLeadIn(u.Of(d.prompt))) && d.isHandedOver(c.units[n]))
		c.First, c.Last = append(c.First, first), append(c.Last, linear.In(last, role("tail"), r.tail))
		c.Among = append(c.Among, linear.In([]linear.Feature{role("among").With(opens)}, role("among"), r.grams))
	}
	return c
}

// best returns the units that are another's words, or an empty range.
func (c Choices) best(w linear.Weights) (start, end int) {
	const sure = 12
	best, open, opened := float32(0), float32(math.Inf(-1)), 0
	start, end = c.units[0], c.units[0]
	for n := range c.units {
		if first := w.Sum(c.First[n]) + sure*float32(count(c.announced[n])); first > open {
			open, opened = first, n
		}
		open += w.Sum(c.Among[n])
		if total := open + w.Sum(c.Last[n]); total > best {
			best, start, end = total, c.units[opened], c.units[n]+1
		}
	}
	return start, end
}
