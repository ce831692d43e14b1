package memfs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/checks"
	"memfs/internal/judge"
)

// FormatVersion is the version of the folder format that this memfs writes.
const FormatVersion = 1

// The scopes in which a memory can hold.
const (
	GlobalScope  = "global"
	ProjectScope = "project"
	SessionScope = "session"
)

// Settings are what a folder's memfs.toml may set. The machine config gives their defaults.
// None of them can run a command, use the network or reach outside the folder.
type Settings struct {
	Format int `toml:"format"`
	// Language is "en" or "zh", for what memfs itself says to a model.
	Language string `toml:"language"`
	// Ignore holds patterns for files and folders that are not memory.
	Ignore []string `toml:"ignore"`
	// TopK is the most passages that one prompt gets.
	TopK int `toml:"top_k"`
	// MinCoverage is the least share of the question that a passage and its neighbours must hold.
	MinCoverage float64 `toml:"min_coverage"`
	// MinRatio is how likely a passage must be the answer, compared with the best.
	MinRatio float64 `toml:"min_ratio"`
	// TimeLimitMS is how long a prompt may wait for the index to catch up.
	TimeLimitMS int `toml:"time_limit_ms"`
	// BudgetTokens bounds what one prompt is given, and StandingTokens what is repeated after a compaction.
	BudgetTokens   int `toml:"budget_tokens"`
	StandingTokens int `toml:"standing_tokens"`
	// Capture says whether the hook keeps the dialogue.
	Capture bool `toml:"capture"`
	// Scope is where captured turns hold: "project", "session" or "global".
	Scope string `toml:"scope"`
	// Subagents says whether a subagent's task gets recall too.
	Subagents bool `toml:"subagents"`
	// UserNames are the speakers in notes and logs, besides "user", who are the user.
	UserNames []string `toml:"user_names"`
	// Affect says whether the mood may set the tone.
	Affect bool          `toml:"affect"`
	Skills SkillSettings `toml:"skills"`
}

func defaultSettings() Settings {
	return Settings{
		Format: FormatVersion, TopK: 3, MinCoverage: 0.2, MinRatio: 0.05, TimeLimitMS: 150,
		BudgetTokens: 3000, StandingTokens: 300, Capture: true, Scope: ProjectScope, Affect: true,
	}
}

func (s *Settings) check() error {
	s.Language, s.Scope = strings.ToLower(s.Language), strings.ToLower(s.Scope)
	switch {
	case s.TopK < 1 || s.TopK > 100:
		return errors.New("top_k must be from 1 to 100")
	case !(s.MinCoverage >= 0 && s.MinCoverage <= 1):
		return errors.New("min_coverage must be from 0 to 1")
	case !(s.MinRatio >= 0 && s.MinRatio <= 1):
		return errors.New("min_ratio must be from 0 to 1")
	case s.TimeLimitMS < 1 || s.TimeLimitMS > 4000:
		return errors.New("time_limit_ms must be from 1 to 4000")
	case s.BudgetTokens < 1 || s.StandingTokens < 1:
		return errors.New("budget_tokens and standing_tokens must be positive")
	case s.Scope != ProjectScope && s.Scope != SessionScope && s.Scope != GlobalScope:
		return errors.New(`scope must be "project", "session" or "global"`)
	case s.Language != "" && s.Language != "en" && s.Language != "zh":
		return errors.New(`language must be "en" or "zh"`)
	}
	for _, class := range s.Skills.Classes {
		if !slices.Contains(consolidate.RuleClasses(), class) {
			return fmt.Errorf("skills.classes: %q is not one of %s", class, strings.Join(consolidate.RuleClasses(), ", "))
		}
	}
	for _, pattern := range s.Ignore {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("ignore: %q is not a valid pattern", pattern)
		}
	}
	return nil
}

