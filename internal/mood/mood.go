// Package mood folds the user's captured messages into the mood of package affect.
package mood

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/affect"
	"memfs/archive"
	"memfs/internal/paste"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall"
)

// CoreFile is where dsh-memory-core keeps its mood, which is taken as the starting point.
const CoreFile = "affect/state.json"

// A fold is the mood after the messages so far, and how far each log has been read. It is only a cache:
// if anything arrives out of order, the last few days are folded again.
type fold struct {
	Mood  affect.Mood
	Start string
	Read  map[string]int64
	// Last is the order of the last message.
	Last string
}

// A message is a turn of the user's, as far as the mood needs it.
type message struct {
	id, text, order string
	at              time.Time
	// copied is set for one in a conflict copy, which may have been counted from the original.
	copied bool
}

// A reader reads the messages of the logs that can hold one from since on.
type reader struct {
	*store.Snapshot
	folder     *archive.Folder
	logs       []string
	since, now time.Time
}

func newReader(st *store.Store, s *store.Snapshot, span time.Duration) *reader {
	r := &reader{Snapshot: s, folder: st.Folder, now: st.Now()}
	r.since = r.now.Add(-span - affect.Memory)
	for _, file := range s.Index.FilesUnder(archive.DialogueFolder, r.firstLog()) {
		if archive.IsOwn(file.Path) {
			r.logs = append(r.logs, file.Path)
		}
	}
	return r
}

// firstLog allows for a day being named in its writer's zone.
func (r *reader) firstLog() string { return archive.DialoguePrefix(r.since.AddDate(0, 0, -2)) }

// Now returns the mood, reading only what has been said since the last call. justWritten may not be indexed yet.
func Now(st *store.Store, s *store.Snapshot, justWritten string) affect.Mood {
	r := newReader(st, s, 0)
	if justWritten != "" && !slices.Contains(r.logs, justWritten) {
		r.logs = append(r.logs, justWritten)
	}
	start, source := r.start()
	var f fold
	cached, err := os.ReadFile(st.CachePath(store.MoodCache))
	usable := err == nil && json.Unmarshal(cached, &f) == nil && f.Read != nil && f.Start == source && !f.Mood.At.After(r.now)
	maps.DeleteFunc(f.Read, func(log string, _ int64) bool { return log < r.firstLog() })
	for log := range f.Read {
		usable = usable && slices.Contains(r.logs, log)
	}
	complete := false
	if usable {
		usable, complete = r.advance(&f, func(affect.Mood) {})
	}
	if !usable {
		f = fold{Mood: start, Start: source, Read: map[string]int64{}}
		_, complete = r.advance(&f, func(affect.Mood) {})
	}
	if encoded := archive.Encode(f); complete && !bytes.Equal(encoded, cached) {
		_ = archive.WriteCache(st.CachePath(store.MoodCache), encoded) // as any cache may; `memfs index` says why
	}
	return rounded(f.Mood.Decayed(r.now))
}

// advance folds the messages that are new, and tells visit each mood on the way.
// inOrder is false if what was folded before turns out not to have come first.
func (r *reader) advance(f *fold, visit func(affect.Mood)) (inOrder, complete bool) {
	var messages []message
	for _, log := range r.logs {
		read, intact := r.messages(log, f)
		if !intact {
			return false, false
		}
		messages = append(messages, read...)
	}
	slices.SortFunc(messages, func(a, b message) int { return cmp.Compare(a.order, b.order) })
	seen, resumed := map[string]bool{}, f.Last != ""
	for _, next := range messages {
		switch {
		case next.at.After(r.now): // another machine's clock is ahead; it will count in time
			return true, false
		case resumed && (next.order <= f.Last || next.copied):
			return false, false
		case seen[next.id] || next.at.Before(r.since) || next.at.Before(f.Mood.At):
			continue
		}
		seen[next.id], f.Last = true, next.order
		f.Mood = f.Mood.After(next.id, next.at, affect.Rate(next.text), recall.IsAcknowledgement(next.text))
		visit(f.Mood)
	}
	return true, true
}

