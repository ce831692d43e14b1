package index

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/internal/text"
)

const (
	docBits = 64 - text.TermBits
	// mostOccurrences bounds a builder's memory, at 16 bytes each while it sorts.
	mostOccurrences = 3 << 19
	mostBuilders    = 3
)

// A job is a chunk on its way into a segment.
type job struct {
	source   archive.Chunk
	chunk    chunk
	segment  *segment
	problems []archive.Problem
}

// A pipeline spreads jobs over builders. A small update stays on the caller's goroutine.
type pipeline struct {
	dir              string
	batch            []*job
	size, batchBytes int
	builders         []*builder
	idle             chan *builder
}

// newPipeline makes small batches for an update with a time limit, since what is queued has to be finished however late.
func newPipeline(dir string, limit time.Duration) *pipeline {
	p := &pipeline{dir: dir, batchBytes: 256 << 10, idle: make(chan *builder, min(runtime.GOMAXPROCS(0), mostBuilders))}
	if limit > 0 {
		p.batchBytes = 32 << 10
	}
	return p
}

func (p *pipeline) add(j *job) {
	p.batch, p.size = append(p.batch, j), p.size+j.source.Size
	if p.size >= p.batchBytes {
		b, batch := p.takeBuilder(), p.batch
		p.batch, p.size = nil, 0
		go func() {
			b.add(batch)
			p.idle <- b
		}()
	}
}

func (p *pipeline) takeBuilder() *builder {
	if len(p.builders) == cap(p.idle) {
		return <-p.idle
	}
	b := &builder{dir: p.dir, tokenizer: text.NewTokenizer(4 * p.size), occurrences: make([]uint64, 0, p.size/2)}
	p.builders = append(p.builders, b)
	return b
}

// finish waits for all jobs and returns their segments.
func (p *pipeline) finish() (segments []*segment, err error) {
	if len(p.batch) > 0 {
		b := p.takeBuilder()
		b.add(p.batch)
		p.idle <- b
	}
	var wg sync.WaitGroup
	for left := len(p.builders); left > 1; left-- {
		wg.Go((<-p.idle).flush)
	}
	if len(p.builders) > 0 {
		(<-p.idle).flush()
	}
	wg.Wait()
	for _, b := range p.builders {
		segments, err = append(segments, b.segments...), errors.Join(err, b.err)
	}
	return segments, err
}

// A builder notes each occurrence of a term as one word, term above passage, and sorts them into lists at the end.
type builder struct {
	dir       string
	tokenizer *text.Tokenizer

	jobs                 []*job
	docs                 []Doc
	sketches             []Sketch
	occurrences, scratch []uint64

	// Neighbouring passages mostly share their labels and day, so those terms are kept.
	tokens, labelTokens []text.Token
	labels              string
	day                 dates.Day
	dayKeys             [2]text.Term

	segments []*segment
	err      error
}

func (b *builder) add(jobs []*job) {
	defer func() { // on this goroutine a panic would take the hook down, and its host's prompt with it
		if failure := recover(); failure != nil {
			b.err = fmt.Errorf("indexing failed: %v", failure)
		}
	}()
	for _, j := range jobs {
		var passages []archive.Passage
		passages, j.problems = j.source.Passages()
		j.chunk.First, j.chunk.Count = uint32(len(b.docs)), uint32(len(passages))
		for i := range passages {
			b.addPassage(&passages[i], j)
		}
		j.source = archive.Chunk{}
		if b.jobs = append(b.jobs, j); len(b.occurrences) >= mostOccurrences {
			b.flush()
		}
	}
}

func (b *builder) addPassage(p *archive.Passage, j *job) {
	doc := Doc{
		Sum: p.Sum(), Time: p.Time, Project: ProjectHash(p.Project), Role: p.Role, Form: p.Form, masked: p.Place.Masked,
		offset: uint32(p.Place.Offset), size: uint32(p.Place.Size), piece: uint32(p.Place.Piece), line: uint32(p.Line) - j.chunk.Line,
	}
	if p.Session != "" {
		doc.Session = uint32(xxhash.Sum64String(p.Session))
	}
	for _, key := range p.Keys {
		b.note(key)
	}
	p.Topics(b.note)
	if p.Project != "" {
		b.note(archive.ProjectKey(p.Project))
	}
	if p.Text != "" {
		b.addText(p, &doc)
		if j.chunk.Passages++; text.HasCJK(text.Cut(p.Body(), 24)) {
			j.chunk.Chinese++
		}
		if day := p.Time.Day; day != 0 {
			j.chunk.FirstDay, j.chunk.LastDay = min(cmp.Or(j.chunk.FirstDay, day), day), max(j.chunk.LastDay, day)
		}
		j.chunk.TextBytes += uint32(len(p.Body()))
	}
	if p.Record != nil && p.Record.Lasts() {
		b.tokens = b.tokenizer.Append(b.tokens[:0], p.Record.Quote)
		doc.Meaning, doc.Weight = new(meaning.Of(b.tokens)).Code(), uint8(p.Record.Weight())
	}
	doc.check = doc.checksum()
	b.docs, b.sketches = append(b.docs, doc), append(b.sketches, sketchOf(p))
}

