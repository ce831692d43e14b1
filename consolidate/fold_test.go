package consolidate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
)

// randomLedger has few ids and times, so that events collide, chain, undo one another and tie.
func randomLedger(random *rand.Rand) (rows []archive.Passage) {
	const records, occurrences = 4, 3
	when := func() string { return fmt.Sprint("2027-01-0", 1+random.IntN(3)) }
	pick := func() (id, occurrence string) {
		id = fmt.Sprint("mem-", random.IntN(records))
		return id, fmt.Sprint(id, "/", random.IntN(occurrences))
	}
	for i := range 10 {
		r := &archive.Record{Type: archive.Proposal, Origin: archive.Derived, EventTime: when(), CreatedAt: when(), SourceID: fmt.Sprint("machine", i), Tags: []string{when()}}
		r.ID, r.Occurrence = pick()
		rows = append(rows, r.Passage())
	}
	kinds := []string{archive.Supersede, archive.Supersede, archive.Forget, archive.Purge, archive.Conflict, archive.Pin, archive.Accept, archive.Restore}
	for i := range random.IntN(16) {
		e := &archive.Event{ID: fmt.Sprint("evt-", i), Kind: kinds[random.IntN(len(kinds))], Occurrences: make([]string, 1), EventTime: when(), CreatedAt: when()}
		switch e.Record, e.Occurrences[0] = pick(); e.Kind {
		case archive.Supersede, archive.Conflict:
			e.By, e.ByOccurrence = pick()
		case archive.Restore:
			e.Undoes = []string{fmt.Sprint("evt-", random.IntN(i+1))}
		}
		rows = append(rows, e.Passage())
	}
	return rows
}

func foldAll(rows []archive.Passage) (states string) {
	byKey := map[text.Term][]consolidate.Row{}
	for _, row := range rows {
		for _, key := range row.Keys {
			byKey[key] = append(byKey[key], consolidate.Row{Record: row.Record, Event: row.Event})
		}
	}
	ledger := consolidate.Ledger{
		Rows:   func(key text.Term) []consolidate.Row { return byKey[key] },
		Stands: func(*archive.Record) bool { return true },
	}
	for i := range 4 {
		state := ledger.State(fmt.Sprint("mem-", i))
		states += string(archive.Encode(state))
		if successor := ledger.Successor(ledger.Retirement(consolidate.OccurrenceOf(&state.Record))); successor != nil {
			states += successor.Occurrence + "\n"
		}
	}
	return states
}

func TestTheFoldIgnoresOrderAndRepetition(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows := randomLedger(random)
		mixed := slices.Clone(rows)
		for range random.IntN(20) {
			mixed = append(mixed, rows[random.IntN(len(rows))])
		}
		random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		if want, got := foldAll(rows), foldAll(mixed); got != want {
			t.Fatalf("seed %d gives\n%s\nand, mixed,\n%s", seed, want, got)
		}
	}
}
