package memfs

import (
	"cmp"
	"os"
	"slices"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
)

// Init makes a memory folder, or adds what an existing one lacks, and returns it with the files it created.
// language is "en", "zh", or "" to follow the locale. No existing file is touched.
func Init(dir, language string) (m *Memory, created []string, err error) {
	if language != "" && language != "en" && language != "zh" {
		return nil, nil, advice.Errorf("use en or zh", "%q is not a language that memfs writes", language)
	}
	if dir, err = ChooseDir(dir); err != nil {
		return nil, nil, err
	}
	existing, _ := os.ReadDir(dir) // there may be no folder yet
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
	files := [][2]string{{config.FolderFile, config.Starter(language)}}
	folder, which := m.store.Folder, slices.Index([]string{"en", "zh"}, language)
	for _, s := range archive.Starters() {
		if !folder.Has(s.Names[1-which]) && !folder.Has("memory/"+s.Names[1]) {
			files = append(files, [2]string{s.Names[which], s.Content(which)})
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
	if len(existing) == 0 { // one that came with files may be someone else's
		err = m.store.State.SetTrusted(true)
	}
	return m, created, err
}
