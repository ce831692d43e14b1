package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/cmd/memfs/internal/schedule"
	"memfs/consolidate"
)

type scheduled struct {
	Installed  bool   `json:"installed"`
	Scheduler  string `json:"scheduler"`
	Definition string `json:"definition"`
}

func (a *app) scheduleCommand() *cobra.Command {
	var job schedule.Job
	var sync, dryRun bool
	command := &cobra.Command{
		Use:       "schedule [install | show | remove]",
		Short:     "Run consolidate, or sync, on a timer",
		Long:      "Install, show or remove a periodic run for this folder, as a systemd user timer\nor cron entry, a launchd agent, or a scheduled task.",
		Example:   "  memfs schedule install --every 30m",
		ValidArgs: []string{"install", "show", "remove"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: a.onMemory(func(_ context.Context, m *memfs.Memory, args []string) error {
			if err := schedule.CheckInterval(job.Every); err != nil {
				return usagef("--every: %w", err)
			}
			target, err := a.target()
			if err != nil {
				return err
			}
			job.Name, job.Command = "memfs-"+consolidate.Digest(8, m.Dir()), []string{target.Binary, "consolidate", "--dir", m.Dir()}
			if sync {
				job.Command[1] = "sync"
			}
			result, err := runSchedule(append(args, "show")[0], job, dryRun)
			if err != nil {
				return err
			}
			return a.report(result, func() { printScheduled(result) })
		}),
	}
	command.Flags().DurationVar(&job.Every, "every", 15*time.Minute, "how often")
	command.Flags().BoolVar(&sync, "sync", false, "run sync, which consolidates too")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show what would be installed")
	return command
}

func runSchedule(action string, job schedule.Job, dryRun bool) (result scheduled, err error) {
	schedulers := schedule.Available()
	if action == "install" {
		if len(schedulers) == 0 {
			return result, &memfs.UserError{Err: errors.New("neither systemd nor cron is available"), Hint: "install cron, or keep `memfs watch` running"}
		}
		if result = (scheduled{!dryRun, schedulers[0].String(), schedulers[0].Definition(job)}); dryRun {
			return result, nil
		}
		return result, schedulers[0].Install(job)
	}
	for _, s := range schedulers {
		if definition := s.Installed(job.Name); definition != "" && action == "remove" && !dryRun {
			err = errors.Join(err, s.Remove(job.Name))
		} else if definition != "" {
			result = scheduled{true, s.String(), definition}
		}
	}
	return result, err
}

func printScheduled(s scheduled) {
	switch {
	case s.Definition == "":
		fmt.Println("Nothing is scheduled for this folder. `memfs schedule install` sets that up.")
	case s.Installed:
		fmt.Printf("Scheduled with %s:\n%s\n", s.Scheduler, indent(s.Definition))
	default:
		fmt.Printf("Would schedule with %s:\n%s\n", s.Scheduler, indent(s.Definition))
	}
}
