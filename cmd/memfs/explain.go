package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/recall"
)

func (a *app) explainCommand() *cobra.Command {
	var session string
	command := &cobra.Command{
		Use:   "explain",
		Short: "Show why the last prompt got what it got",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(_ context.Context, m *memfs.Memory, _ []string) error {
			latest, err := m.Explain(session, 1)
			if err != nil {
				return err
			}
			if len(latest) == 0 {
				return a.report(struct{}{}, func() { note("the hook has seen no prompt yet; `memfs doctor` checks that it is installed") })
			}
			return a.report(latest[0], func() { printExplanation(latest[0]) })
		}),
	}
	command.Flags().StringVar(&session, "session", "", "the last prompt of the session with this `id`")
	return command
}

func printExplanation(e memfs.Explanation) {
	fmt.Printf("%s, session %s: %s in %.1f ms\n", e.Time, printable(e.Session), count(e.Tokens, "token"), e.Milliseconds)
	field("judge", e.Judge)
	for _, part := range e.Parts {
		verdict := fmt.Sprintf("closed (%+.1f)", part.Gate)
		if part.Open {
			verdict = fmt.Sprintf("open (%+.1f)", part.Gate)
		} else if len(part.Candidates) == 0 {
			verdict = "closed"
		}
		fmt.Printf("\ngate %s for %q\n", highlight.of(verdict), printable(part.Text))
		for _, c := range part.Candidates {
			fmt.Printf("  %s score %.2f, %s\n    %s\n", cited.of(fmt.Sprintf("%s:%d", c.Path, c.Line)), c.Score, cmp.Or(c.Cut, "passed"), oneLine(c.Text))
			for _, pair := range c.Through {
				fmt.Println(faint.of("    " + pair.Word + ", through " + pair.Near))
			}
			fmt.Println(faint.of("    rank: " + describeShares(c.Shares) + "\n    gate: " + describeShares(c.GateShares)))
		}
	}
	fmt.Println()
	for _, item := range e.Items {
		field(cmp.Or(item.Cut, "given"), strings.TrimSpace(item.ID+" "+oneLine(item.Text)))
	}
	if len(e.Items) == 0 {
		fmt.Println("No memory was given.")
	}
}

func describeShares(shares []recall.Share) string {
	const most = 8
	var parts []string
	for _, s := range shares[:min(most, len(shares))] {
		parts = append(parts, fmt.Sprintf("%s %+.1f", s.Feature, s.Share))
	}
	return strings.Join(parts, ", ")
}
