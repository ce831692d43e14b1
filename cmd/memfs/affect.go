package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/affect"
)

func (a *app) affectCommand() *cobra.Command {
	const columns = 56
	var days int
	command := &cobra.Command{
		Use:   "affect",
		Short: "Show the mood, its cause and its recent days",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if days < 1 || days > 366 {
				return usagef("--days must be from 1 to 366")
			}
			result, err := m.Affect(ctx, time.Duration(days)*24*time.Hour, columns)
			if err != nil {
				return err
			}
			return a.report(result, func() { printAffect(result, m.Settings.Affect) })
		}),
	}
	command.Flags().IntVar(&days, "days", 7, "how many days to plot")
	command.AddCommand(&cobra.Command{
		Use:   "score",
		Short: "Rate each line of stdin",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.scoreLines(os.Stdin) },
	})
	return command
}

func (a *app) scoreLines(in io.Reader) error {
	for lines := bufio.NewReader(in); ; {
		line, err := lines.ReadString('\n')
		if line != "" {
			r := affect.Rate(strings.TrimPrefix(strings.TrimSpace(line), "\ufeff"))
			if err := a.report(r, func() { fmt.Printf("%+.2f %.2f %-9s %s\n", r.Valence, r.Arousal, r.Kind, oneLine(line)) }); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func printAffect(a memfs.Affect, setsTone bool) {
	plot := func(value func(affect.Mood) float64) string {
		levels := []rune("▁▂▃▄▅▆▇█")
		var line []rune
		for _, mood := range a.History {
			line = append(line, levels[min(int(value(mood)*float64(len(levels))), len(levels)-1)])
		}
		return string(line)
	}
	field("valence", fmt.Sprintf("%+.2f  %s", a.Valence, plot(func(m affect.Mood) float64 { return (m.Valence + 1) / 2 * 0.999 })))
	field("arousal", fmt.Sprintf("%5.2f  %s", a.Arousal, plot(func(m affect.Mood) float64 { return m.Arousal })))
	field("", fmt.Sprintf("       %-*s%s", len(a.History)-len("now"), a.History[0].At.Format("Jan 2"), "now"))
	tone := cmp.Or(a.Tone, "none, near the baseline")
	if !setsTone {
		tone = "turned off"
	}
	field("tone", tone)
	if a.Trigger != nil {
		field("cause", strings.TrimSpace(fmt.Sprintf("%s %s %s", a.Trigger.At.Format("2006-01-02 15:04"), a.Trigger.Kind, oneLine(a.Cause))))
	}
}
