package checks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"memfs/archive"
)

// A Precondition is one [[preconditions]] table. With no requirement, it denies every call on a path that it matches.
type Precondition struct {
	// Path is a pattern with *, ** and ?, in any letter case. A relative one may match at any depth.
	Path string `toml:"path"`
	// Tools limits it to those tools. Empty means all.
	Tools   []string `toml:"tools"`
	Message string   `toml:"message"`

	MustExist       bool  `toml:"must_exist"`
	MustNotExist    bool  `toml:"must_not_exist"`
	MustBeDirectory bool  `toml:"must_be_directory"`
	MinSizeBytes    int64 `toml:"min_size_bytes"`
	MaxSizeBytes    int64 `toml:"max_size_bytes"`
}

// Validate reports a precondition that could never apply.
func (p Precondition) Validate() error {
	if p.Path == "" {
		return errors.New("preconditions: each needs a path")
	}
	return nil
}

// ToolCall returns why a call on the given paths must not run, or "".
func ToolCall(all []Precondition, tool string, paths []string, cwd string) string {
	for _, p := range all {
		if len(p.Tools) > 0 && !slices.ContainsFunc(p.Tools, func(t string) bool { return t == "*" || strings.EqualFold(t, tool) }) {
			continue
		}
		for _, path := range paths {
			if path = filepath.Clean(path); !filepath.IsAbs(path) {
				path = filepath.Join(cwd, path)
			}
			if fault := p.fault(path); fault != "" && p.matches(path) {
				return strings.TrimSpace(fmt.Sprintf("%s %s. %s", path, fault, p.Message))
			}
		}
	}
	return ""
}

// matches also tries the path with its links followed, so that another name for a file does not get round the rule.
func (p Precondition) matches(path string) bool {
	pattern := strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`).Replace(regexp.QuoteMeta(strings.TrimPrefix(filepath.ToSlash(p.Path), "./")))
	if !filepath.IsAbs(p.Path) {
		pattern = `(?:.*/)?` + pattern
	}
	matcher := regexp.MustCompile(`(?is)^` + pattern + `$`)
	return matcher.MatchString(filepath.ToSlash(path)) || matcher.MatchString(filepath.ToSlash(archive.RealPath(path)))
}

func (p Precondition) fault(path string) string {
	info, err := os.Stat(path)
	switch exists := err == nil; {
	case !p.MustExist && !p.MustNotExist && !p.MustBeDirectory && p.MinSizeBytes+p.MaxSizeBytes == 0:
		return "is off limits"
	case !exists && (p.MustExist || p.MustBeDirectory || p.MinSizeBytes > 0):
		return "does not exist"
	case !exists:
		return ""
	case p.MustNotExist:
		return "exists already"
	case p.MustBeDirectory && !info.IsDir():
		return "is not a folder"
	case info.Size() < p.MinSizeBytes:
		return fmt.Sprintf("is smaller than %d bytes", p.MinSizeBytes)
	case p.MaxSizeBytes > 0 && info.Size() > p.MaxSizeBytes:
		return fmt.Sprintf("is larger than %d bytes", p.MaxSizeBytes)
	}
	return ""
}
