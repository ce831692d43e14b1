package index

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
)

// largestChecked is how much of a file that has grown is checked before an answer. In a larger one only the
// end is, so that an append costs the same at any size, and the rest is left to a thorough update.
const largestChecked = 4 << 20

// A round reads changed files, up to roundBytes of new text, and applies the result to the index in memory.
type round struct {
	*progress
	ix       *Index
	ctx      context.Context
	pipeline *pipeline
	newBytes int
	cutShort bool
	built    []*segment
}

// A reading is what a round made of one file.
type reading struct {
	file
	// kept holds the file's chunks that are indexed already, by their place in the manifest.
	kept    map[int]archive.Bounds
	jobs    []*job
	failure *archive.Problem
}

func (r *round) run(listing []archive.File, changes []change) error {
	oldChunks := r.chunksOf(changes)
	readings := make(map[string]*reading, len(changes))
	for _, c := range changes {
		if r.mustStop() {
			break
		}
		readings[c.Path] = r.read(c, oldChunks[c.old])
	}
	r.ix.lacksLedger = slices.ContainsFunc(changes, func(c change) bool {
		return c.isLedger() && (readings[c.Path] == nil || readings[c.Path].doubt&unfinished != 0)
	})
	var err error
	if r.built, err = r.pipeline.finish(); err != nil {
		for _, s := range r.built {
			s.close()
		}
		return err
	}
	r.ix.ahead = r.ix.ahead || r.pipeline.dir == ""
	r.apply(listing, readings)
	return nil
}

// mustStop lets every round make some headway, however late it is.
func (r *round) mustStop() bool {
	r.cutShort = r.cutShort || r.newBytes >= roundBytes || r.done > 0 && r.late() || r.ctx.Err() != nil
	return r.cutShort
}

// chunksOf returns the places of the changed files' chunks, in file order.
func (r *round) chunksOf(changes []change) map[int][]int {
	changed := make([]bool, len(r.ix.files))
	for _, c := range changes {
		if c.old >= 0 {
			changed[c.old] = true
		}
	}
	places := map[int][]int{}
	for i := range r.ix.chunks {
		if f := int(r.ix.chunks[i].File); changed[f] {
			places[f] = append(places[f], i)
		}
	}
	for _, list := range places {
		slices.SortFunc(list, func(a, b int) int { return cmp.Compare(r.ix.chunks[a].Offset, r.ix.chunks[b].Offset) })
	}
	return places
}

func (r *round) read(c change, old []int) *reading {
	result := &reading{file: file{File: c.File}, kept: make(map[int]archive.Bounds, len(old))}
	if !c.Stamp.Settled(r.started) {
		result.doubt = unsettled
	}
	from, old := r.skipUnchanged(c, old, result)
	type identity struct {
		sum     uint64
		context uint32
	}
	reusable := map[identity][]int{}
	for _, i := range old {
		id := identity{r.ix.chunks[i].Sum, r.ix.chunks[i].ContextSum}
		reusable[id] = append(reusable[id], i)
	}
	for next, err := range r.ix.folder.Chunks(c.File, from) {
		if err != nil {
			failure := archive.AsProblem(c.Path, err)
			if result.failure = &failure; !errors.Is(err, failure) { // the system's error may pass; ours will not
				result.doubt |= unsettled
			}
			break
		}
		if r.mustStop() {
			result.doubt |= unfinished
			for _, places := range reusable { // they may yet be found, and are checked before they are shown
				for _, i := range places {
					result.kept[i] = r.ix.chunks[i].bounds()
				}
			}
			break
		}
		r.advance(next.Size)
		result.lastContext = next.Context
		id := identity{next.Sum, uint32(xxhash.Sum64String(next.Context))}
		if places := reusable[id]; len(places) > 0 {
			result.kept[places[0]], reusable[id] = next.Bounds, places[1:]
			continue
		}
		j := &job{source: next, chunk: chunk{Sum: id.sum, ContextSum: id.context, Offset: uint32(next.Offset), Size: uint32(next.Size), Line: uint32(next.Line)}}
		result.jobs, r.newBytes = append(result.jobs, j), r.newBytes+next.Size
		r.pipeline.add(j)
	}
	return result
}

