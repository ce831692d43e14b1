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

	"memfs/internal/machine"
	"memfs/internal/transcript"
)

// A Host is an agent that memfs can be installed in.
type Host struct {
	Name, Title string
	// program is its command, and home its folder of settings.
	program, home string
	// files are those that an installation changes.
	files []settingsFile
	// hooks is the JSON file that holds its hooks, and promptEvent the name of the one before each prompt.
	hooks, promptEvent string
	// windowsShell quotes a command for the shell in which it runs hooks on Windows.
	windowsShell func(words ...string) string
	// skillFolders are where it looks for skills below a project or the home folder, and skillIsOff tells one that the user disabled.
	skillFolders []string
	skillIsOff   func(s skill, cwd string) bool
	// adapt reports whether a payload is the host's, and if so reads what is particular to it.
	adapt func(*Call, fields) bool
	// unattended reports whether the run that sent a payload is a script's.
	unattended func(fields) bool
	// deniesByDecision is set if it takes the refusal of a tool call as a decision, and not as a permission.
	deniesByDecision bool
	// skipsHooks, if set, reports whether it would pass over the installed hooks until Afterwards is done.
	skipsHooks func(context.Context) bool
	past       transcript.Format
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

// All returns the hosts.
func All() []*Host { return []*Host{dsh(), claude(), gemini(), codex()} }

// isScripted lets MEMFS_ATTENDED overrule what a host says of a run.
func isScripted(unattended func() bool) bool {
	if attended, err := strconv.ParseBool(os.Getenv("MEMFS_ATTENDED")); err == nil {
		return !attended
	}
	return unattended()
}

// startedWith reports whether the nearest process above this one that runs a program was given one of some arguments.
func startedWith(program string, arguments ...string) bool {
	for command := range machine.Ancestors() {
		// A script's own path comes after its interpreter's, with that one's options.
		at := slices.IndexFunc(command, func(word string) bool {
			return strings.TrimSuffix(filepath.Base(word), ".js") == program
		})
		if at >= 0 {
			return slices.ContainsFunc(command[at:], func(word string) bool {
				name, _, _ := strings.Cut(word, "=")
				return slices.Contains(arguments, name)
			})
		}
	}
	return false
}

// homeOf follows a host's own variable. Without a home folder, what no variable names is relative.
func homeOf(variable, folder string) string {
	return cmp.Or(os.Getenv(variable), filepath.Join(machine.Home(), folder))
}

// Formats returns how each host stores its past.
func Formats() (formats []transcript.Format) {
	for _, h := range All() {
		h.past.Host = h.Name
		formats = append(formats, h.past)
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
func Named(name string) *Host {
	name = strings.ToLower(name)
	for _, h := range All() {
		if name == h.Name || name == h.program || name == h.program+"-cli" {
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
