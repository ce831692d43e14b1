package index

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"memfs/archive"
)

// Options says how hard an update tries.
type Options struct {
	// Limit is how long to spend on reading files, or 0 for as long as it takes.
	Limit time.Duration
	// Patience is how long to wait for another process's update, or 0 for as long as it takes.
	// After that the changes are indexed in memory, within that same time.
	Patience time.Duration
	// Thorough reads all of a large file that seems only to have grown.
	Thorough bool
	// Progress, if set, is told how many bytes are done.
	Progress func(done, total int64)
}

// A Report says what an update found and did.
type Report struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
	// Behind is set when some text is not indexed yet.
	Behind bool `json:"behind"`
	// Chores is set when a thorough update has work to do and no other process is at it.
	Chores bool `json:"-"`
	// Unsaved is why the result is in memory only, if it is.
	Unsaved error `json:"-"`
}

// roundBytes is how much is indexed before it is published, so that a long job is of use before it ends.
const roundBytes = 128 << 20

// A change is a file that has to be read.
type change struct {
	archive.File
	old int // its place in the manifest, or -1
}

func (c change) isLedger() bool { return archive.IsLedger(c.Path) }

// LacksLedger reports whether the last update ran out of time before it had read the ledgers.
func (ix *Index) LacksLedger() bool { return ix.lacksLedger }

// Update brings the index up to date with the folder. Where the cache cannot be written it does so in memory.
func (ix *Index) Update(ctx context.Context, options Options) (Report, error) {
	ix.reader.Close()
	ix.lacksLedger = false
	report, err := ix.update(ctx, options)
	if errors.Is(err, ErrDamaged) {
		ix.Reset()
		report, err = ix.update(ctx, options)
	}
	clear(ix.moved)
	if !errors.Is(report.Unsaved, archive.ErrBusy) && err == nil {
		unsure := slices.ContainsFunc(ix.files, func(f file) bool { return f.doubt&unverified != 0 })
		report.Chores = report.Unsaved == nil && (report.Behind || unsure || len(ix.planMerge(largestMerge)) > 0)
	}
	return report, err
}

// Pending counts the files that an update would add, read again or drop, without doing so.
func (ix *Index) Pending() (Report, error) {
	listing, err := ix.scan()
	_, report := ix.compare(listing, false)
	report.Behind = report.Added+report.Changed+report.Removed > 0
	return report, err
}

func (ix *Index) scan() ([]archive.File, error) {
	listing, err := ix.folder.Scan()
	ix.scanProblems = listing.Problems
	return listing.Files, err
}

func (ix *Index) update(ctx context.Context, options Options) (Report, error) {
	started := time.Now()
	listing, err := ix.scan()
	if err != nil {
		return Report{}, err
	}
	changes, report := ix.compare(listing, options.Thorough)
	if len(changes)+report.Removed == 0 && (!options.Thorough || len(ix.planMerge(largestMerge)) == 0) {
		return report, nil
	}
	if options.Limit > 0 && !ix.ahead && report.Removed == 0 && ix.onlyLogsGrewALittle(changes) {
		r := round{ix: ix, progress: newProgress(changes, Options{}, started), ctx: ctx, pipeline: newPipeline("", 0)}
		return report, r.run(listing, changes)
	}
	unlock, unsaved := ix.lock(ctx, options.Patience)
	if unsaved == nil {
		defer unlock()
	} else if errors.Is(unsaved, archive.ErrBusy) {
		options.Limit = cmp.Or(options.Limit, time.Since(started)+options.Patience)
	}
	if !ix.IsLatest() || ix.ahead && unsaved == nil { // another process got there first, or the cache is behind
		ix.load()
		if listing, err = ix.scan(); err != nil {
			return Report{}, err
		}
		changes, report = ix.compare(listing, options.Thorough)
	}
	work := newProgress(changes, options, started)
	for report.Unsaved = unsaved; ctx.Err() == nil; changes, _ = ix.compare(listing, options.Thorough) {
		dir := ix.dir
		if report.Unsaved != nil {
			dir = ""
		}
		r := round{ix: ix, progress: work, ctx: ctx, pipeline: newPipeline(dir, options.Limit)}
		err := r.run(listing, changes)
		if err == nil && dir != "" {
			err = ix.publish(work, len(r.built))
		}
		switch report.Behind = r.cutShort; {
		case errors.Is(err, ErrDamaged), err != nil && dir == "":
			return report, err
		case err != nil: // a full disk, say
			report.Unsaved = err
			_ = ix.sweep() // only to make room
		case !r.cutShort || work.late():
			return report, nil
		}
	}
	return report, ctx.Err()
}

