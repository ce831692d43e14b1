package recall

import (
	"path"
	"slices"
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
	if o == (Only{}) || ix.ChunkCount() == 0 {
		return nil, nil
	}
	allowed := make([]bool, ix.Range(ix.ChunkCount()-1).End)
	for chunk := range ix.ChunkCount() {
		if ix.LastDay(chunk) < o.Since || !o.HasPath(ix.Chunk(chunk).Path) {
			continue
		}
		docs, err := ix.Docs(chunk)
		if err != nil {
			return nil, err
		}
		for i := range docs {
			allowed[ix.Range(chunk).Start+i] = o.HasDay(docs[i].Time.Day)
		}
	}
	if o.Tag == "" {
		return allowed, nil
	}
	tagged := make([]bool, len(allowed))
	postings, err := ix.Find(archive.TagKey(o.Tag))
	for _, p := range postings {
		tagged[p.Doc()] = allowed[p.Doc()]
	}
	return tagged, err
}

// EachDoc visits the passages that pass, but for rows of the ledger and tools' turns. It needs a period.
func (o Only) EachDoc(ix *index.Index, visit func(chunk int, d index.Numbered)) error {
	allowed, err := o.Passages(ix)
	for chunk := 0; chunk < ix.ChunkCount() && err == nil; chunk++ {
		r := ix.Range(chunk)
		if !slices.Contains(allowed[r.Start:r.End], true) || archive.IsLedger(ix.Chunk(chunk).Path) {
			continue
		}
		var docs []index.Doc
		docs, err = ix.Docs(chunk)
		for i, d := range docs {
			if allowed[r.Start+i] && d.Role != archive.Tool {
				visit(chunk, index.Numbered{Number: r.Start + i, Doc: d})
			}
		}
	}
	return err
}