// messages reads a log from where the fold stopped. intact is false if it has shrunk.
func (r *reader) messages(log string, f *fold) (messages []message, intact bool) {
	offset := f.Read[log]
	file, err := os.Open(r.folder.Abs(log))
	if err != nil { // the index reports it
		return nil, offset == 0
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	r.Fail(err)
	if size <= offset {
		return nil, size == offset
	}
	data, err := io.ReadAll(io.NewSectionReader(file, offset, archive.MaxFileSize))
	r.Fail(err)
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		offset += int64(len(line))
		field := func(name string) string { return gjson.GetBytes(line, name).Str }
		if at, err := time.Parse(time.RFC3339, field("time")); err == nil && field("speaker") == "user" && field("kind") == "" {
			order := fmt.Sprintf("%012d %s %012d", at.Unix(), log, offset)
			messages = append(messages, message{cmp.Or(field("id"), order), paste.Typed(field("text")), order, at, archive.IsConflictCopy(log)})
		}
	}
	f.Read[log] = offset
	return messages, true
}

// start returns the mood before any message, and the text that it was read from.
func (r *reader) start() (mood affect.Mood, source string) {
	mood = affect.Baseline()
	if !r.folder.Has(CoreFile) {
		return mood, ""
	}
	path, err := r.folder.Resolve(CoreFile)
	if err != nil { // a link that leaves the folder is not followed
		return mood, ""
	}
	source, err = archive.ReadSmall(path)
	r.Fail(err)
	core := gjson.Parse(strings.TrimPrefix(source, "\ufeff"))
	at, err := time.Parse(time.RFC3339, core.Get("updated_at").Str)
	if arousal := core.Get("arousal"); err == nil && arousal.Type == gjson.Number {
		mood = affect.Mood{Valence: min(max(core.Get("valence").Float(), -1), 1), Arousal: min(max(arousal.Num, 0), 1), At: at}
		mood.Trigger = &affect.Trigger{ID: core.Get("trigger.event_id").Str, Kind: affect.Kind(core.Get("trigger.kind").Str), At: at}
	}
	return mood, source
}

// A Report is the mood now, why, and how it came about.
type Report struct {
	affect.Mood
	// Tone is "" near the baseline.
	Tone string `json:"tone"`
	// Cause is the start of the message that last moved the mood.
	Cause string `json:"cause,omitempty"`
	// History has the mood at even steps up to now.
	History []affect.Mood `json:"history"`
}

func rounded(mood affect.Mood) affect.Mood {
	mood.Valence = math.Round(mood.Valence*1e4) / 1e4
	mood.Arousal = math.Round(mood.Arousal*1e4) / 1e4
	if mood.Valence == 0 { // and not -0
		mood.Valence = 0
	}
	return mood
}

// Describe returns the mood, with its history over a span in so many steps.
func Describe(st *store.Store, f *store.Filter, span time.Duration, steps int) Report {
	const longestCause = 160
	now := Now(st, f.Snapshot, "")
	report := Report{Mood: now, Tone: now.Tone(""), History: newReader(st, f.Snapshot, span).history(span, steps)}
	if now.Trigger != nil {
		for _, p := range f.Keyed(archive.TurnKey(now.Trigger.ID), 1) {
			if f.Admit(&p) && len(f.Hidden(&p)) == 0 {
				report.Cause = text.Cut(p.Text, longestCause)
			}
		}
	}
	return report
}

func (r *reader) history(span time.Duration, steps int) []affect.Mood {
	history := []affect.Mood{}
	mood, _ := r.start()
	sampleUntil := func(end time.Time) {
		for len(history) < steps {
			at := r.now.Add(-span / time.Duration(steps) * time.Duration(steps-1-len(history)))
			if !at.Before(end) {
				break
			}
			sample := affect.Baseline().Decayed(at)
			if !at.Before(mood.At) {
				sample = rounded(mood.Decayed(at))
			}
			sample.Trigger = nil
			history = append(history, sample)
		}
	}
	r.advance(&fold{Mood: mood, Read: map[string]int64{}}, func(next affect.Mood) {
		sampleUntil(next.At)
		mood = next
	})
	sampleUntil(r.now.Add(time.Second))
	return history
}