// skipUnchanged keeps all but the last chunk of a file that has only been appended to, and says where to read on.
func (r *round) skipUnchanged(c change, old []int, result *reading) (from archive.Chunk, rest []int) {
	if len(old) < 2 || r.ix.moved[c.Path] {
		return from, old
	}
	known := r.ix.files[c.old]
	if known.doubt&unfinished != 0 || c.Stamp.Size <= known.Stamp.Size && c.Stamp != known.Stamp {
		return from, old
	}
	bounds := make([]archive.Bounds, len(old))
	for i, place := range old {
		bounds[i] = r.ix.chunks[place].bounds()
	}
	last, check := len(old)-1, bounds
	own := archive.IsOwn(c.Path) // which memfs only appends to, or replaces whole
	if !r.Thorough && (own || known.Stamp.Size > largestChecked) && c.Stamp.Inode == known.Stamp.Inode {
		check = bounds[last:]
	}
	if !r.ix.folder.Holds(c.Path, check) {
		return from, old
	}
	if len(check) < len(bounds) && !own {
		result.doubt |= unverified
	}
	for i, place := range old[:last] {
		result.kept[place] = bounds[i]
	}
	return archive.Chunk{Bounds: bounds[last], Context: known.lastContext}, old[last:]
}

// apply replaces the index's files, chunks and problems by those of the listing.
func (r *round) apply(listing []archive.File, readings map[string]*reading) {
	ix := r.ix
	files := make([]file, 0, len(listing))
	newPlace := slices.Repeat([]int{-1}, len(ix.files))
	readingOf := make([]*reading, len(ix.files))
	var added []chunk
	var problems []problem
	old := 0
	for _, f := range listing {
		for old < len(ix.files) && ix.files[old].Path < f.Path {
			old++
		}
		read := readings[f.Path]
		if old < len(ix.files) && ix.files[old].Path == f.Path {
			if newPlace[old], readingOf[old] = len(files), read; read == nil {
				files = append(files, ix.files[old])
			}
		}
		if read != nil {
			added, problems = r.collect(read, len(files), added, problems)
			files = append(files, read.file)
		}
	}
	type key struct {
		path string
		sum  uint64
	}
	survives := map[key]bool{}
	chunks := ix.chunks[:0]
	for i, c := range ix.chunks {
		if read := readingOf[c.File]; read != nil {
			extent, ok := read.kept[i]
			if !ok {
				continue
			}
			c.Offset, c.Line = uint32(extent.Offset), uint32(extent.Line)
			if len(ix.problems) > 0 {
				survives[key{read.Path, c.Sum}] = true
			}
		}
		if place := newPlace[c.File]; place >= 0 {
			c.File = uint32(place)
			chunks = append(chunks, c)
		}
	}
	for _, p := range ix.problems {
		_, listed := slices.BinarySearchFunc(listing, p.Path, func(f archive.File, path string) int { return cmp.Compare(f.Path, path) })
		if listed && (readings[p.Path] == nil || survives[key{p.Path, p.chunkSum}]) {
			problems = append(problems, p)
		}
	}
	chunks = append(chunks, added...)
	ix.files, ix.chunks, ix.problems, ix.segments = files, chunks, problems, append(ix.segments, r.built...)
	ix.arrange()
}

// collect adds a file's new chunks and their problems.
func (r *round) collect(read *reading, place int, chunks []chunk, problems []problem) ([]chunk, []problem) {
	for _, j := range read.jobs {
		j.chunk.File, j.chunk.Segment = uint32(place), uint32(len(r.ix.segments)+slices.Index(r.built, j.segment))
		chunks = append(chunks, j.chunk)
		for _, p := range j.problems {
			p.Line -= int(j.chunk.Line)
			problems = append(problems, problem{p, j.chunk.Sum})
		}
	}
	if read.failure != nil {
		problems = append(problems, problem{Problem: *read.failure})
	}
	return chunks, problems
}
