package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/checks"
	"memfs/internal/judge"
	"memfs/internal/machine"
)

// FolderFile is the name of a folder's settings.
const FolderFile = archive.SettingsFile

// Starter returns that file for a new folder.
func Starter(language string) string {
	return fmt.Sprintf(`format = %d
language = %q

# What is not memory, such as ["drafts/", "*.excalidraw.md"].
# ignore = []

# How many passages a prompt gets, and how close they must come.
# top_k = 3
# min_coverage = 0.2
# min_ratio = 0.05
# time_limit_ms = 150
`, FormatVersion, language)
}

// IsStarter reports whether it is still as it was made.
func IsStarter(content string) bool { return content == Starter("en") || content == Starter("zh") }

// Machine is config.toml in the user's configuration folder.
type Machine struct {
	Settings
	Dir string `toml:"dir"`
	// AllowLinks holds the places outside the folder to which its links may lead.
	AllowLinks []string `toml:"allow_links"`
	// StandingIdentity repeats identity.md at the start of each session.
	StandingIdentity bool                  `toml:"standing_identity"`
	Checks           []checks.Check        `toml:"checks"`
	Preconditions    []checks.Precondition `toml:"preconditions"`
	Sync             []SyncTarget          `toml:"sync"`
	Judge            judge.Config          `toml:"judge"`
}

// A SyncTarget is one [[sync]] table: the user's word that a folder's .git may be used, and with what.
type SyncTarget struct {
	Dir    string `toml:"dir"`
	Remote string `toml:"remote"`
	Branch string `toml:"branch"`
}

// Path returns where the machine config is, whether or not it exists.
func Path() string { return filepath.Join(machine.ConfigDir(), "config.toml") }

// ReadMachine reads the machine config.
func ReadMachine() (Machine, error) {
	m := Machine{Settings: Defaults(), Judge: judge.DefaultConfig()}
	if err := readTOML(Path(), &m, &m.Settings); err != nil {
		return m, err
	}
	for i, target := range m.AllowLinks {
		m.AllowLinks[i] = machine.ExpandHome(target)
	}
	invalid := m.Judge.Check()
	for _, check := range m.Checks {
		invalid = cmp.Or(invalid, check.Validate())
	}
	for i, precondition := range m.Preconditions {
		m.Preconditions[i].Path = machine.ExpandHome(precondition.Path)
		invalid = cmp.Or(invalid, precondition.Validate())
	}
	return m, advice.Wrap(invalid, "correct the file", Path()+": ")
}

// ChooseDir returns dir, or else MEMFS_DIR, the config's folder or ~/.memfs.
func (m Machine) ChooseDir(dir string) (string, error) {
	dir = machine.ExpandHome(cmp.Or(dir, os.Getenv("MEMFS_DIR"), m.Dir, "~/.memfs"))
	if strings.HasPrefix(dir, "~/") {
		return "", advice.Errorf("pass --dir, or set MEMFS_DIR", "there is no home folder to keep the memory in")
	}
	return dir, nil
}

// SyncTargetOf returns the latest record for a folder.
func (m Machine) SyncTargetOf(dir string) (SyncTarget, bool) {
	for _, target := range slices.Backward(m.Sync) {
		if archive.RealPath(machine.ExpandHome(target.Dir)) == dir && target.Remote != "" {
			target.Branch = cmp.Or(target.Branch, "main")
			return target, true
		}
	}
	return SyncTarget{}, false
}

// AddSyncTarget appends a record to the file, which keeps all that the user wrote there.
func (m *Machine) AddSyncTarget(target SyncTarget) error {
	table, err := toml.Marshal(map[string][]SyncTarget{"sync": {target}})
	content, readErr := archive.ReadIfAny(Path())
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	m.Sync = append(m.Sync, target)
	return archive.WriteFile(Path(), slices.Concat(content, []byte("\n"), table))
}

// ReadFolder returns the settings as a folder's own file overrides them.
func ReadFolder(folder *archive.Folder, settings Settings) (Settings, error) {
	if !folder.Has(FolderFile) {
		return settings, nil
	}
	file, err := folder.Resolve(FolderFile)
	if err != nil {
		return settings, advice.Wrap(err, "replace the link by a file", "")
	}
	allowed := settings.Capture
	err = readTOML(file, &settings, &settings)
	settings.Capture = settings.Capture && allowed // a folder from elsewhere must not undo the machine's no
	return settings, err
}

// readTOML fills into, which holds settings, from a file that need not exist.
func readTOML(file string, into any, settings *Settings) error {
	const largest = 1 << 20
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return advice.Errorf("replace it by a small text file", "%s is not a settings file", file)
	}
	data, err := archive.ReadIfAny(file)
	if err == nil && len(data) > 0 {
		text := transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
		err = toml.NewDecoder(text).DisallowUnknownFields().Decode(into)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		if settings.Format <= FormatVersion {
			line, _ := unknown.Errors[0].Position()
			return advice.Errorf("correct or remove it; docs/commands.md lists the settings",
				"%s:%d: %s is not a setting of this file", file, line, strings.Join(unknown.Errors[0].Key(), "."))
		}
		err = nil // a newer memfs may know more
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return advice.Errorf("correct that line", "%s:%d: %w", file, line, err)
	}
	return advice.Wrap(cmp.Or(err, settings.check()), "correct the file", file+": ")
}
