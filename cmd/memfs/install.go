package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/archive"
	"memfs/internal/host"
)

func (a *app) installCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:       "install [HOST]",
		Short:     "Set up the hooks and tools in a host, or in all that are here",
		Long:      "Set up memfs in " + strings.Join(host.Names(), ", ") + ". Every other setting is kept.\nFor any other MCP client, `memfs install mcp` prints the config to paste.",
		ValidArgs: append(host.Names(), "mcp"),
		Args:      cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			target, err := a.target()
			if err != nil {
				return err
			}
			if slices.Equal(args, []string{"mcp"}) {
				config, _ := json.MarshalIndent(host.ClientConfig(target), "", "  ") // only strings
				fmt.Println(string(config))
				return nil
			}
			return a.changeHosts(args, &target, dryRun)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the change, and make none")
	return command
}

func (a *app) uninstallCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:       "uninstall [HOST]",
		Short:     "Take memfs out of a host, or out of all; the memory folder stays",
		ValidArgs: host.Names(),
		Args:      cobra.MaximumNArgs(1),
		RunE:      func(_ *cobra.Command, args []string) error { return a.changeHosts(args, nil, dryRun) },
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the change, and make none")
	return command
}

// changeHosts installs a target, or with nil uninstalls. Every plan is made before any is applied.
func (a *app) changeHosts(names []string, target *host.Target, dryRun bool) error {
	hosts := host.Found()
	if len(names) > 0 {
		if hosts = []*host.Host{host.Named(names[0])}; hosts[0] == nil {
			return usagef("%q is not a host; use %s, or mcp for another client", names[0], strings.Join(host.Names(), ", "))
		}
	}
	if len(hosts) == 0 && target != nil {
		return &memfs.UserError{Err: errors.New("no host was found"), Hint: "name one (" + strings.Join(host.Names(), ", ") + "), or run `memfs install mcp` for another MCP client"}
	}
	plans, err := host.Plans(hosts, target)
	if err != nil {
		return err
	}
	if !dryRun {
		if err := applyPlans(plans, target); err != nil {
			return err
		}
	}
	return a.report(map[string]any{"hosts": plans, "dry_run": dryRun}, func() { printPlans(plans, target != nil, dryRun) })
}

func (a *app) target() (host.Target, error) {
	dir, dirErr := memfs.ChooseDir(a.dir)
	binary, err := ownPath()
	return host.Target{Binary: binary, Dir: dir}, cmp.Or(dirErr, err)
}

// makeFolder makes the memory folder if there is none.
func makeFolder(dir string) error {
	dir, err := memfs.ChooseDir(dir)
	if err != nil || archive.Exists(dir) {
		return err
	}
	m, _, err := memfs.Init(dir, "")
	if err != nil {
		return err
	}
	m.Close()
	note("made the memory folder %s", dir)
	return nil
}

func applyPlans(plans []host.Plan, target *host.Target) error {
	if target != nil {
		if err := makeFolder(target.Dir); err != nil {
			return err
		}
		if err := memfs.TrustFolder(archive.RealPath(target.Dir)); err != nil {
			return err
		}
	}
	for _, plan := range plans {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	return nil
}

func printPlans(plans []host.Plan, installing, dryRun bool) {
	for _, plan := range plans {
		h := host.Named(plan.Host)
		printPlan(h, plan, dryRun)
		if installing && !dryRun && len(plan.Changes) > 0 && h.Afterwards != "" {
			note("%s", h.Afterwards)
		}
	}
}

func printPlan(h *host.Host, plan host.Plan, dryRun bool) {
	const mostLines = 120
	if len(plan.Changes) == 0 {
		fmt.Println(h.Title + ": nothing to change")
	}
	for _, change := range plan.Changes {
		if !dryRun {
			fmt.Printf("%s: %sd %s\n", h.Title, change.Action, change.Path)
			continue
		}
		fmt.Printf("%s: would %s %s\n", h.Title, change.Action, change.Path)
		if len(change.Diff) <= mostLines {
			fmt.Println(indent(printable(strings.Join(change.Diff, "\n"))))
		}
	}
}

// ownPath prefers the name under which memfs is on the PATH, since a package manager's link outlives the version behind it.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(self, "go-build") && filepath.Base(filepath.Dir(self)) == "exe" || strings.Contains(self, string(filepath.Separator)+"go-build"+string(filepath.Separator)) {
		return "", &memfs.UserError{Err: errors.New("`go run` keeps this binary only for a while"), Hint: "run `go install ./cmd/memfs`, and use the installed memfs"}
	}
	onPath, _ := exec.LookPath("memfs")
	first, firstErr := os.Stat(self)
	second, secondErr := os.Stat(onPath)
	if cmp.Or(firstErr, secondErr) == nil && os.SameFile(first, second) && filepath.IsAbs(onPath) {
		return onPath, nil
	}
	return self, nil
}
