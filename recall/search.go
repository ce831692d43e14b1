package recall

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/recall/index"
)

const (
	// BM25's constants. Length counts for less than is usual, since short turns are seldom the answer.
	k1, lengthWeight = 1.0, 0.4
	// priorPassages is how many passages' worth of trust goes to a word's rarity in the language at large.
	// It is what lets three lines of notes tell a telling word from a common one.
	priorPassages = 40
	// wordsPerPassage turns a word's share of running text into a share of passages.
	wordsPerPassage = 25
	// postingBudget bounds the work of a question: in a huge archive its commonest terms only count once the text is read.
	postingBudget = 120_000
	// candidateCount passages are scored from the index.
	candidateCount = 120
)

// ReadCount is how many of the best candidates are read from their files and ranked.
const ReadCount = 32

// A search is the work on one question.
type search struct {
	*question
	Options
	ix       *index.Index
	sketches []index.Sketch
	today    dates.Day
	scopes   []uint32
	// allowed is what Only lets through.
	allowed []bool
	// unasked is set for recall, which shows an exchange by its outcome. A search shows what it finds.
	unasked    bool
	madeReader *reader
	// vector and probe are the question's meaning, and near the passages that are closest to it.
	vector meaning.Vector
	probe  meaning.Probe
	near   nearest
	// words are those of the question's terms that the table has.
	words []questionWord

	// For each term: its weight, how many passages hold it, and those passages if they fit the budget.
	weight   []float32
	counts   []int
	postings [][]index.Posting
	// listed has the terms whose passages were read, and known all that occur in the archive.
	// substituted has those that occur only through their stand-ins.
	listed, known, core, substituted termSet
	// gain is BM25's factor for each count of a term in a passage of each length.
	gain [index.LengthClasses][4]float32
}

// A candidate is a passage on its way through ranking.
type candidate struct {
	number int
	order  uint64
	doc    index.Doc
	score  float32
	// The terms in the passage, with those next to it, and in its section.
	own, near, section termSet
	features           [rankFeatures]float32
	passage            archive.Passage
	// sentence has the terms of the passage's best sentence.
	sentence termSet
	wording  wording
	// through has, for each term that the passage lacks, the word that comes nearest to it.
	through []nearWord
	// partner has the terms of the other half of its exchange.
	partner termSet
	// gate is the one for what is shown of it, and odds are those that this lasts.
	gate GateKind
	odds float32
	// sectionStart is the number of the first passage of its section.
	sectionStart int
	// twins are equal passages elsewhere, which stand in if this one is retired.
	twins []*candidate
}

// rank returns up to limit passages that have been read and checked, best first.
func (s *search) rank(limit int) ([]*candidate, error) {
	candidates, err := s.candidates(max(candidateCount, 2*limit))
	if err != nil {
		return nil, err
	}
	s.addContextFeatures(candidates)
	s.addDocFeatures(candidates)
	s.addLikeness(candidates)
	s.sortBy(func(features []float32) float32 { return dot(s.Model.Pick[:], features) }, candidates)
	if s.Observe != nil {
		s.observePicks(candidates)
	}
	read, err := s.read(candidates, max(ReadCount, limit))
	if err != nil {
		return nil, err
	}
	if err := s.addPreviousLikeness(read); err != nil {
		return nil, err
	}
	if err := s.addPartnerFeatures(read); err != nil {
		return nil, err
	}
	s.addTextFeatures(read)
	addConsensusFeatures(read)
	s.addComparingFeatures(read)
	s.addRivalFeatures(read)
	s.sortBy(s.Model.Score, read)
	s.promotePlans(read)
	s.demoteBystanders(read)
	return oneEachRow(read), nil
}

