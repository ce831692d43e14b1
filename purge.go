package memfs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
)

// PurgeOptions names what to destroy: exactly one of ID, Session and Project.
type PurgeOptions struct {
	ID, Session, Project string
	// AllWriters also scrubs the logs of other machines. Use it only for one that will never write again.
	AllWriters bool
	// DryRun only says what would go.
	DryRun bool
}

// A Purged says what was destroyed, and what still holds it.
type Purged struct {
	// Quotes are the words concerned, given only in a dry run.
	Quotes  []string `json:"quotes,omitempty"`
	Records int      `json:"records"`
	Turns   int      `json:"turns"`
	// Scrubbed are the files that were rewritten.
	Scrubbed []string `json:"scrubbed"`
	// Waiting are other machines' logs, which those scrub when they see the purge.
	Waiting []string `json:"waiting"`
	// Remaining are the places in people's own files, which memfs never rewrites. It no longer recalls them.
	Remaining []string `json:"remaining"`
	// History is set when the folder has earlier versions that still hold the text: "git", "syncthing".
	History []string `json:"history"`
}

// Report says in words what was scrubbed and what still holds the text.
func (p Purged) Report() (lines []string) {
	add := func(format string, names []string) {
		for _, name := range names {
			lines = append(lines, fmt.Sprintf(format, name))
		}
	}
	add("scrubbed %s", p.Scrubbed)
	add("still in %s, which its own machine scrubs at its next consolidate (for a retired one, use --all-writers)", p.Waiting)
	add("still in %s, a file of yours that memfs never rewrites; it is no longer recalled", p.Remaining)
	if slices.Contains(p.History, "git") {
		lines = append(lines, "git's history, here and on any remote, still holds whatever was committed; `git filter-repo` can rewrite it")
	}
	if slices.Contains(p.History, "syncthing") {
		lines = append(lines, "Syncthing keeps earlier versions in .stversions, which may still hold it")
	}
	return lines
}

// Purge destroys a record, a hit, a session or a project: it appends a tombstone that holds no text, rewrites
// this machine's logs, and clears its caches. It cannot be undone.
func (m *Memory) Purge(ctx context.Context, options PurgeOptions) (Purged, error) {
	if options.AllWriters && options.ID+options.Session+options.Project == "" {
		return m.scrubAllWriters(ctx, options.DryRun)
	}
	if named := slices.DeleteFunc([]string{options.ID, options.Session, options.Project}, func(s string) bool { return s == "" }); len(named) != 1 {
		return Purged{}, hint("give an id, --session or --project", "purge needs exactly one thing to purge")
	}
	var d *doom
	var pass *consolidate.Pass
	_, err := m.look(ctx, complete, func(v *view) (err error) {
		pass = v.newPass()
		d, err = v.findDoomed(options)
		return err
	})
	if err != nil {
		return Purged{}, err
	}
	result := Purged{Records: len(d.records), Turns: len(d.turnsTouched), Scrubbed: []string{}, Waiting: []string{}, Remaining: []string{}, History: m.histories()}
	if options.DryRun {
		result.Quotes = d.quotes
		return result, nil
	}
	d.addTombstones(pass)
	if err := m.commit(ctx, pass); err != nil {
		return result, err
	}
	if _, err = m.look(ctx, complete, func(v *view) (err error) {
		result.Scrubbed, err = v.scrub(ctx, nil, options.AllWriters)
		return err
	}); err != nil {
		return result, err
	}
	for _, at := range d.places {
		switch {
		case !archive.IsOwn(at.path):
			result.Remaining = append(result.Remaining, fmt.Sprintf("%s:%d", at.path, at.line))
		case !slices.Contains(result.Scrubbed, at.path):
			result.Waiting = consolidate.Union(result.Waiting, []string{at.path})
		}
	}
	return result, m.dropCaches(ctx)
}

// scrubAllWriters finishes earlier purges for machines that will not do so themselves.
func (m *Memory) scrubAllWriters(ctx context.Context, dryRun bool) (result Purged, err error) {
	if result.History = m.histories(); dryRun {
		return result, nil
	}
	_, err = m.look(ctx, complete, func(v *view) (err error) {
		result.Scrubbed, err = v.scrub(ctx, nil, true)
		return err
	})
	return result, errors.Join(err, m.dropCaches(ctx))
}

func (m *Memory) histories() []string {
	found := []string{}
	for _, keeper := range [][2]string{{".git", "git"}, {".stversions", "syncthing"}} {
		if m.has(keeper[0]) {
			found = append(found, keeper[1])
		}
	}
	return found
}

// dropCaches removes all that was derived from the folder. None of it holds a passage, but terms and headings say too much.
func (m *Memory) dropCaches(ctx context.Context) error {
	for _, name := range []string{"sayings", "consolidated", othersDone} {
		if err := os.Remove(m.cachePath(name)); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	if err := m.openIndex().Destroy(ctx); err != nil {
		return err
	}
	_, err := m.Index(ctx)
	return err
}
