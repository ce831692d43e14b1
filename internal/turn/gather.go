package turn

import (
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/brief"
	"memfs/internal/mood"
	"memfs/internal/state"
	"memfs/internal/store"
	"memfs/recall"
)

func (t *turn) gatherBrief(f *store.Filter) error {
	if owed := t.session.Owed; owed != "" {
		t.brief = brief.Compose(t.store, f, brief.Options{Session: t.Session, Resuming: owed == state.Resuming, Cwd: t.Cwd})
	}
	return nil
}

func (t *turn) gatherAnswers(f *store.Filter) (err error) {
	t.answers, err = f.Recall(t.question, t.session)
	t.answers.Candidates = slices.DeleteFunc(t.answers.Candidates, func(hit recall.Hit) bool {
		return offersOf(hit, "")[0].isAmong(t.session.Shown)
	})
	t.sources = f.SourcesOf(t.answers)
	return err
}

// gatherPinned gives the pins that the brief lacked. It spares the first prompt, where one would be taken for the subject.
func (t *turn) gatherPinned(f *store.Filter) {
	if t.session.Prompts < 2 {
		return
	}
	for _, id := range f.Marked(archive.Pin) {
		if slices.Contains(t.session.Shown, id) {
			continue
		}
		if o, ok := recordOffer(f, id, "pinned"); ok && !t.session.HasInContext(o.passage) {
			t.pinned = append(t.pinned, o)
		}
	}
}

func (t *turn) gatherChanging(draft *store.Draft) {
	for _, id := range draft.MayChange {
		if o, ok := recordOffer(draft.Filter, id, ""); ok && !t.session.HasInContext(o.passage) {
			o.MayChange = true
			t.changing = append(t.changing, o)
		}
	}
	for _, id := range draft.MayForget { // also if the model has seen the words, since it needs the id
		if o, ok := recordOffer(draft.Filter, id, ""); ok {
			o.MayForget = true
			t.changing = append(t.changing, o)
		}
	}
}

// recordOffer offers a record by itself, if it holds and may be seen.
func recordOffer(f *store.Filter, id, label string) (offer, bool) {
	hit, ok := f.ShowRecord(id)
	if !ok {
		return offer{}, false
	}
	o := offersOf(hit, label)[0]
	o.sources = f.Known(hit, consolidate.Earlier)
	return o, true
}

func (t *turn) gatherTone(f *store.Filter, said []archive.Passage) {
	if !t.store.Settings.Affect {
		return
	}
	justWritten := ""
	if len(said) > 0 {
		justWritten = said[0].Path
	}
	if t.tone = mood.Now(t.store, f.Snapshot, justWritten).Tone(t.session.Tone); t.tone == "" {
		return
	}
	// A tone is a persona's. Without one the mood is only kept.
	identity, err := t.store.Folder.Find(archive.IdentityNames[:]...)
	if f.Fail(err); len(f.Around(identity, 1, 0, 0)) == 0 {
		t.tone = ""
	}
}
