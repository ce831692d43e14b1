// Package advice is trouble that comes with the way to mend it.
package advice

import (
	"errors"
	"fmt"
)

// An Error is a failure that the user can mend, with the way to do so.
type Error struct {
	Err  error
	Hint string
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an Error.
func Errorf(hint, format string, args ...any) error {
	return &Error{fmt.Errorf(format, args...), hint}
}

// Wrap gives an error a hint and a lead-in, unless it is nil or has a hint already.
func Wrap(err error, hint, lead string) error {
	if err == nil || HintOf(err) != "" {
		return err
	}
	return Errorf(hint, "%s%w", lead, err)
}

// HintOf returns an error's hint, or "".
func HintOf(err error) string {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Hint
	}
	return ""
}

// Level is how much a finding matters.
type Level string

// The levels, from least to most.
const (
	Fine    Level = "ok"
	Notice  Level = "note"
	Warning Level = "warning"
	Broken  Level = "broken"
)

// A Finding is one thing that a check saw, and what to do about it.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// Finding returns a finding of this level.
func (l Level) Finding(subject, message, fix string) Finding {
	return Finding{l, subject, message, fix}
}

// FindingOf turns a failure into a finding.
func FindingOf(subject string, err error) Finding {
	return Broken.Finding(subject, err.Error(), HintOf(err))
}
