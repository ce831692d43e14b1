package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/internal/host"
)

// A setup is the work of that command, and what it did.
type setup struct {
	*app
	yes, noImport bool

	Dir      string          `json:"dir"`
	Hosts    []host.Plan     `json:"hosts"`
	Imported *memfs.Imported `json:"imported,omitempty"`
	Findings []memfs.Finding `json:"findings"`
}

func (a *app) setupCommand() *cobra.Command {
	s := &setup{app: a, Hosts: []host.Plan{}}
	command := &cobra.Command{
		Use:   "setup",
		Short: "Make the folder, install in the hosts that are here, take in their past, and check it all",
		Long:  "Do what init, install, import --hosts and doctor do.\nIt asks before it changes a host's files, and before it imports.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return s.run(command.Context()) },
	}
	command.Flags().BoolVarP(&s.yes, "yes", "y", false, "do not ask")
	command.Flags().BoolVar(&s.noImport, "no-import", false, "leave past conversations out")
	return command
}

func (s *setup) run(ctx context.Context) error {
	target, err := s.target()
	if err != nil {
		return err
	}
	if err := makeFolder(target.Dir); err != nil {
		return err
	}
	s.Dir = target.Dir
	if err := s.install(target); err != nil {
		return err
	}
	if err := s.importPast(ctx); err != nil {
		return err
	}
	s.Findings = s.diagnose(ctx)
	return errors.Join(s.report(s, func() { printFindings(s.Findings) }), failIfBroken(s.Findings))
}

// install passes over a host whose files are broken. The doctor names it at the end.
func (s *setup) install(target host.Target) error {
	hosts := host.Found()
	if len(hosts) == 0 {
		note("no host was found; run this again once one is installed, or `memfs install mcp` for another MCP client")
	}
	for _, h := range hosts {
		if plan, err := h.Plan(&target); err == nil && len(plan.Changes) > 0 && s.agreesTo(h, plan) {
			s.Hosts = append(s.Hosts, plan)
		}
	}
	if len(s.Hosts) == 0 {
		return nil
	}
	err := applyPlans(s.Hosts, &target)
	if err == nil && !s.json {
		printPlans(s.Hosts, true, false)
	}
	return err
}

func (s *setup) agreesTo(h *host.Host, plan host.Plan) bool {
	if s.yes {
		return true
	}
	for _, change := range plan.Changes {
		fmt.Fprintf(os.Stderr, "%s: would %s %s\n", h.Title, change.Action, change.Path)
	}
	return confirm("Install memfs in " + h.Title + "?")
}

func (s *setup) importPast(ctx context.Context) error {
	if s.noImport || !slices.ContainsFunc(host.All(), (*host.Host).HasPast) {
		return nil
	}
	if !s.yes && !confirm("Take in your past conversations with these hosts? Secrets are masked, and nothing leaves this machine.") {
		return nil
	}
	result, err := s.importInto(ctx, memfs.ImportOptions{Hosts: true})
	if s.Imported = &result; err == nil && !s.json {
		printImported(result, false)
	}
	return err
}