// machineConfig is config.toml in the user's configuration folder. Unlike a memory folder, it is trusted.
type machineConfig struct {
	Settings
	Dir string `toml:"dir"`
	// AllowLinks holds the places outside the folder to which its links may lead.
	AllowLinks []string `toml:"allow_links"`
	// StandingIdentity repeats identity.md at the start of each session.
	StandingIdentity bool                  `toml:"standing_identity"`
	Checks           []checks.Check        `toml:"checks"`
	Preconditions    []checks.Precondition `toml:"preconditions"`
	Sync             []syncTarget          `toml:"sync"`
	Judge            judge.Config          `toml:"judge"`
}

const settingsName = "memfs.toml"

// ConfigPath returns where the machine config is, whether or not it exists.
func ConfigPath() string {
	configs, _ := os.UserConfigDir() // with no home there is no config
	return filepath.Join(cmp.Or(configs, os.DevNull), "memfs", "config.toml")
}

func readMachineConfig() (machineConfig, error) {
	config := machineConfig{Settings: defaultSettings(), Judge: judge.DefaultConfig()}
	err := readTOML(ConfigPath(), &config, &config.Settings)
	for i, target := range config.AllowLinks {
		config.AllowLinks[i] = expandHome(target)
	}
	invalid := config.Judge.Check()
	for _, check := range config.Checks {
		invalid = cmp.Or(invalid, check.Validate())
	}
	for i, precondition := range config.Preconditions {
		config.Preconditions[i].Path, invalid = expandHome(precondition.Path), cmp.Or(invalid, precondition.Validate())
	}
	if err == nil && invalid != nil {
		err = hint("correct the file", "%s: %w", ConfigPath(), invalid)
	}
	return config, err
}

// ChooseDir returns the absolute path of the folder that Open would open, whether or not it exists.
func ChooseDir(dir string) (string, error) {
	machine, err := readMachineConfig()
	if err == nil {
		dir, err = machine.chooseFolder(dir)
	}
	if err != nil {
		return "", err
	}
	dir, err = filepath.Abs(dir)
	return realPath(dir), err
}

func readSettings(folder *archive.Folder, settings Settings) (Settings, error) {
	if _, err := os.Lstat(folder.Abs(settingsName)); err != nil {
		return settings, nil //nolint:nilerr // the file is optional
	}
	file, err := folder.Resolve(settingsName)
	if err != nil {
		return settings, hint("replace the link by a file", "%w", err)
	}
	allowed := settings.Capture
	err = readTOML(file, &settings, &settings)
	settings.Capture = settings.Capture && allowed // a folder from elsewhere must not undo the machine's no
	return settings, err
}

// readTOML fills into, which holds settings, from a file that need not exist.
func readTOML(file string, into any, settings *Settings) error {
	const largest = 1 << 20
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(file, os.DevNull) {
		return nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return hint("replace it by a small text file", "%s is not a settings file", file)
	}
	data, err := os.ReadFile(file)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(into)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		if err = nil; settings.Format <= FormatVersion { // a newer memfs may know more
			return hint("correct or remove it; docs/commands.md lists the settings", "%s:%d: %s is not a setting of this file", file, line, strings.Join(unknown.Errors[0].Key(), "."))
		}
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return hint("correct that line", "%s:%d: %w", file, line, err)
	}
	if err = cmp.Or(err, settings.check()); err != nil {
		return hint("correct the file", "%s: %w", file, err)
	}
	return nil
}

func (c machineConfig) chooseFolder(dir string) (string, error) {
	dir = expandHome(cmp.Or(dir, os.Getenv("MEMFS_DIR"), c.Dir, "~/.memfs"))
	if strings.HasPrefix(dir, "~/") {
		return "", hint("pass --dir, or set MEMFS_DIR", "there is no home folder to keep the memory in")
	}
	return dir, nil
}

func expandHome(dir string) string {
	if home, err := os.UserHomeDir(); err == nil && (dir == "~" || strings.HasPrefix(dir, "~/") || strings.HasPrefix(dir, `~\`)) {
		return filepath.Join(home, dir[1:])
	}
	return dir
}
