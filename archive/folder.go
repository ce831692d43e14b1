// Package archive is the memory folder: finding its files, cutting them into passages, and writing to it safely.
//
// A file is read as chunks, which are the unit of change, and a chunk as passages, which are the unit of recall.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Folder is a memory folder on disk.
type Folder struct {
	// Root is absolute and free of links.
	Root string
	// Ignore holds patterns for files and folders that are not memory.
	Ignore []string
	// AllowedTargets holds the places outside Root to which a link may lead.
	AllowedTargets []string
}

// ErrOutside reports a link that leaves the folder. A folder from someone else must not reach the rest of the machine.
var ErrOutside = errors.New("it links to a place outside the memory folder")

// Open returns the folder at dir, which must exist.
func Open(dir string) (*Folder, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a folder", dir)
	}
	return &Folder{Root: root}, nil
}

// Abs returns the place on disk of a path relative to the folder.
func (f *Folder) Abs(name string) string { return filepath.Join(f.Root, filepath.FromSlash(name)) }

// Has reports whether the folder has something of that name.
func (f *Folder) Has(name string) bool { return Exists(f.Abs(name)) }

// Resolve is Abs with links followed. The end of the path need not exist yet.
func (f *Folder) Resolve(name string) (string, error) {
	target, err := filepath.EvalSymlinks(f.Abs(name))
	if errors.Is(err, fs.ErrNotExist) && name != "." {
		if _, lstatErr := os.Lstat(f.Abs(name)); lstatErr == nil {
			return "", fmt.Errorf("%s links to nothing", name)
		}
		parent, err := f.Resolve(path.Dir(name))
		return filepath.Join(parent, path.Base(name)), err
	}
	if err != nil {
		return "", err
	}
	if Within(f.Root, target) {
		return target, nil
	}
	for _, allowed := range f.AllowedTargets {
		if allowed, err := filepath.EvalSymlinks(allowed); err == nil && Within(allowed, target) {
			return target, nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, ErrOutside)
}

// Within reports whether target is dir or lies below it.
func Within(dir, target string) bool {
	rel, err := filepath.Rel(dir, target)
	return err == nil && filepath.IsLocal(rel)
}

// skips reports whether an entry is hidden, a tool's own, or ignored.
func (f *Folder) skips(name string) bool {
	base := path.Base(name)
	if base[0] == '.' || strings.HasPrefix(base, "~$") || base == "node_modules" || isToolsOwn(name) {
		return true
	}
	for _, pattern := range f.Ignore {
		pattern = strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/"), "**/")
		subject := base
		if strings.Contains(pattern, "/") {
			pattern, subject = strings.TrimPrefix(pattern, "/"), name
		}
		if matched, _ := path.Match(pattern, subject); matched {
			return true
		}
	}
	return false
}

// IsMemory reports whether a path, which need not exist, names a file that the folder would read.
func (f *Folder) IsMemory(name string) bool {
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Contains(name, `\`) || formatOf(name) == notMemory {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		if f.skips(name) {
			return false
		}
	}
	return true
}

type format uint8

const (
	notMemory format = iota
	markdown
	plainText
	org
	jsonLines
)

func formatOf(name string) format {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown":
		return markdown
	case ".org":
		return org
	case ".txt":
		return plainText
	case ".jsonl", ".ndjson":
		return jsonLines
	}
	return notMemory
}
