package store

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/recall/index"
)

// mostCompared bounds the records of one scope that a meaning is compared with. Older ones are still found by their words.
const mostCompared = 4096

// A statement is a lasting record as the index or the draft has it. Its row is read when it is needed.
type statement struct {
	index.Numbered
	row *archive.Record
}

// statementsIn returns the latest lasting records of a scope.
func (s *Snapshot) statementsIn(scope string) []statement {
	key := archive.LastingKey(scope)
	if _, loaded := s.statements[key]; !loaded {
		found := make([]statement, 0, min(s.count(key), mostCompared))
		s.Fail(s.Index.EachDoc(key, mostCompared, func(number int, d *index.Doc) {
			found = append(found, statement{Numbered: index.Numbered{Number: number, Doc: *d}})
		}))
		s.statements[key] = found
	}
	all := s.statements[key]
	return all[max(len(all)-mostCompared, 0):]
}

// LastingRows returns the rows of the lasting records that seem worth most by what the index knows, and how many
// others there are. They have yet to be folded.
func (f *Filter) LastingRows(most int, worth func(weight int, said dates.Day, isInstruction bool) float32) (rows []*archive.Record, others int) {
	type rated struct {
		*statement
		worth float32
	}
	var all []rated
	for _, scope := range consolidate.Union([]string{""}, f.Projects) {
		statements, instructions := f.statementsIn(scope), f.Numbers(0, archive.InstructionKey(scope))
		slices.Sort(instructions)
		for i := range slices.Backward(statements) {
			st := &statements[i]
			_, isInstruction := slices.BinarySearch(instructions, st.Number)
			all = append(all, rated{st, worth(int(st.Weight), st.Time.Day, isInstruction)})
		}
		others += f.count(archive.LastingKey(scope))
	}
	slices.SortStableFunc(all, func(a, b rated) int { return cmp.Compare(b.worth, a.worth) })
	for _, next := range all[:min(len(all), most)] {
		if row := f.rowOfStatement(next.statement); row != nil {
			rows = append(rows, row)
		}
	}
	return rows, others - len(rows)
}

// Times returns how often a record was said.
func (f *Filter) Times(id string) int { return f.count(archive.RecordKey(id)) }

// noteStatement adds a row that is not indexed yet.
func (s *Snapshot) noteStatement(r *archive.Record) {
	doc := index.Doc{Meaning: new(meaning.OfText(r.Quote)).Code(), Weight: uint8(r.Weight())}
	s.statements[archive.LastingKey(r.Project)] = append(s.statementsIn(r.Project), statement{index.Numbered{Number: -1, Doc: doc}, r})
}

// rowOfStatement returns nil for a row that has moved, which the index notes.
func (s *Snapshot) rowOfStatement(st *statement) *archive.Record {
	if st.row == nil {
		if p, err := s.Index.Read(st.Number, st.Doc); err == nil {
			st.row = p.Record
		}
	}
	return st.row
}

// nearest returns the few lasting records, global or of some projects, that are closest to a meaning.
func (s *Snapshot) nearest(to *meaning.Vector, projects []string) (rows []*archive.Record) {
	const leastForChange = 0.2
	for _, st := range s.nearestStatements(to, projects, leastForChange) {
		if row := s.rowOfStatement(st); row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *Snapshot) nearestStatements(to *meaning.Vector, projects []string, least float32) (nearest []*statement) {
	const most = 8
	type near struct {
		*statement
		likeness float32
	}
	var best []near
	probe := to.Probe()
	for _, scope := range consolidate.Union([]string{""}, projects) {
		statements := s.statementsIn(scope)
		for i := range slices.Backward(statements) {
			likeness := probe.Likeness(&statements[i].Meaning)
			if likeness < least || len(best) == most && likeness <= best[most-1].likeness {
				continue
			}
			at := sort.Search(len(best), func(j int) bool { return best[j].likeness < likeness })
			best = slices.Insert(best, at, near{&statements[i], likeness})
			best = best[:min(len(best), most)]
		}
	}
	for _, found := range best {
		nearest = append(nearest, found.statement)
	}
	return nearest
}

// Nearest implements recall.Filter. A statement that holds more widely than it was said stands for itself.
func (f *Filter) Nearest(to *meaning.Vector) (numbers []int) {
	const leastForRecall = 0.12
	for _, st := range f.nearestStatements(to, f.Projects, leastForRecall) {
		row := f.rowOfStatement(st)
		if row == nil || st.Number < 0 {
			continue
		}
		if row.Origin != archive.Derived || row.SaidIn != "" && !f.Sees(row.SaidIn) {
			numbers = append(numbers, st.Number)
		} else if number, found := f.numberOf(row); found {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// numberOf finds the passage of a derived record, without reading a note.
func (s *Snapshot) numberOf(r *archive.Record) (number int, found bool) {
	if r.Turn == "" {
		path, line := r.FirstPlace()
		layout, err := s.Index.LayoutNear(path, line, 1)
		if err != nil || len(layout) == 0 { // the file has gone or been renamed
			return 0, false
		}
		at, err := s.Index.Position(layout, line)
		s.Fail(err)
		return layout[at], true
	}
	postings, err := s.Index.Find(archive.TurnKey(r.Turn))
	s.Fail(err)
	for _, posting := range postings {
		doc, err := s.Index.Doc(posting.Doc())
		if s.Fail(err); doc.Role != archive.User {
			continue
		}
		if len(postings) == 1 {
			return posting.Doc(), true
		}
		if p, err := s.Index.Read(posting.Doc(), doc); err == nil && strings.Contains(p.Text, r.Quote) {
			return posting.Doc(), true
		}
	}
	return 0, false
}

// Lasts implements recall.Filter.
func (f *Filter) Lasts(p *archive.Passage) bool {
	const longestNote = 1000
	switch {
	case p.Record != nil:
		return p.Record.Lasts()
	case archive.IsDialogue(p.Path) && p.Role == archive.Assistant:
		return f.count(archive.EventKey(archive.Accept)) > 0 && slices.ContainsFunc(archive.SentenceTexts(p.Body()), func(sentence string) bool {
			row := f.rowOfSentence(p, sentence)
			return row != nil && f.State(row.ID).Type == archive.Decision
		})
	case archive.IsDialogue(p.Path):
		if p.Role != archive.User || f.count(archive.LastsKey(p.Turn)) == 0 {
			return false
		}
		return len(p.Text) < longestNote || slices.ContainsFunc(f.Rows(archive.LastsKey(p.Turn)), func(r *archive.Record) bool {
			return strings.Contains(p.Text, r.Quote)
		})
	case len(p.Text) > longestNote || p.Form != archive.Prose || p.NamedSpeaker() != "" && !f.Read(p).IsUsers():
		return false
	}
	return slices.ContainsFunc(archive.SentenceTexts(p.Body()), func(sentence string) bool {
		return f.count(archive.LastsKey(consolidate.OccurrenceID(p, sentence))) > 0
	})
}
