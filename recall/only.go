package recall

import (
	"path"
	"strings"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/recall/index"
)

// Only narrows a search. An empty field lets all through.
type Only struct {
	Since, Until dates.Day
	// Path is a file, a folder or a pattern, from the top of the memory folder.
	Path, Tag string
}

// HasPath reports whether a file is let through.
func (o Only) HasPath(name string) bool {
	pattern := strings.ToLower(strings.Trim(path.Clean("/"+strings.ReplaceAll(o.Path, `\`, "/")), "/"))
	for name = strings.ToLower(name); name != "." && pattern != ""; name = path.Dir(name) {
		if matched, _ := path.Match(pattern, name); matched || name == pattern { // a name need not be a valid pattern
			return true
		}
	}
	return pattern == ""
}

// HasDay reports whether a day is. What has no date lies in no period.
func (o Only) HasDay(day dates.Day) bool {
	return o.Since+o.Until == 0 || day != 0 && day >= o.Since && (o.Until == 0 || day <= o.Until)
}

// Passages tells for each passage, by its number, whether it is let through. It is nil if all are.
func (o Only) Passages(ix *index.Index) ([]bool, error) {
	if o == (Only{}) {
		return nil, nil
	}
	allowed := make([]bool, ix.End())
	return allowed, o.each(ix, func(_, number int, _ *index.Doc) { allowed[number] = true })
}

// EachDoc visits the passages that pass, but for rows of the ledger and tools' turns.
func (o Only) EachDoc(ix *index.Index, visit func(chunk int, d index.Numbered)) error {
	last, isLedger := -1, false
	return o.each(ix, func(chunk, number int, d *index.Doc) {
		if chunk != last {
			last, isLedger = chunk, archive.IsLedger(ix.Chunk(chunk).Path)
		}
		if !isLedger && d.Role != archive.Tool {
			visit(chunk, index.Numbered{Number: number, Doc: *d})
		}
	})
}

func (o Only) each(ix *index.Index, visit func(chunk, number int, d *index.Doc)) (err error) {
	var tagged []index.Posting
	if o.Tag != "" {
		if tagged, err = ix.Find(archive.TagKey(o.Tag)); err != nil {
			return err
		}
	}
	for chunk := range ix.ChunkCount() {
		r := ix.Range(chunk)
		tagged = skipTo(tagged, r.Start)
		lacksTag := o.Tag != "" && (len(tagged) == 0 || tagged[0].Doc() >= r.End)
		days := ix.Days(chunk)
		if lacksTag || days.To < o.Since || o.Until != 0 && days.From > o.Until || !o.HasPath(ix.Chunk(chunk).Path) {
			continue
		}
		docs, err := ix.Docs(chunk)
		if err != nil {
			return err
		}
		for i := range docs {
			tagged = skipTo(tagged, r.Start+i)
			hasTag := o.Tag == "" || len(tagged) > 0 && tagged[0].Doc() == r.Start+i
			if hasTag && o.HasDay(docs[i].Time.Day) {
				visit(chunk, r.Start+i, &docs[i])
			}
		}
	}
	return nil
}
