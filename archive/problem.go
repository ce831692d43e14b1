package archive

import (
	"errors"
	"fmt"
	"io/fs"
)

// Limits on input, set well above what notes and chat logs reach.
const (
	MaxFileSize = 256 << 20
	MaxRowSize  = 4 << 20
)

// A Problem is something in the folder that could not be read as memory. The rest still answers.
type Problem struct {
	Path  string `json:"path"`
	Line  int    `json:"line,omitempty"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

func (p Problem) Error() string { return fmt.Sprintf("%s: %s; %s", p.Place(), p.Cause, p.Fix) }

// Place returns the path, with the line if there is one.
func (p Problem) Place() string {
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return p.Path
}

const orIgnore = ", or list it under ignore in memfs.toml"

// AsProblem describes the failure to read a file.
func AsProblem(name string, err error) Problem {
	if problem, ok := errors.AsType[Problem](err); ok {
		return problem
	}
	if errors.Is(err, ErrOutside) {
		return Problem{Path: name, Cause: "skipped: " + ErrOutside.Error(), Fix: "to read it, list its target under allow_links in the machine config"}
	}
	if errors.Is(err, ErrNotDownloaded) {
		return Problem{Path: name, Cause: "skipped: " + err.Error(), Fix: "choose Keep Downloaded for the memory folder in Finder"}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Problem{Path: name, Cause: "cannot be read: " + err.Error(), Fix: "repair it or its permissions" + orIgnore}
}

func tooLarge(name string) Problem {
	return Problem{Path: name, Cause: fmt.Sprintf("skipped: larger than the limit of %d MB", MaxFileSize>>20), Fix: "split it into smaller files" + orIgnore}
}

func binary(name string) Problem {
	return Problem{Path: name, Cause: "skipped: binary data, or UTF-16 with no byte order mark", Fix: "save it as UTF-8" + orIgnore}
}
