// Package checks holds a finished reply, or a tool call, against the rules in the machine config.
package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"memfs/consolidate"
	"memfs/internal/secret"
	"memfs/internal/text"
)

// A Check is one [[checks]] table.
type Check struct {
	// Type is required_terms, forbidden_terms, numbers_with_conditions or command.
	Type string `toml:"type"`
	ID   string `toml:"id"`
	// Project, if set, limits the check to that project.
	Project string `toml:"project"`
	// Block asks the model for a repair. Otherwise a failure is only reported.
	Block bool `toml:"block"`

	Terms    []string `toml:"terms"`
	MinCount int      `toml:"min_count"`

	Numbers []Number `toml:"numbers"`
	// Window is how many characters around a number may hold its conditions.
	Window int `toml:"window"`

	// Command gets the reply on stdin, and fails the check by its exit status. No shell is involved.
	Command        []string `toml:"command"`
	TimeoutSeconds int      `toml:"timeout_seconds"`
}

// A Number may be stated only with its conditions nearby.
type Number struct {
	Value      string   `toml:"value"`
	Conditions []string `toml:"conditions"`
	MustAppear bool     `toml:"must_appear"`
}

// A Violation is a check that failed.
type Violation struct {
	Check   string `json:"check"`
	Message string `json:"message"`
	Block   bool   `json:"block"`
}

// Validate reports a check that could never run.
func (c Check) Validate() error {
	needs := map[string]int{"required_terms": len(c.Terms), "forbidden_terms": len(c.Terms), "numbers_with_conditions": len(c.Numbers), "command": len(c.Command)}
	given, known := needs[c.Type]
	switch {
	case !known:
		return fmt.Errorf("checks: type %q is not required_terms, forbidden_terms, numbers_with_conditions or command", c.Type)
	case given == 0:
		return fmt.Errorf("checks: a %s check has nothing to check", c.Type)
	case min(c.Window, c.TimeoutSeconds, c.MinCount) < 0:
		return errors.New("checks: window, timeout_seconds and min_count cannot be negative")
	}
	return nil
}

// Reply runs the checks that apply to a project, by any of its names. Commands run in cwd.
func Reply(ctx context.Context, all []Check, reply string, names []string, cwd string) (violations []Violation) {
	for _, c := range all {
		if !consolidate.InScope(c.Project, names...) {
			continue
		}
		messages, block := c.textFailures(text.Fold(reply)), c.Block
		if c.Type == "command" {
			messages, block = c.commandFailure(ctx, reply, cwd)
		}
		for _, message := range messages {
			violations = append(violations, Violation{cmp.Or(c.ID, c.Type), message, block})
		}
	}
	return violations
}

func (c Check) textFailures(reply string) (messages []string) {
	for _, term := range c.Terms {
		switch count := len(find(reply, term)); {
		case c.Type == "forbidden_terms" && count > 0:
			messages = append(messages, fmt.Sprintf("the reply must not say %q", term))
		case c.Type == "required_terms" && count == 0:
			messages = append(messages, fmt.Sprintf("the reply must say %q", term))
		case c.Type == "required_terms" && count < c.MinCount:
			messages = append(messages, fmt.Sprintf("the reply must say %q %d times", term, c.MinCount))
		}
	}
	for _, n := range c.Numbers {
		places := find(reply, n.Value)
		if len(places) == 0 && n.MustAppear {
			messages = append(messages, "the reply must give "+n.Value)
		}
		for _, condition := range n.Conditions {
			if slices.ContainsFunc(places, func(at int) bool { return len(find(around(reply, at, cmp.Or(c.Window, 160)), condition)) == 0 }) {
				messages = append(messages, fmt.Sprintf("%s must come with its condition %q", n.Value, condition))
			}
		}
	}
	return messages
}

// find returns where folded text has a term as a whole: "art" is not in "start", nor 95 in 195 or 95.5.
func find(s, term string) (places []int) {
	term = text.Fold(term)
	joins := func(a, b byte) bool {
		return a >= 'a' && a <= 'z' && b >= 'a' && b <= 'z' || text.IsDigit(a) && text.IsDigit(b)
	}
	for from := 0; term != ""; {
		at := strings.Index(s[from:], term)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(term)
		inWord := start > 0 && joins(s[start-1], s[start]) || end < len(s) && joins(s[end-1], s[end])
		inDecimal := start > 1 && s[start-1] == '.' && text.IsDigit(s[start-2]) && text.IsDigit(s[start]) || end+1 < len(s) && s[end] == '.' && text.IsDigit(s[end-1]) && text.IsDigit(s[end+1])
		if from = end; !inWord && !inDecimal {
			places = append(places, start)
		}
	}
	return places
}

func around(s string, at, window int) string {
	before, after := []rune(s[max(0, at-2*window):at]), []rune(s[at:min(len(s), at+2*window)])
	return string(before[max(0, len(before)-window/2):]) + string(after[:min(len(after), window/2)])
}

// commandFailure does not block when the command could not be run, which no repair of the reply would mend.
func (c Check) commandFailure(ctx context.Context, reply, cwd string) (messages []string, block bool) {
	const longestMessage = 2000
	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(c.TimeoutSeconds, 20))*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, c.Command[0], c.Command[1:]...)
	command.Dir, command.Stdin, command.WaitDelay = cwd, strings.NewReader(reply), time.Second
	out, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited && ctx.Err() == nil {
		return []string{cmp.Or(text.Cut(secret.Mask(strings.TrimSpace(string(out))), longestMessage), err.Error())}, c.Block
	}
	if err != nil {
		return []string{fmt.Sprintf("%s did not finish: %v", c.Command[0], cmp.Or(ctx.Err(), err))}, false
	}
	return nil, false
}
