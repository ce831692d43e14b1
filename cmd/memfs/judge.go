package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) judgeCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use:       "judge [status | log]",
		Short:     "Show the optional judge's spending, or its latest decisions",
		ValidArgs: []string{"status", "log"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: a.onMemory(func(_ context.Context, m *memfs.Memory, args []string) error {
			if append(args, "status")[0] == "status" {
				status, err := m.JudgeStatus()
				if err != nil {
					return err
				}
				return a.report(status, func() { printJudgeStatus(status) })
			}
			entries, err := m.JudgeLog(limit)
			if err != nil {
				return err
			}
			return a.report(map[string]any{"decisions": entries}, func() {
				for _, e := range entries {
					fmt.Printf("%s %-6s %s, $%.6f, %d ms, threshold %.2f\n", e.Time, e.Gate, cmp.Or(e.Error, "answered"), e.CostUSD, e.LatencyMS, e.Threshold)
					for i, p := range e.Probabilities {
						fmt.Printf("  %s %.2f\n", cited.of(e.IDs[i]), p)
					}
				}
			})
		}),
	}
	command.Flags().IntVarP(&limit, "limit", "n", 20, "how many decisions to show")
	return command
}

func printJudgeStatus(s memfs.JudgeStatus) {
	if !s.Enabled {
		field("judge", "off; `enabled = true` under [judge] in "+memfs.ConfigPath()+" turns it on")
		return
	}
	field("judge", "on")
	if !s.HasKey {
		field("key", "OPENROUTER_API_KEY is not set")
	}
	field("today", fmt.Sprintf("%d of %d calls, $%.4f of $%.2f", s.Calls, s.DailyCalls, s.SpentUSD, s.DailyUSD))
	if !s.OpenUntil.IsZero() {
		field("breaker", "open until "+s.OpenUntil.Format(time.TimeOnly))
	}
	field("last error", s.Error)
}
