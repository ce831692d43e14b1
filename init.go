package memfs

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
)

// A starter is a file that Init offers, under its English and its Chinese name.
type starter struct{ name, title [2]string }

// The starters hold only a title, so that nothing but the user's own words can be recalled from them.
var starters = []starter{
	{archive.IdentityNames, [2]string{"Identity", "身份"}},
	{archive.DiaryNames, [2]string{"Diary", "日记"}},
	{[2]string{"growth/state.md", "生长/状态.md"}, [2]string{"State", "状态"}},
	{[2]string{"growth/log.md", "生长/生长记录.md"}, [2]string{"Growth log", "生长记录"}},
}

const starterSettings = `format = %d
language = %q

# What is not memory, such as ["drafts/", "*.excalidraw.md"].
# ignore = []

# How many passages a prompt gets, and how close they must come.
# top_k = 3
# min_coverage = 0.2
# min_ratio = 0.05
# time_limit_ms = 150
`

// Init makes a memory folder, or adds what an existing one lacks, and returns it with the files it created.
// language is "en", "zh", or "" to follow the locale. No existing file is touched.
func Init(dir, language string) (m *Memory, created []string, err error) {
	if language != "" && language != "en" && language != "zh" {
		return nil, nil, advice.Errorf("use en or zh", "%q is not a language that memfs writes", language)
	}
	if dir, err = ChooseDir(dir); err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dir, archive.PrivateFolder); err != nil {
		return nil, nil, advice.Wrap(err, "choose a folder that you can write to", "")
	}
	if m, err = Open(dir); err != nil {
		return nil, nil, err
	}
	if err := config.CheckFormat(m.Settings.Format); err != nil {
		return nil, nil, err
	}
	language = cmp.Or(language, m.Settings.Language, config.Locale())
	m.Settings.Language = language
	files := [][2]string{{config.FolderFile, fmt.Sprintf(starterSettings, FormatVersion, language)}}
	folder, which := m.store.Folder, slices.Index([]string{"en", "zh"}, language)
	for _, s := range starters {
		if !folder.Has(s.name[1-which]) && !folder.Has("memory/"+s.name[1]) {
			files = append(files, [2]string{s.name[which], "# " + s.title[which] + "\n"})
		}
	}
	for _, file := range files {
		made, err := folder.Create(file[0], file[1])
		if err != nil {
			return nil, nil, err
		}
		if made {
			created = append(created, file[0])
		}
	}
	return m, created, nil
}
