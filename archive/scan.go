package archive

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"memfs/internal/parallel"
)

// SettingsFile has the folder's own settings.
const SettingsFile = "memfs.toml"

// A File is a memory file as the scan saw it.
type File struct {
	// Path is relative to the folder, with forward slashes.
	Path  string
	Stamp Stamp
}

// A Stamp changes whenever a file does. The change time and inode catch an edit that restores size and mtime.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// Settled reports whether any edit after now is sure to alter the stamp. Until then a second edit can fall
// within the same tick of the file system's clock, and the file has to be read again.
func (s Stamp) Settled(now time.Time) bool {
	tick := 20 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 { // FAT, HFS+ and some network file systems
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.Changed)).Abs() > tick
}

// A Listing is the result of a scan.
type Listing struct {
	Files    []File   // sorted by path
	Folders  []string // "." and every folder below it that can hold memory
	Problems []Problem
	// Unread counts the other files by their extension, and the folders that are a tool's own by their name.
	Unread map[string]int
}

// Scan lists the folder's memory files.
func (f *Folder) Scan() (Listing, error) {
	s := f.newScanner()
	if err := s.walk("."); err != nil {
		return Listing{}, err
	}
	// Links are followed one at a time, so that of two to one folder the same always wins.
	linked := map[string]bool{}
	for i := 0; i < len(s.links); i++ {
		s.report(s.links[i], s.follow(s.links[i], linked))
	}
	slices.SortFunc(s.Files, byPath)
	return s.Listing, nil
}

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }

type scanner struct {
	Listing
	folder *Folder
	links  []string
}

func (f *Folder) newScanner() *scanner {
	return &scanner{folder: f, Listing: Listing{Unread: map[string]int{}}}
}

// walk lists a folder, and then those in it on all cores.
func (s *scanner) walk(name string) error {
	links := len(s.links)
	folders, err := s.list(name)
	slices.Sort(folders)
	slices.Sort(s.links[links:])
	below := parallel.Map(folders, func(folder string) *scanner {
		own := s.folder.newScanner()
		own.report(folder, own.walk(folder))
		return own
	})
	files := [][]File{s.Files}
	for _, own := range below {
		files, s.links = append(files, own.Files), append(s.links, own.links...)
		s.Folders, s.Problems = append(s.Folders, own.Folders...), append(s.Problems, own.Problems...)
		for kind, count := range own.Unread {
			s.Unread[kind] += count
		}
	}
	if len(below) > 0 {
		s.Files = slices.Concat(files...)
	}
	return err
}

// list takes in the files of one folder, and returns the folders in it.
func (s *scanner) list(dirName string) (folders []string, err error) {
	dir, err := os.Open(s.folder.Abs(dirName))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	s.Folders = append(s.Folders, dirName)
	files := make([]File, 0, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		if dirName != "." {
			name = dirName + "/" + name
		}
		switch {
		case s.folder.skips(name):
			if original := evicted(name); s.folder.IsMemory(original) {
				s.report(original, ErrNotDownloaded)
			} else if entry.IsDir() && isToolsOwn(name) {
				s.Unread[name+"/"]++
			}
		case entry.IsDir():
			folders = append(folders, name)
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
			s.links = append(s.links, name)
		case entry.Type().IsRegular() && formatOf(name) != notMemory:
			files = append(files, File{Path: name})
		case entry.Type().IsRegular() && name != SettingsFile:
			s.Unread[cmp.Or(strings.ToLower(path.Ext(name)), "no extension")]++
		}
	}
	slices.SortFunc(files, byPath) // here, on all cores, so that little is left to sort at the end
	s.stampAll(dir, files)
	return folders, nil
}

// stampAll is most of a prompt's cost in a large folder, so it uses two cores where that pays for the thread.
func (s *scanner) stampAll(dir *os.File, files []File) {
	const worthSharing = 256
	errs := make([]error, len(files))
	stamp := func(from, to int) {
		for i := from; i < to; i++ {
			files[i].Stamp, errs[i] = stampIn(dir, files[i].Path[strings.LastIndexByte(files[i].Path, '/')+1:])
		}
	}
	var wg sync.WaitGroup
	half := 0
	if len(files) >= worthSharing {
		half = len(files) / 2
		wg.Go(func() { stamp(0, half) })
	}
	stamp(half, len(files))
	wg.Wait()
	s.Files = slices.Grow(s.Files, len(files))
	for i, file := range files {
		if s.report(file.Path, errs[i]); errs[i] == nil {
			s.Files = append(s.Files, file)
		}
	}
}

// follow notes in linked the folders that it reaches, which could form a cycle.
func (s *scanner) follow(name string, linked map[string]bool) error {
	info, statErr := os.Stat(s.folder.Abs(name))
	if formatOf(name) == notMemory && (statErr != nil || !info.IsDir()) {
		return nil //nolint:nilerr // it is no memory file, so a dangling link is no problem
	}
	target, err := s.folder.Resolve(name)
	if err = cmp.Or(err, statErr); err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		stamp, err := stampIn(nil, target)
		if err == nil {
			s.Files = append(s.Files, File{name, stamp})
		}
		return err
	}
	if !info.IsDir() || Within(s.folder.Root, target) || linked[target] { // a folder inside is read under its own name
		return nil
	}
	linked[target] = true
	return s.walk(name)
}

func (s *scanner) report(name string, err error) {
	if err != nil && !os.IsNotExist(err) { // gone since it was listed
		s.Problems = append(s.Problems, AsProblem(name, err))
	}
}
