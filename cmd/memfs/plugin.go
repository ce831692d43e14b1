package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/cmd/memfs/internal/tools"
)

// A pluginRequest is a tool call, a slash command or, with neither, the plugin's question what to register.
type pluginRequest struct {
	Tool, Command, Session, Cwd string
	Arguments                   json.RawMessage
}

const slashHelp = `/memory status             what is stored, and whether all is well
/memory search WORDS       find passages
/memory inspect ID         a memory with its source and history
/memory explain            why the last prompt got what it got
/memory retract ID         stop recalling a memory
/memory export             write the whole memory to a file in your home folder
/memory purge ID --yes     destroy a memory for good; "session" for this session`

// pluginCommand is the other half of the DSH plugin, which keeps all logic out of its JavaScript.
func (a *app) pluginCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "plugin",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			var request pluginRequest
			if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
				return err
			}
			if request.Command != "" {
				return runSlashCommand(ctx, m, request)
			}
			if tool, ok := tools.Named(request.Tool); ok {
				text, err := tool.Run(ctx, m.ForModel(request.Cwd, request.Session), request.Arguments)
				fmt.Print(text)
				return err
			} else if request.Tool != "" {
				return fmt.Errorf("there is no tool named %q", request.Tool)
			}
			rules, err := m.Rules(ctx)
			if err != nil {
				return err
			}
			return json.NewEncoder(os.Stdout).Encode(map[string]any{"rules": rules, "tools": tools.All(m.JudgeEnabled())})
		}),
	}
}

// runSlashCommand runs the verb of the same name. What the user typed is only ever its text, never a flag.
func runSlashCommand(ctx context.Context, m *memfs.Memory, request pluginRequest) error {
	verb, rest, _ := strings.Cut(request.Command, " ")
	rest = strings.TrimSpace(rest)
	args := []string{verb, "--dir", m.Dir()}
	switch verb {
	case "status":
	case "search", "inspect", "retract":
		args = append(args, "--", rest)
	case "explain":
		args = append(args, "--session", request.Session)
	case "export":
		home, _ := os.UserHomeDir() // without one it goes to the working folder
		args = append(args, filepath.Join(home, m.Now().Format("memfs-export-20060102-150405.json")))
	case "purge":
		subject, confirmed := strings.CutSuffix(rest, "--yes")
		if args = append(args, "--yes"); !confirmed {
			args = append(args, "--dry-run")
			defer fmt.Println("Add --yes to do it.")
		}
		if subject = strings.TrimSpace(subject); subject == "session" {
			args = append(args, "--session", request.Session)
		} else {
			args = append(args, "--", subject)
		}
	default:
		fmt.Println(slashHelp)
		return nil
	}
	root := new(app).rootCommand()
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}
