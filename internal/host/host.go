package host

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/machine"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

// A Host is an agent that memfs can be installed in.
type Host struct {
	Name, Title string
	// program is its command, and home its folder of settings.
	program, home string
	// files are those that an installation changes.
	files []settingsFile
	// hooks is the file that holds its hooks, if it runs commands. The last of the events is the end of a reply.
	hooks  string
	events []string
	// installed returns the command of memfs's hook for an event. It is set if the file is not JSON.
	installed func(event string) string
	// windowsShell quotes a command for the shell in which it runs hooks on Windows. If nil, it needs none there.
	windowsShell func(words ...string) string
	// skillFolders are where it looks for skills below a project or the home folder, and skillIsOff tells one that the user disabled.
	skillFolders []string
	skillIsOff   func(s skill, cwd string) bool
	// sends recognises its payloads where the hook does not name it, and borrows says that it also runs Claude Code's hooks.
	sends   func(fields) bool
	borrows bool
	// adapt reads what is particular to its payloads.
	adapt func(*Call, fields)
	// unattended reports whether the run that sent a payload is a script's. It is nil where nothing tells.
	unattended func(fields) bool
	// reshape turns an answer for Claude Code into one of its own.
	reshape func(c Call, r turn.Response, answer object) object
	// obstacle says why it would not run a hook that is installed, and how to mend that.
	obstacle func(context.Context) (why, fix string)
	// toolsOnly is set if it has no hook at all.
	toolsOnly bool
	past      transcript.Format
	// Afterwards is what the user still has to do after installing.
	Afterwards string
}

// A Target is what a host is pointed at.
type Target struct {
	Binary string `json:"binary"`
	Dir    string `json:"dir"`
}

func (t Target) args(verb string) []string { return []string{verb, "--dir", t.Dir} }

// A settingsFile knows how to put memfs into one file, or with a nil target take it out.
// preexisting is what the file's first installation found empty there.
type settingsFile struct {
	path string
	edit func(content []byte, target *Target, preexisting []string) ([]byte, error)
}

// All returns the hosts. Claude Code comes after those whose payloads and transcripts copy its own.
func All() []*Host {
	return []*Host{dsh(), codex(), gemini(), qwen(), cursor(), copilot(), claude(), opencode(), pi(), kimi(), claudeDesktop()}
}

// Names returns the hosts' names, sorted.
func Names() (names []string) {
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return slices.Sorted(slices.Values(names))
}

// isScripted lets MEMFS_ATTENDED overrule what a host says of a run.
func isScripted(unattended func() bool) bool {
	if attended, err := strconv.ParseBool(os.Getenv("MEMFS_ATTENDED")); err == nil {
		return !attended
	}
	return unattended()
}

// commandOf returns the words of the nearest process above this one that runs a program.
func commandOf(program string) []string {
	for command := range machine.Ancestors() {
		// A script's own path comes after its interpreter's, with that one's options.
		at := slices.IndexFunc(command, func(word string) bool {
			return strings.TrimSuffix(filepath.Base(word), ".js") == program
		})
		if at >= 0 {
			return command[at:]
		}
	}
	return nil
}

// startedWith reports whether that process was given one of some arguments.
func startedWith(program string, arguments ...string) bool {
	return slices.ContainsFunc(commandOf(program), func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(arguments, name)
	})
}

// isPrompted recognises the headless run of a program that takes -p.
func isPrompted(program string) func(fields) bool {
	return func(fields) bool { return startedWith(program, "-p", "--prompt") }
}

// homeOf follows a host's own variable. Without a home folder, what no variable names is relative.
func homeOf(variable, folder string) string {
	return cmp.Or(os.Getenv(variable), filepath.Join(machine.Home(), folder))
}

// Formats returns how each host stores its past.
func Formats() (formats []transcript.Format) {
	for _, h := range All() {
		if h.past.Host = h.Name; h.past.Rows != nil {
			formats = append(formats, h.past)
		}
	}
	return formats
}

// rowsWith is for a host whose rows can each be read alone.
func rowsWith(read func(*transcript.Recorder, gjson.Result)) func(string, *transcript.Recorder) func(gjson.Result) {
	return func(_ string, r *transcript.Recorder) func(gjson.Result) {
		return func(row gjson.Result) { read(r, row) }
	}
}

// Named returns a host by its name or its command's, or nil.
func Named(name string) *Host { return find(All(), name) }

func find(hosts []*Host, name string) *Host {
	name = strings.ToLower(name)
	for _, h := range hosts {
		if name == h.Name || h.program != "" && slices.Contains([]string{h.program, h.program + "-cli", h.program + "-code"}, name) {
			return h
		}
	}
	return nil
}

// Present reports whether the host seems to be on this machine.
func (h *Host) Present() bool {
	_, noProgram := exec.LookPath(h.program)
	_, noHome := os.Stat(h.home)
	return noProgram == nil || noHome == nil
}

// Found returns the hosts that seem to be on this machine, by name.
func Found() (found []*Host) {
	for _, name := range Names() {
		if h := Named(name); h.Present() {
			found = append(found, h)
		}
	}
	return found
}

// HasPast reports whether the host has stored conversations on this machine.
func (h *Host) HasPast() bool { return slices.ContainsFunc(h.past.Folders, archive.Exists) }

// IsInstalled reports whether memfs has been put into the host.
func (h *Host) IsInstalled() bool { return archive.Exists(h.receiptPath()) }