func (s *search) weighTerms(budget int) (err error) {
	stats := s.ix.Stats()
	lists, byCount := make([]index.List, len(s.terms)), make([]int, len(s.terms))
	s.weight, s.counts, s.postings = make([]float32, len(s.terms)), make([]int, len(s.terms)), make([][]index.Posting, len(s.terms))
	tried := 0
	sketched := s.loadSketches()
	defer func() { err = cmp.Or(err, sketched()) }()
	for i, t := range s.terms {
		if lists[i], err = s.ix.Lookup(t.Term); err != nil {
			return err
		}
		s.counts[i] = lists[i].Count
		if s.counts[i] == 0 && t.core() && t.word != "" && tried < mostSubstituted && !s.WordsAlone {
			if s.postings[i], err = s.substitute(&s.terms[i]); err != nil {
				return err
			}
			tried, s.counts[i], s.substituted = tried+1, len(s.postings[i]), s.substituted|termSet(min(len(s.postings[i]), 1))<<i
		}
		expected := priorPassages * min(0.5, wordsPerPassage*math.Exp2(-float64(t.rarity)))
		holding := float64(s.counts[i]) + expected
		idf := math.Log(1 + (float64(stats.Passages+priorPassages)-holding+0.5)/(holding+0.5))
		if s.weight[i], byCount[i] = float32(idf)*importance[t.class]*t.share, i; s.substituted.has(i) {
			s.weight[i] *= substituteWeight
		}
		s.known |= termSet(min(s.counts[i], 1)) << i
		s.core |= termSet(flag(t.core())) << i
	}
	slices.SortStableFunc(byCount, func(a, b int) int {
		return cmp.Compare(float32(s.counts[a])/importance[s.terms[a].class], float32(s.counts[b])/importance[s.terms[b].class])
	})
	spent := 0
	s.listed = s.substituted
	for _, i := range byCount {
		if lists[i].Count == 0 || spent > 0 && spent+s.counts[i] > budget {
			continue
		}
		if s.postings[i], err = s.ix.Postings(lists[i]); err != nil {
			return err
		}
		spent, s.listed = spent+s.counts[i], s.listed|1<<i
	}
	average := ratio(float32(stats.TextBytes), float32(stats.Passages))
	for class := range s.gain {
		for i := range s.gain[class] {
			count := float32(i + 1)
			s.gain[class][i] = count * (k1 + 1) / (count + k1*(1-lengthWeight+lengthWeight*ratio(index.ClassLength(class), average)))
		}
	}
	return nil
}

// loadSketches starts on them, beside the postings if there are enough to pay for a thread, and returns the wait.
func (s *search) loadSketches() (wait func() error) {
	const worthSharing = 100_000
	load := func() (err error) {
		s.sketches, err = s.ix.Sketches()
		return err
	}
	if s.ix.Stats().Passages < worthSharing {
		return load
	}
	done := make(chan error, 1)
	go func() { done <- load() }()
	return func() error { return <-done }
}

// mass sums the weights of a set of terms.
func (s *search) mass(set termSet) float32 {
	sum := float32(0)
	for i := range set.each {
		sum += s.weight[i]
	}
	return sum
}

// sortBy scores candidates. Equal scores go to the later date, then to the later place in the folder.
func (s *search) sortBy(score func(features []float32) float32, candidates []*candidate) {
	for _, c := range candidates {
		c.score = score(c.features[:])
	}
	slices.SortFunc(candidates, func(a, b *candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(b.doc.Time.Day, a.doc.Time.Day), cmp.Compare(b.order, a.order), cmp.Compare(b.number, a.number))
	})
}

// read fetches the text of the best candidates. Equal passages count once, and one that is no longer in its file not at all.
func (s *search) read(candidates []*candidate, count int) ([]*candidate, error) {
	read, seen := make([]*candidate, 0, count), make(map[uint64]*candidate, count)
	for _, c := range candidates {
		if first := seen[c.doc.Sum]; first != nil {
			first.twins = append(first.twins, c)
			continue
		}
		if len(read) >= count && c.features[nearStatement] == 0 {
			continue
		}
		var err error
		if c.passage, err = s.ix.Read(c.number, c.doc); errors.Is(err, archive.ErrMoved) {
			continue
		} else if err != nil {
			return nil, err
		}
		read, seen[c.doc.Sum] = append(read, c), c
	}
	return read, nil
}

// oneEachRow keeps the best piece of a line that was long enough to be split.
func oneEachRow(candidates []*candidate) []*candidate {
	type row struct {
		path string
		line int
	}
	seen := map[row]bool{}
	return slices.DeleteFunc(candidates, func(c *candidate) bool {
		key := row{c.passage.Path, c.passage.Line}
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}
