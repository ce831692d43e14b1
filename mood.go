package memfs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/affect"
	"memfs/archive"
	"memfs/internal/text"
	"memfs/recall"
)

// foreignMood is where dsh-memory-core keeps its mood, which is taken as the starting point.
const foreignMood = "affect/state.json"

// A moodFold is the mood after the messages so far, and how far each log has been read. It is only a cache:
// if anything arrives out of order, the last few days are folded again.
type moodFold struct {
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

// moodFrom folds the user's messages from since to now. It reports each mood on the way to visit, if that is set.
// fold is where an earlier call stopped, or empty. ok is false if that turns out not to be a prefix.
func (m *Memory) moodFrom(fold *moodFold, logs []string, since, now time.Time, visit func(affect.Mood)) (ok, complete bool) {
	var messages []message
	for _, name := range logs {
		read, intact := m.readMessages(name, fold)
		if !intact {
			return false, false
		}
		messages = append(messages, read...)
	}
	slices.SortFunc(messages, func(a, b message) int { return cmp.Compare(a.order, b.order) })
	seen, resumed := map[string]bool{}, fold.Last != ""
	for _, next := range messages {
		switch {
		case next.at.After(now): // another machine's clock is ahead; it will count in time
			return true, false
		case resumed && (next.order <= fold.Last || next.copied):
			return false, false
		case seen[next.id] || next.at.Before(since) || next.at.Before(fold.Mood.At):
			continue
		}
		seen[next.id], fold.Last = true, next.order
		if fold.Mood = fold.Mood.After(next.id, next.at, affect.Rate(next.text), recall.IsAcknowledgement(next.text)); visit != nil {
			visit(fold.Mood)
		}
	}
	return true, true
}

// readMessages reads a log from where the fold stopped. intact is false if it has shrunk.
func (m *Memory) readMessages(name string, fold *moodFold) (messages []message, intact bool) {
	file, err := os.Open(m.folder.Abs(name))
	if err != nil {
		return nil, fold.Read[name] == 0
	}
	defer file.Close()
	offset := fold.Read[name]
	if size, _ := file.Seek(0, io.SeekEnd); size <= offset {
		return nil, size == offset
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, archive.MaxFileSize)) // what is not read now is read next time
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		if offset += int64(len(line)); gjson.Get(line, "speaker").Str != "user" {
			continue
		}
		if at, err := time.Parse(time.RFC3339, gjson.Get(line, "time").Str); err == nil {
			order := fmt.Sprintf("%012d %s %012d", at.Unix(), name, offset)
			messages = append(messages, message{cmp.Or(gjson.Get(line, "id").Str, order), gjson.Get(line, "text").Str, order, at, archive.IsConflictCopy(name)})
		}
	}
	fold.Read[name] = offset
	return messages, true
}

func (m *Memory) startingMood() (mood affect.Mood, source string) {
	mood = affect.Baseline()
	if !m.has(foreignMood) {
		return mood, ""
	}
	path, _ := m.folder.Resolve(foreignMood) // a link that leaves the folder reads as nothing
	source = strings.TrimPrefix(readSmall(path), "\ufeff")
	at, err := time.Parse(time.RFC3339, gjson.Get(source, "updated_at").Str)
	if arousal := gjson.Get(source, "arousal"); err == nil && arousal.Type == gjson.Number {
		mood = affect.Mood{Valence: min(max(gjson.Get(source, "valence").Float(), -1), 1), Arousal: min(max(arousal.Num, 0), 1), At: at}
		mood.Trigger = &affect.Trigger{ID: gjson.Get(source, "trigger.event_id").Str, Kind: affect.Kind(gjson.Get(source, "trigger.kind").Str), At: at}
	}
	return mood, source
}

// logsSince lists the dialogue logs that can hold a turn from that time on. extra may not be indexed yet.
func (v *view) logsSince(since time.Time, extra string) (logs []string) {
	first := archive.DialoguePrefix(since.AddDate(0, 0, -2)) // a day is named in its writer's zone
	for _, file := range v.ix.FilesUnder(path.Dir(path.Dir(first))+"/", first) {
		if archive.IsOwn(file.Path) {
			logs = append(logs, file.Path)
		}
	}
	if extra != "" && !slices.Contains(logs, extra) {
		logs = append(logs, extra)
	}
	return logs
}

// mood returns the mood now. It reads only what has been said since the last call.
func (v *view) mood(justWritten string) affect.Mood {
	m, now := v.m, v.m.Now()
	since := now.Add(-affect.Memory)
	logs := v.logsSince(since, justWritten)
	start, source := m.startingMood()
	var fold moodFold
	cached, _ := os.ReadFile(m.cachePath("affect"))
	ok, complete := json.Unmarshal(cached, &fold) == nil && fold.Read != nil && fold.Start == source && !fold.Mood.At.After(now), false
	for name := range fold.Read {
		if name < archive.DialoguePrefix(since.AddDate(0, 0, -2)) {
			delete(fold.Read, name)
		} else if !slices.Contains(logs, name) {
			ok = false
		}
	}
	if ok {
		ok, complete = m.moodFrom(&fold, logs, since, now, nil)
	}
	if !ok {
		fold = moodFold{Mood: start, Start: source, Read: map[string]int64{}}
		_, complete = m.moodFrom(&fold, logs, since, now, nil)
	}
	if encoded := archive.Encode(fold); complete && string(encoded) != string(cached) {
		_ = archive.WriteCache(m.cachePath("affect"), encoded) // without it the days are only folded again
	}
	return rounded(fold.Mood.Decayed(now))
}

func rounded(mood affect.Mood) affect.Mood {
	mood.Valence, mood.Arousal = math.Round(mood.Valence*1e4)/1e4, math.Round(mood.Arousal*1e4)/1e4
	if mood.Valence == 0 { // and not -0
		mood.Valence = 0
	}
	return mood
}

// An Affect is the mood now, why, and how it came about.
type Affect struct {
	affect.Mood
	// Tone is "" near the baseline.
	Tone string `json:"tone"`
	// Cause is the start of the message that last moved the mood.
	Cause string `json:"cause,omitempty"`
	// History has the mood at even steps up to now.
	History []affect.Mood `json:"history"`
}

// Affect returns the mood, with its history over the given span in so many steps.
func (m *Memory) Affect(ctx context.Context, span time.Duration, steps int) (Affect, error) {
	var result Affect
	_, err := m.look(ctx, complete, func(v *view) error {
		mood := v.mood("")
		result = Affect{Mood: mood, Tone: mood.Tone(""), History: v.moodHistory(span, steps)}
		if mood.Trigger != nil {
			c := censor{view: v, allProjects: true}
			for _, p := range v.keyed(archive.TurnKey(mood.Trigger.ID), 1) {
				if c.Admit(&p) && c.whole(&p).Text == p.Text { // none of it is retired
					result.Cause = text.Cut(p.Text, explainedText)
				}
			}
		}
		return nil
	})
	return result, err
}

func (v *view) moodHistory(span time.Duration, steps int) []affect.Mood {
	now, history := v.m.Now(), []affect.Mood{}
	mood, _ := v.m.startingMood()
	sampleUntil := func(end time.Time) {
		for len(history) < steps {
			at := now.Add(-span / time.Duration(steps) * time.Duration(steps-1-len(history)))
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
	since := now.Add(-span - affect.Memory)
	v.m.moodFrom(&moodFold{Mood: mood, Read: map[string]int64{}}, v.logsSince(since, ""), since, now, func(next affect.Mood) {
		sampleUntil(next.At)
		mood = next
	})
	sampleUntil(now.Add(time.Second))
	return history
}
