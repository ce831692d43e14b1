package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/state"
)

// A Change is what an installation does to one file.
type Change struct {
	Path string `json:"path"`
	// Action is "create", "update" or "delete".
	Action string `json:"action"`
	// Diff shows only the lines that differ, since the rest of a settings file may hold keys.
	Diff []string `json:"diff"`

	content []byte
}

// A receipt remembers what an installation found, so that uninstalling can leave exactly that.
type receipt struct {
	Target
	Created     []string            `json:"created"`
	Preexisting map[string][]string `json:"foreign"`
}

func (h *Host) receiptPath() string {
	return filepath.Join(state.MachineDir(), "hosts", h.Name+".json")
}

func (h *Host) readReceipt() (r receipt, installed bool) {
	data, err := os.ReadFile(h.receiptPath())
	if installed = err == nil && json.Unmarshal(data, &r) == nil; !installed || r.Preexisting == nil {
		r.Preexisting = map[string][]string{}
	}
	return r, installed
}

// A Plan is all that installing or uninstalling would change. Making one changes nothing, so a broken file stops everything.
type Plan struct {
	Host    string   `json:"host"`
	Changes []Change `json:"changes"`

	host    *Host
	receipt *receipt
}

// Plan works out how to point the host at a target or, with nil, to take memfs out of it.
func (h *Host) Plan(t *Target) (Plan, error) {
	r, installed := h.readReceipt()
	plan := Plan{Host: h.Name, Changes: []Change{}, host: h}
	for _, file := range h.files {
		before, err := os.ReadFile(file.path)
		missing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !missing {
			return plan, err
		}
		if parsed, err := hujson.Parse(bytes.TrimPrefix(before, []byte("\ufeff"))); err == nil && !installed {
			r.Preexisting[file.path] = emptyContainers(parsed)
		}
		after, err := file.edit(before, t, r.Preexisting[file.path])
		if err != nil {
			return plan, &advice.Error{Err: fmt.Errorf("%s: %w", file.path, err), Hint: "correct that file and try again; nothing was changed"}
		}
		change := Change{Path: file.path, Action: "update", Diff: diff(string(before), string(after)), content: after}
		switch {
		case bytes.Equal(before, after):
			continue
		case missing:
			change.Action, r.Created = "create", append(r.Created, file.path)
		case t == nil && (after == nil || slices.Contains(r.Created, file.path) && strings.Trim(string(after), "{} \r\n") == ""):
			change.Action = "delete"
		}
		plan.Changes = append(plan.Changes, change)
	}
	if t != nil {
		r.Target, plan.receipt = *t, &r
	} else {
		slices.Reverse(plan.Changes) // a file goes only after what names it
	}
	return plan, nil
}

// Plans makes a plan for each of some hosts.
func Plans(hosts []*Host, t *Target) ([]Plan, error) {
	plans := []Plan{}
	for _, h := range hosts {
		plan, err := h.Plan(t)
		if err != nil {
			return nil, err
		}
		plans = append(plans, plan)
	}
	return plans, nil
}

// Apply makes the changes.
func (p Plan) Apply() error {
	for _, change := range p.Changes {
		if change.Action == "delete" {
			if err := os.Remove(change.Path); err != nil {
				return err
			}
		} else if err := archive.WriteFile(change.Path, change.content); err != nil {
			return err
		}
	}
	if p.receipt != nil {
		return archive.WriteFile(p.host.receiptPath(), archive.Encode(p.receipt))
	}
	if err := os.Remove(p.host.receiptPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// diff lists the lines that only one side has. In a file that is one long line it shows just the stretch that differs.
func diff(before, after string) (lines []string) {
	const longest = 200
	if !strings.Contains(strings.TrimSpace(before), "\n") {
		for before != "" && after != "" && before[len(before)-1] == after[len(after)-1] {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		for before != "" && after != "" && before[0] == after[0] {
			before, after = before[1:], after[1:]
		}
	}
	only := func(mark, in, notIn string) {
		others := map[string]int{}
		bare := func(line string) string { return strings.TrimRight(line, ",\r\n") }
		for line := range strings.Lines(notIn) {
			others[bare(line)]++
		}
		for line := range strings.Lines(in) {
			if others[bare(line)]--; others[bare(line)] < 0 {
				lines = append(lines, mark+strings.ToValidUTF8(strings.TrimRight(line[:min(len(line), longest)], "\r\n"), ""))
			}
		}
	}
	only("- ", before, after)
	only("+ ", after, before)
	return lines
}
