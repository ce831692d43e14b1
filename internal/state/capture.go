package state

import (
	"errors"
	"path/filepath"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// Where capture is off is kept for the machine and not for one memory folder, so that it outlasts a move of that.
const captureMarks = "no-capture"

// exception starts the mark of a project that is captured, although a folder above it is not.
const exception = "on\x00"

// RunScope is off for a session that ran while capture was off, so that import leaves its transcript alone for good.
func RunScope(session string) string { return "run:" + session }

// CaptureIsOff goes by the first of some scopes that has a mark. A scope is a project's name, or
// archive.SessionScope or RunScope of a session. If the marks cannot be read, it is off.
func CaptureIsOff(scopes ...string) (bool, error) {
	if err := gatherMarks(); err != nil {
		return true, err
	}
	for _, scope := range scopes {
		if mark, err := archive.ReadSmall(captureMark(scope)); mark != "" || err != nil {
			return !strings.HasPrefix(mark, exception), err
		}
	}
	return false, nil
}

// SetCapture turns capture on or off for some scopes, whatever holds for the wider ones that they lie in.
func SetCapture(on bool, scopes []string, wider ...string) error {
	err := gatherMarks()
	for _, scope := range scopes {
		if on {
			err = errors.Join(err, archive.RemoveIfAny(captureMark(scope)))
		} else {
			err = errors.Join(err, archive.WriteFile(captureMark(scope), []byte(scope+"\n")))
		}
	}
	stillOff, readErr := CaptureIsOff(wider...)
	if on && stillOff {
		err = errors.Join(err, archive.WriteFile(captureMark(scopes[0]), []byte(exception+scopes[0]+"\n")))
	}
	return errors.Join(err, readErr)
}

func captureMark(scope string) string {
	return filepath.Join(MachineDir(), captureMarks, consolidate.Digest(20, strings.ToLower(scope)))
}

// gatherMarks takes over those that memfs 93ea9ac kept with each folder's state.
func gatherMarks() error {
	gathered := filepath.Join(MachineDir(), captureMarks)
	done := filepath.Join(gathered, "gathered")
	if archive.Exists(done) {
		return nil
	}
	states, err := archive.ReadDirIfAny(MachineDir())
	for _, state := range states {
		dir := filepath.Join(MachineDir(), state.Name(), captureMarks)
		marks, readErr := archive.ReadDirIfAny(dir)
		err = errors.Join(err, readErr)
		for _, mark := range marks {
			err = errors.Join(err, archive.WriteFile(filepath.Join(gathered, mark.Name()), []byte("off\n")))
		}
	}
	if err != nil {
		return err
	}
	return archive.WriteFile(done, nil)
}
