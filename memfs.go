// Package memfs is a long-term memory for AI agents that lives in a folder of Markdown and JSONL files.
//
// [Open] a folder and call the verbs of [Memory]. The command, the hook and every other way in do just that.
// The folder is the truth: the index is a cache outside it, and each verb first notices what has changed.
package memfs

import (
	"path/filepath"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/project"
	"memfs/internal/store"
)

// A Memory is an open memory folder. It is not safe for concurrent use, but any number of them, in any
// number of processes, may share a folder.
type Memory struct {
	// Options has the Settings, the clock Now, and the callbacks Progress and Background. All may be changed.
	*Options

	store    *store.Store
	audience store.Audience
	// session is that of a model.
	session string
}

type (
	// Options may be changed after Open.
	Options = store.Options
	// Settings are what a folder's memfs.toml may set.
	Settings = config.Settings
	// A UserError is a failure that the user can mend, with the way to do so.
	UserError = advice.Error
)

// FormatVersion is the version of the folder format that this memfs writes.
const FormatVersion = config.FormatVersion

// The scopes in which a memory can hold.
const (
	GlobalScope  = config.GlobalScope
	ProjectScope = config.ProjectScope
	SessionScope = config.SessionScope
)

// Open opens the memory folder at dir, for its owner. If dir is "" it takes MEMFS_DIR, then the machine config,
// then ~/.memfs.
func Open(dir string) (*Memory, error) {
	st, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Memory{Options: &st.Options, store: st, audience: store.Person}, nil
}

// ForModel returns the memory as a model may use it from a working folder, and in a session if that is known.
// Its verbs see and change only what is global or that project's, and never give the words of what was forgotten.
func (m *Memory) ForModel(cwd, session string) *Memory {
	return &Memory{m.Options, m.store, store.ModelIn(project.Of(cwd), session), session}
}

// current is the audience, less what was superseded or forgotten.
func (m *Memory) current() store.Audience {
	who := m.audience
	who.Retired = false
	return who
}

// Dir returns the folder's absolute path.
func (m *Memory) Dir() string { return m.store.Folder.Root }

// Close releases the index's files.
func (m *Memory) Close() { m.store.Close() }

// ConfigPath returns where the machine config is, whether or not it exists.
func ConfigPath() string { return config.Path() }

// ChooseDir returns the absolute path of the folder that Open would open, whether or not it exists.
func ChooseDir(dir string) (string, error) {
	machine, err := config.ReadMachine()
	if err == nil {
		dir, err = machine.ChooseDir(dir)
	}
	if err != nil {
		return "", err
	}
	dir, err = filepath.Abs(dir)
	return archive.RealPath(dir), err
}
