// Package words holds the Chinese and English word lists, apart from the logic that uses them.
//
// Short lists are written here; the tables under tables/ come from other projects (see NOTICE.md)
// and are rebuilt with `go generate`.
package words

//go:generate go run ./gen

import (
	"embed"
	"iter"
	"strings"
	"sync"
)

//go:embed *.txt
var lists embed.FS

// Lines yields the lines of the named list, without comments and blank lines.
// The names are constants in the code, so a missing list is a bug.
func Lines(name string) iter.Seq[string] {
	data, err := lists.ReadFile(name + ".txt")
	if err != nil {
		panic(err)
	}
	return func(yield func(string) bool) {
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

// Count returns about how many entries a list has.
func Count(name string) (entries int) {
	for line := range Lines(name) {
		entries += strings.Count(line, " ")
	}
	return entries
}

// Groups yields each entry of a list whose lines read "group: entry entry …", with its group.
// An underscore in an entry stands for a space.
func Groups(name string) iter.Seq2[string, string] {
	return func(yield func(group, entry string) bool) {
		for line := range Lines(name) {
			group, entries, _ := strings.Cut(line, ":")
			for entry := range strings.FieldsSeq(entries) {
				if !yield(group, strings.ReplaceAll(entry, "_", " ")) {
					return
				}
			}
		}
	}
}

// Lookup returns a function that gives the group of an entry, or "". The list is read on first use.
func Lookup(name string) func(entry string) string {
	load := sync.OnceValue(func() map[string]string {
		groups := make(map[string]string, 256)
		for group, entry := range Groups(name) {
			groups[entry] = group
		}
		return groups
	})
	return func(entry string) string { return load()[entry] }
}
