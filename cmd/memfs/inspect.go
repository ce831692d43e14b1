package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "inspect ID",
		Short: "Show a record or hit with its source, conditions and history",
		Args:  cobra.ExactArgs(1),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			found, err := m.Inspect(ctx, args[0])
			if err != nil {
				return err
			}
			return a.report(found, func() { printInspection(found) })
		}),
	}
}

func printInspection(found memfs.Inspection) {
	printRecord(found.State, sourceOf(found.Record))
	fmt.Println()
	field("numbers", strings.Join(found.Numbers, "; "))
	field("conditions", strings.Join(found.Conditions, "; "))
	field("tags", strings.Join(found.Tags, ", "))
	field("aliases", strings.Join(found.Aliases, ", "))
	field("review", found.Review)
	for _, step := range found.History {
		line := strings.Join(strings.Fields(step.Time+" "+step.Relation()+" "+step.Other+" "+oneLine(step.OtherQuote)), " ")
		if step.Undone {
			line += " (undone)"
		}
		field("history", line)
	}
	for _, hit := range found.Surroundings {
		mark := "line"
		if hit.Line <= found.Line && found.Line <= hit.EndLine {
			mark = ">"
		}
		field(fmt.Sprintf("%4s %d", mark, hit.Line), oneLine(withSpeaker(hit)+hit.Text))
	}
}
