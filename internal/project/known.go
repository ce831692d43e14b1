package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/machine"
	"memfs/internal/state"
)

// A Folder is the top of a project that was used on this machine.
type Folder struct {
	Path   string   `json:"path"`
	Name   string   `json:"name"`
	Former []string `json:"former,omitempty"`
	// Generation counts the other projects that had its path before it.
	Generation int `json:"generation,omitempty"`
	// ID and GitID are those of the folder and its .git on this disk. History also survives a copy.
	ID      string `json:"id"`
	GitID   string `json:"git_id,omitempty"`
	History string `json:"history,omitempty"`
}

// Each folder is filed under its id, its path and its history.
const byID, byPath, byHistory = "id-", "path-", "history-"

func knownDir() string { return filepath.Join(state.MachineDir(), "projects") }

func entryPath(by, key string) string {
	return filepath.Join(knownDir(), by+consolidate.Digest(20, key))
}

func readEntry(path string) (f Folder, found bool) {
	// By hand, since a prompt reads one and reflection's first use costs more than the rest.
	fields := gjson.Parse(readSmall(path)).Map()
	f = Folder{
		Path: fields["path"].Str, Name: fields["name"].Str, Generation: int(fields["generation"].Int()),
		ID: fields["id"].Str, GitID: fields["git_id"].Str, History: fields["history"].Str,
	}
	for _, name := range fields["former"].Array() {
		f.Former = append(f.Former, name.Str)
	}
	return f, f.Path != ""
}

// save may fail, as on a machine whose home cannot be written. A project is then known by its present name alone.
func (f Folder) save() {
	_ = os.MkdirAll(knownDir(), archive.PrivateFolder)
	for by, key := range map[string]string{byID: f.ID, byPath: f.Path, byHistory: f.History} {
		if key != "" {
			_ = archive.WriteCache(entryPath(by, key), archive.Encode(f))
		}
	}
}

func idOf(dir string) string { return cmp.Or(machine.FileID(dir), dir) }

// knownFolder returns a folder without git, if it was used here or where it was before.
func knownFolder(dir string) (Folder, bool) {
	if _, found := readEntry(entryPath(byID, idOf(dir))); !found && !archive.Exists(entryPath(byPath, dir)) {
		return Folder{}, false
	}
	return recognise(dir, repository{}), true
}

// recognise returns a project's top folder with its past, and notes whatever has changed.
func recognise(root string, repo repository) Folder {
	now, remote := Folder{Path: root, ID: idOf(root)}, ""
	if repo.gitDir != "" {
		now.GitID, remote = machine.FileID(repo.gitDir), repo.remote()
	}
	before, found := readEntry(entryPath(byID, now.ID))
	now.Generation = before.Generation
	now.Name = cmp.Or(remote, now.ownName())
	if found && before.Path == root && before.Name == now.Name && before.GitID == now.GitID && (before.History != "" || now.GitID == "") {
		return before
	}
	now.History = repo.history()
	if before.Path != root {
		before, found = now.arrive(before, found)
	}
	now.Name = cmp.Or(remote, now.ownName())
	clonedOver := before.ID == now.ID && before.GitID != now.GitID && !IsPath(before.Name) && remote != ""
	if found && (!clonedOver || before.Name == now.Name) {
		now.Former = append(slices.Clone(before.Former), before.Name)
	} else { // it may have been used before it had a remote
		now.Former = []string{now.ownName()}
	}
	now.Former = slices.DeleteFunc(consolidate.Union(nil, now.Former), func(name string) bool { return name == now.Name })
	if archive.Exists(root) && !reflect.DeepEqual(now, before) {
		now.save()
	}
	return now
}

func (f Folder) ownName() string {
	if f.Generation > 0 {
		return fmt.Sprintf("%s#%d", PathName(f.Path), f.Generation+1)
	}
	return PathName(f.Path)
}

// arrive works out the past of a folder that is new at its path. It may have come from another disk, or be the last
// occupant restored from a copy. If it is neither, it must not take that one's name.
func (f *Folder) arrive(before Folder, found bool) (Folder, bool) {
	if original, ok := readEntry(entryPath(byHistory, f.History)); !found && ok && !archive.Exists(original.Path) {
		before, found = original, true
	}
	occupant, occupied := readEntry(entryPath(byPath, f.Path))
	f.Generation = occupant.Generation
	switch {
	case !occupied, occupant.ID == f.ID:
	case !found && !occupant.hasMoved() && !occupant.differsFrom(*f):
		return occupant, true
	default:
		f.Generation++
	}
	return before, found
}

func (f Folder) hasMoved() bool {
	if latest, _ := readEntry(entryPath(byID, f.ID)); latest.Path != f.Path {
		return true
	}
	return slices.ContainsFunc(lookAt(filepath.Dir(f.Path)).children, func(dir string) bool { return idOf(dir) == f.ID })
}

func (f Folder) differsFrom(other Folder) bool {
	if !IsPath(f.Name) {
		return f.Name != other.Name
	}
	return f.History != "" && other.GitID != "" && f.History != other.History && IsPath(other.Name)
}

// Known returns the folders that were used on this machine, whether or not they are still there.
func Known() (folders []Folder, err error) {
	entries, err := archive.ReadDirIfAny(knownDir())
	for _, entry := range entries {
		if f, ok := readEntry(filepath.Join(knownDir(), entry.Name())); ok && strings.HasPrefix(entry.Name(), byPath) {
			folders = append(folders, f)
		}
	}
	return folders, err
}

// Places returns the place that each of those which is still there is now, by its path.
func Places() (map[string]Place, error) {
	folders, err := Known()
	places := map[string]Place{}
	for _, f := range folders {
		if archive.Exists(f.Path) {
			places[f.Path] = Of(f.Path)
		}
	}
	return places, err
}