func (b *builder) addText(p *archive.Passage, doc *Doc) {
	b.tokens = b.tokenizer.Append(b.tokens[:0], p.Speaker)
	doc.Speaker = SpeakerNamed(b.tokens)
	if p.Role != archive.NoRole { // a question about users is not about every turn of the user's
		b.tokens = b.tokens[:0]
	}
	if p.Labels != b.labels {
		b.labels, b.labelTokens = p.Labels, b.tokenizer.Append(b.labelTokens[:0], p.Labels)
	}
	labelled := len(b.tokens) + len(b.labelTokens)
	b.tokens = b.tokenizer.Append(append(b.tokens, b.labelTokens...), p.Body())
	if p.Role != archive.Tool {
		doc.Meaning = new(meaning.Of(b.tokens[labelled:])).Code()
	}
	for _, token := range b.tokens {
		b.note(token.Term)
	}
	if p.Time.Day != 0 {
		if p.Time.Day != b.day {
			_, month, day := p.Time.Day.Split()
			b.day, b.dayKeys = p.Time.Day, [2]text.Term{MonthKey(month), DayKey(month, day)}
		}
		b.note(b.dayKeys[0])
		b.note(b.dayKeys[1])
	}
}

func (b *builder) note(term text.Term) {
	b.occurrences = append(b.occurrences, uint64(term)<<docBits|uint64(len(b.docs)))
}

func (b *builder) flush() {
	if len(b.jobs) > 0 && b.err == nil {
		b.err = b.writeSegment()
	}
	b.jobs, b.docs, b.sketches, b.occurrences = nil, b.docs[:0], b.sketches[:0], b.occurrences[:0]
}

func (b *builder) writeSegment() error {
	b.sort()
	terms := 1
	for i := 1; i < len(b.occurrences); i++ {
		if (b.occurrences[i]^b.occurrences[i-1])>>docBits != 0 {
			terms++
		}
	}
	w, err := newSegmentWriter(b.dir, terms)
	if err != nil {
		return err
	}
	w.addDocs(b.docs)
	w.addSketches(b.sketches)
	var postings []Posting
	var list []byte
	for rest := b.occurrences; len(rest) > 0; postings = postings[:0] {
		term := rest[0] >> docBits
		for len(rest) > 0 && rest[0]>>docBits == term {
			count := 1
			for count < len(rest) && rest[count] == rest[0] {
				count++
			}
			postings, rest = append(postings, posting(uint32(rest[0]&(1<<docBits-1)), count)), rest[count:]
		}
		list = appendList(list[:0], postings)
		w.addTerm(text.Term(term), len(postings), list)
	}
	s, err := w.finish()
	if err != nil {
		return err
	}
	for _, j := range b.jobs {
		j.segment = s
	}
	b.segments = append(b.segments, s)
	return nil
}

// sort is a radix sort on the term alone: it is stable, and the passages were noted in order.
func (b *builder) sort() {
	const digitBits, passes = 10, text.TermBits / 10
	const mask = 1<<digitBits - 1
	var starts [passes][1 << digitBits]uint32
	for _, o := range b.occurrences {
		starts[0][o>>docBits&mask]++
		starts[1][o>>(docBits+digitBits)&mask]++
		starts[2][o>>(docBits+2*digitBits)&mask]++
		starts[3][o>>(docBits+3*digitBits)&mask]++
	}
	b.scratch = slices.Grow(b.scratch[:0], len(b.occurrences))[:len(b.occurrences)]
	for pass := range passes {
		next, total := &starts[pass], uint32(0)
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		from, to, shift := b.occurrences, b.scratch, uint(docBits+pass*digitBits)&63
		for _, o := range from {
			to[next[o>>shift&mask]] = o
			next[o>>shift&mask]++
		}
		b.occurrences, b.scratch = to, from
	}
}