// onlyLogsGrewALittle reports a change that is not worth saving: the next prompt reads a log's last chunk again in any case.
func (ix *Index) onlyLogsGrewALittle(changes []change) bool {
	const little = 4 << 10
	grown := int64(0)
	for _, c := range changes {
		if c.old < 0 || !archive.IsOwn(c.Path) {
			return false
		}
		known := ix.files[c.old]
		if known.doubt&unfinished != 0 || known.Stamp.Inode != c.Stamp.Inode || c.Stamp.Size < known.Stamp.Size {
			return false
		}
		grown += c.Stamp.Size - known.Stamp.Size
	}
	return grown < little
}

func (ix *Index) lock(ctx context.Context, patience time.Duration) (unlock func(), err error) {
	if patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	return archive.Lock(ctx, filepath.Join(ix.dir, lockName))
}

const lockName = "lock"

// compare lists the files to read, those first that matter most if time runs out: the ledgers, and then the newest.
func (ix *Index) compare(listing []archive.File, thorough bool) (changes []change, report Report) {
	old := 0
	for _, f := range listing {
		for ; old < len(ix.files) && ix.files[old].Path < f.Path; old++ {
			report.Removed++
		}
		if old == len(ix.files) || ix.files[old].Path != f.Path {
			changes = append(changes, change{f, -1})
			report.Added++
			continue
		}
		known := &ix.files[old]
		differs := known.Stamp != f.Stamp || known.doubt&unfinished != 0 || ix.moved[f.Path]
		if differs {
			report.Changed++
		}
		if differs || known.doubt&unsettled != 0 || thorough && known.doubt != 0 {
			changes = append(changes, change{f, old})
		}
		old++
	}
	report.Removed += len(ix.files) - old
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.Stamp.Modified, a.Stamp.Modified) })
	ledgers := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !c.isLedger() })
	changes = slices.Concat(ledgers, slices.DeleteFunc(changes, change.isLedger))
	return changes, report
}

// publish merges what is due and makes the result visible. A manifest may name only complete segments,
// so they come first: a crash in between leaves an orphan for the next sweep and nothing worse.
func (ix *Index) publish(work *progress, built int) error {
	limit, hurried := int64(largestMerge), work.Limit > 0
	if hurried {
		limit = quickMerge
	}
	plan := ix.planMerge(limit)
	if built > 1 && !hurried { // one bulk job, cut up only to spread it over the cores
		plan = nil
		for i := len(ix.segments) - built; i < len(ix.segments); i++ {
			plan = append(plan, i)
		}
	}
	for ; len(plan) > 0 && !work.late(); plan = ix.planMerge(limit) {
		if err := ix.merge(ix.dir, plan); err != nil {
			return err
		}
	}
	if err := ix.saveManifest(); err != nil {
		return err
	}
	_ = ix.sweep() // what stays goes next time
	return nil
}

// sweep removes the files that the index does not need. On Windows one that a reader holds open stays.
func (ix *Index) sweep() error {
	needed := map[string]bool{manifestName: true, lockName: true}
	for _, s := range ix.segments {
		needed[s.fileName()] = true
	}
	entries, err := archive.ReadDirIfAny(ix.dir)
	for _, entry := range entries {
		if !needed[entry.Name()] {
			err = errors.Join(err, archive.RemoveIfAny(filepath.Join(ix.dir, entry.Name())))
		}
	}
	return err
}

// progress follows an update across its rounds.
type progress struct {
	Options
	started     time.Time
	done, total int64
}

func newProgress(changes []change, options Options, started time.Time) *progress {
	p := &progress{Options: options, started: started}
	for _, c := range changes {
		p.total += c.Stamp.Size
	}
	return p
}

func (p *progress) late() bool { return p.Limit > 0 && time.Since(p.started) > p.Limit }

func (p *progress) advance(bytes int) {
	if p.done += int64(bytes); p.Progress != nil {
		p.Progress(min(p.done, p.total), p.total)
	}
}
