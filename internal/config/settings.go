// Package config reads the settings: the machine config, which is trusted, and a folder's memfs.toml, which is not.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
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
	// Meaning says whether recall goes by meaning too, or by words alone.
	Meaning bool `toml:"meaning"`
	// TimeLimitMS is how long a prompt may wait for the index to catch up.
	TimeLimitMS int `toml:"time_limit_ms"`
	// BudgetTokens bounds what one prompt is given, and StandingTokens the brief.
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

// Defaults returns the settings that hold where no file says otherwise.
func Defaults() Settings {
	return Settings{
		Format: FormatVersion, TopK: 3, MinCoverage: 0.2, MinRatio: 0.05, TimeLimitMS: 150,
		BudgetTokens: 3000, StandingTokens: 1500, Capture: true, Scope: ProjectScope, Affect: true, Meaning: true,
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

// SkillSettings is the [skills] table.
type SkillSettings struct {
	// Include and Exclude hold patterns for skills' names. An empty Include means all.
	Include []string `toml:"include"`
	Exclude []string `toml:"exclude"`
	// Classes overrides the class of a rule, named by its id or by some of its words.
	Classes map[string]string `toml:"classes"`
}

// Wants reports whether a skill is to be indexed.
func (s SkillSettings) Wants(name string) bool {
	matches := func(pattern string) bool { matched, _ := path.Match(pattern, name); return matched }
	return (len(s.Include) == 0 || slices.ContainsFunc(s.Include, matches)) && !slices.ContainsFunc(s.Exclude, matches)
}

// ClassOf returns the class of a rule.
func (s SkillSettings) ClassOf(r *archive.Record) string {
	for _, key := range slices.Sorted(maps.Keys(s.Classes)) {
		if key == r.ID || strings.Contains(r.Quote, key) {
			return s.Classes[key]
		}
	}
	return r.Type
}

// TimeLimit is TimeLimitMS as a duration.
func (s *Settings) TimeLimit() time.Duration { return time.Duration(s.TimeLimitMS) * time.Millisecond }

// CheckFormat refuses a folder of a later format, which must not be written to or taken from.
func CheckFormat(format int) error {
	if format <= FormatVersion {
		return nil
	}
	return advice.Errorf("upgrade memfs; until then it only reads such a folder",
		"the folder has format %d, and this memfs knows format %d", format, FormatVersion)
}

// Locale returns "zh" for a Chinese locale, and otherwise "en".
func Locale() string {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if strings.HasPrefix(strings.ToLower(locale), "zh") {
		return "zh"
	}
	return "en"
}

// Clock returns the clock, which MEMFS_NOW can set.
func Clock() (func() time.Time, error) {
	value := os.Getenv("MEMFS_NOW")
	if value == "" {
		return time.Now, nil
	}
	now, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return nil, advice.Errorf("write it like 2027-06-09T21:30:00-07:00", "MEMFS_NOW is not a time: %q", value)
	}
	if now.Location() == time.UTC { // an instant, with no word on where the user is
		now = now.Local()
	}
	return func() time.Time { return now }, nil
}
