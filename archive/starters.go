package archive

import (
	"slices"
	"strings"
)

// A Starter is a file that a new folder gets, with its English and its Chinese name and title.
// It holds only the title, so that nothing but the user's own words can be recalled from it.
type Starter struct{ Names, titles [2]string }

// The English and the Chinese names of the files that memfs knows.
var (
	DiaryNames     = [2]string{"diary.md", "日记.md"}
	IdentityNames  = [2]string{"identity.md", "身份.md"}
	growthLogNames = [2]string{"growth/log.md", "生长/生长记录.md"}
)

// ProfileNames are those of the user's own page about themselves, in lower case.
var ProfileNames = []string{"profile.md", "关于我.md", "user.md"}

// Starters returns them all.
func Starters() []Starter {
	return []Starter{
		{IdentityNames, [2]string{"Identity", "身份"}},
		{DiaryNames, [2]string{"Diary", "日记"}},
		{[2]string{"growth/state.md", "生长/状态.md"}, [2]string{"State", "状态"}},
		{growthLogNames, [2]string{"Growth log", "生长记录"}},
	}
}

// Content returns the file in English (0) or Chinese (1).
func (s Starter) Content(language int) string { return "# " + s.titles[language] + "\n" }

func starterOf(name string) string {
	for _, s := range Starters() {
		if language := slices.Index(s.Names[:], name); language >= 0 {
			return s.Content(language)
		}
	}
	return ""
}

// HasStarter reports whether a new folder gets a file of that name.
func HasStarter(name string) bool { return starterOf(name) != "" }

// IsStarter reports whether a file is still as it was made.
func IsStarter(name, content string) bool {
	return HasStarter(name) && strings.TrimSpace(content) == strings.TrimSpace(starterOf(name))
}
