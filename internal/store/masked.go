package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/secret"
)

// A sentence that is masked today may have been stored in clear, and its row then has the ids of that wording.
// It is known by its time and its masked quote, so that it stays forgotten, corrected or pinned.

func isMaskedQuote(r *archive.Record, p *archive.Passage, sentence string) bool {
	return strings.Contains(r.Quote, secret.Placeholder) && r.EventTime == p.Time.String() &&
		strings.Contains(sentence, secret.Placeholder) && strings.HasSuffix(r.Quote, sentence)
}

// maskedSince returns the row of a sentence that has none under its own id, or nil.
func (f *Filter) maskedSince(p *archive.Passage, sentence string) *archive.Record {
	if !strings.Contains(sentence, secret.Placeholder) || f.RowOf(consolidate.OccurrenceID(p, sentence)) != nil {
		return nil
	}
	for _, row := range f.Rows(archive.MaskedKey(p.Time.String())) {
		if isMaskedQuote(row, p, sentence) {
			return row
		}
	}
	return nil
}

func (f *Filter) rowOfSentence(p *archive.Passage, sentence string) *archive.Record {
	return cmp.Or(f.RowOf(consolidate.OccurrenceID(p, sentence)), f.maskedSince(p, sentence))
}

func (f *Filter) rowOf(s consolidate.Sentence) *archive.Record {
	return cmp.Or(f.RowOf(s.Occurrence.ID), f.maskedSince(s.Passage(), s.Text()))
}

// Exposed returns the logs of memfs that hold a secret in clear, as an earlier memfs may have stored it.
func (s *Store) Exposed(ctx context.Context) (logs []string, err error) {
	return s.maskLogs(ctx, func(string) bool { return false })
}

// MaskLogs masks those that this installation may rewrite, and returns them and the others.
func (s *Store) MaskLogs(ctx context.Context, allWriters bool) (masked, others []string, err error) {
	mayRewrite, err := s.Rewritable(allWriters)
	if err != nil {
		return nil, nil, err
	}
	logs, err := s.maskLogs(ctx, mayRewrite)
	for _, log := range logs {
		if mayRewrite(log) {
			masked = append(masked, log)
		} else {
			others = append(others, log)
		}
	}
	if err == nil && len(masked) > 0 {
		err = errors.Join(os.RemoveAll(s.State.ReportsDir()), s.Index().Destroy(ctx))
	}
	return masked, others, err
}

// maskLogs goes by date, so that what a prompt hid is known by the time of the reply. The ledger comes last.
func (s *Store) maskLogs(ctx context.Context, rewrite func(log string) bool) (exposed []string, err error) {
	listing, err := s.Folder.Scan()
	sessions := map[string]*secret.Echoes{}
	for _, file := range listing.Files {
		if err != nil || !archive.IsOwn(file.Path) {
			continue
		}
		found := false
		edit := func(row string) string {
			masked := maskRow(row, sessions)
			found = found || masked != row
			return masked
		}
		if rewrite(file.Path) {
			err = s.Edit(ctx, file.Path, func(w archive.Writer) error { return w.Rewrite(file.Path, edit) })
		} else {
			var data []byte
			data, err = archive.ReadIfAny(s.Folder.Abs(file.Path))
			archive.EditRows(data, edit)
		}
		if found {
			exposed = append(exposed, file.Path)
		}
	}
	return exposed, err
}

func maskRow(row string, sessions map[string]*secret.Echoes) string {
	if !gjson.Valid(row) {
		return row
	}
	session := gjson.Get(row, "session").Str
	echoes := cmp.Or(sessions[session], &secret.Echoes{})
	byMachine, before := gjson.Get(row, "speaker").Str != "user", row
	mask := func(path string, value gjson.Result) {
		if masked := echoes.Mask(value.Str, byMachine); masked != value.Str {
			row, _ = sjson.SetRaw(row, path, strings.TrimSpace(string(archive.Encode(masked)))) // fails only for an empty path
		}
	}
	gjson.Parse(before).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "text", "quote", "fact":
			mask(key.Str, value)
		case "tags", "aliases":
			for i, item := range value.Array() {
				mask(key.Str+"."+strconv.Itoa(i), item)
			}
		}
		return true
	})
	for _, derived := range []string{"numbers", "conditions"} { // they may hold a part of it
		if row != before {
			row, _ = sjson.Delete(row, derived)
		}
	}
	if session != "" && len(echoes.Sums) > 0 {
		sessions[strings.Clone(session)] = echoes
	}
	return row
}
