//go:build !linux && !darwin && !windows

package machine

func systemID() string { return "" }

// Traits adds nothing to the host name, which is the id here.
func Traits() string { return "" }

// FileID is not known here.
func FileID(string) string { return "" }
