package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memfs/archive"
	"memfs/internal/machine"
)

// A skill is a folder with a SKILL.md, and what the front matter of that says.
type skill struct {
	dir  string
	Name string `yaml:"name"`
	// Manual keeps it from the model until the user calls it, in the hosts that know the key.
	Manual bool `yaml:"disable-model-invocation"`
}

func readSkill(dir string) (skill, error) {
	s := skill{dir: dir, Name: filepath.Base(dir)}
	data, err := os.ReadFile(filepath.Join(dir, "SKILL.md"))
	front, _ := archive.FrontMatter(strings.TrimPrefix(string(data), "\ufeff"))
	_ = yaml.Unmarshal([]byte(front), &s) // hosts forgive bad YAML too
	return s, err
}

// skills returns the folders of the skills that the host has enabled for a working folder.
func (h *Host) skills(cwd string) (dirs []string) {
	roots := []string{filepath.Join(h.home, "skills")}
	for _, folder := range h.skillFolders {
		roots = append(roots, filepath.Join(machine.Home(), folder))
		for dir := cwd; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			roots = append(roots, filepath.Join(dir, folder))
			if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
				break
			}
		}
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		entries, _ := os.ReadDir(root) // most do not exist
		for _, entry := range entries {
			if s, err := readSkill(filepath.Join(root, entry.Name())); err == nil && !h.skillIsOff(s, cwd) {
				dirs = append(dirs, s.dir)
			}
		}
	}
	return dirs
}

// isManual is for a host in which only the skill itself can keep it from the model.
func isManual(s skill, _ string) bool { return s.Manual }

// isListedAsDisabled unites the user's list and the one in a folder of the project, as Gemini CLI and its fork do.
func (h *Host) isListedAsDisabled(s skill, cwd, folder string) bool {
	disabled := append(setting(h.hooks, "skills.disabled").Array(), setting(filepath.Join(cwd, folder, "settings.json"), "skills.disabled").Array()...)
	return slices.ContainsFunc(disabled, func(name gjson.Result) bool { return strings.EqualFold(name.Str, s.Name) })
}
