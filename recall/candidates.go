package recall

import (
	"cmp"
	"math/bits"
	"slices"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/recall/index"
)

// each yields the position of each term in the set.
func (set termSet) each(yield func(int) bool) {
	for set != 0 && yield(bits.TrailingZeros64(uint64(set))) {
		set &= set - 1
	}
}

func (set termSet) has(i int) bool { return set>>i&1 != 0 }
func (set termSet) count() int     { return bits.OnesCount64(uint64(set)) }

// candidates returns the passages with the best BM25, helped by their neighbours and date, in the order of their numbers.
func (s *search) candidates(count int) ([]*candidate, error) {
	var dated []index.Posting
	err := s.weighTerms(postingBudget)
	if err == nil {
		dated, err = s.datedPassages()
	}
	if err == nil {
		s.allowed, err = s.Only.Passages(s.ix)
	}
	if err != nil {
		_, nearErr := s.near.wait() // nothing may still read the index when this returns
		return nil, cmp.Or(err, nearErr)
	}
	best := s.sweep(count, dated)
	near, err := s.near.wait()
	if err != nil {
		return nil, err
	}
	return s.withDocs(append(best, near...))
}

func (s *search) allows(number int) bool { return s.allowed == nil || s.allowed[number] }

// mayOffer reports whether a passage can be a candidate, as far as its sketch tells.
func (s *search) mayOffer(number int) bool {
	sketch := s.sketches[number]
	return s.allows(number) && s.maySee(sketch) && (s.ToolOutput || !sketch.FromTool())
}

func (s *search) maySee(sketch index.Sketch) bool {
	return s.AllProjects || sketch.MayBelongTo(0) || slices.ContainsFunc(s.scopes, sketch.MayBelongTo)
}

func (s *search) mayShow(doc *index.Doc) bool {
	inScope := s.AllProjects || doc.Project == 0 || slices.Contains(s.scopes, doc.Project)
	return inScope && (s.AsOf == 0 || doc.Time.Day <= s.AsOf)
}

// datedPassages returns those dated, in any year, on the days that the question names.
func (s *search) datedPassages() ([]index.Posting, error) {
	const longestByDay, longestByMonth = 14, 190
	var keys []text.Term
	for _, m := range s.dates {
		for day := m.From; day <= m.To && m.Days() <= longestByMonth; day++ {
			_, month, dayOfMonth := day.Split()
			key := index.MonthKey(month)
			if m.Days() <= longestByDay {
				key = index.DayKey(month, dayOfMonth)
			}
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	var all []index.Posting
	for _, key := range keys {
		postings, err := s.ix.Find(key)
		if err != nil {
			return nil, err
		}
		all = append(all, postings...)
	}
	pointing, err := s.pointingPassages()
	all = append(all, pointing...)
	slices.Sort(all)
	return slices.CompactFunc(all, func(a, b index.Posting) bool { return a.Doc() == b.Doc() }), err
}

// pointingPassages returns those of the days around the question's that have a word such as "tomorrow".
func (s *search) pointingPassages() (found []index.Posting, err error) {
	const before, after, longest = 13, 2, 7
	at := slices.IndexFunc(s.dates, func(m dates.Mention) bool { return m.Days() <= longest })
	if at < 0 {
		return nil, nil
	}
	var around []index.Posting
	for day := s.dates[at].From - before; day <= s.dates[at].To+after && err == nil; day++ {
		_, month, dayOfMonth := day.Split()
		postings, findErr := s.ix.Find(index.DayKey(month, dayOfMonth))
		around, err = append(around, postings...), findErr
	}
	slices.Sort(around)
	for _, word := range dates.Pointers() {
		postings, findErr := s.ix.Find(lastTerm(word))
		err = cmp.Or(err, findErr)
		for rest := around; len(postings) > 0 && len(rest) > 0; postings = postings[1:] {
			if rest = skipTo(rest, postings[0].Doc()); len(rest) > 0 && rest[0].Doc() == postings[0].Doc() {
				found = append(found, rest[0])
			}
		}
	}
	return found, err
}

func (s *search) withDocs(items []scored) ([]*candidate, error) {
	slices.SortFunc(items, func(a, b scored) int { return cmp.Compare(a.number, b.number) })
	items = slices.CompactFunc(items, func(a, b scored) bool { return a.number == b.number })
	store, candidates := make([]candidate, len(items)), make([]*candidate, 0, len(items))
	for i, item := range items {
		doc, err := s.ix.Doc(int(item.number))
		if err != nil {
			return nil, err
		}
		if !s.mayShow(&doc) || !s.allows(int(item.number)) {
			continue
		}
		store[i].number, store[i].order, store[i].doc = int(item.number), s.ix.RangeOf(int(item.number)).Order, doc
		candidates = append(candidates, &store[i])
	}
	return candidates, nil
}

// closestDate returns the date in the question that day is nearest to, and how many days after it day lies.
func (q *question) closestDate(day dates.Day) (closest dates.Range, distance int) {
	for i, m := range q.dates {
		if d := m.Distance(day); i == 0 || d*d < distance*distance || d == distance && m.Days() < closest.Days() {
			closest, distance = m.Range, d
		}
	}
	return closest, distance
}
