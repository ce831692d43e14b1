// Command memfs gives an AI agent a long-term memory that is a folder of plain files.
//
// Each verb has a file here and calls the method of the same name in package memfs. Results go to
// stdout and all else to stderr. The exit status is 0 for success, 1 for failure and 2 for wrong usage.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// The hook runs before every prompt, and must not pay for the command tree or fail as cobra would.
	if flags, ok := hookCall(args); ok {
		runHook(flags["--dir"], flags["--host"])
		return 0
	}
	app := &app{}
	root := app.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "memfs:", strings.TrimSpace(printable(err.Error())))
	if _, wrong := errors.AsType[usageError](err); wrong || !app.started {
		fmt.Fprintf(os.Stderr, "memfs: hint: run `%s --help`\n", command.CommandPath())
		return 2
	}
	if known, ok := errors.AsType[*memfs.UserError](err); ok {
		fmt.Fprintln(os.Stderr, "memfs: hint:", known.Hint)
	}
	return 1
}

// A usageError is a mistake in the command line that cobra cannot see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app holds what all verbs share.
type app struct {
	dir  string
	json bool
	// started is set once the command line has been accepted.
	started bool
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:              "memfs",
		Short:            "A long-term memory for AI agents, in a folder of Markdown and JSONL",
		Version:          release,
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.PersistentFlags().StringVar(&a.dir, "dir", "", "the memory `folder` (default: $MEMFS_DIR, the machine config, ~/.memfs)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	_ = root.MarkPersistentFlagDirname("dir") // fails only for a flag that does not exist
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Ask:", a.briefCommand(), a.recallCommand(), a.searchCommand(), a.readCommand(), a.timelineCommand(),
		a.listCommand(), a.inspectCommand(), a.tasksCommand(), a.explainCommand(), a.affectCommand())
	group("Write:", a.rememberCommand(), a.diaryCommand(), a.consolidateCommand())
	group("Steer:", append(a.changeCommands(), a.reviewCommand(), a.purgeCommand(), a.scrubCommand(), a.trustCommand(), a.captureCommand(), a.projectCommand())...)
	group("Set up:", a.setupCommand(), a.initCommand(), a.installCommand(), a.uninstallCommand(), a.scheduleCommand())
	group("Move:", a.importCommand(), a.exportCommand(), a.syncCommand())
	group("Keep up:", a.statusCommand(), a.doctorCommand(), a.indexCommand(), a.watchCommand(), a.skillsCommand(), a.checkCommand(), a.judgeCommand())
	group("See:", a.uiCommand())
	group("For agents:", hookCommand(), a.mcpCommand())
	root.AddCommand(a.versionCommand(), a.pluginCommand())
	return root
}

// onMemory makes a verb that needs the open folder.
func (a *app) onMemory(verb func(ctx context.Context, m *memfs.Memory, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		m, err := open(a.dir)
		if err != nil {
			return err
		}
		defer m.Close()
		m.Progress = newProgress()
		return verb(command.Context(), m, args)
	}
}

func open(dir string) (*memfs.Memory, error) {
	m, err := memfs.Open(dir)
	if err == nil {
		m.Background = func() { detach("index", "--dir", m.Dir()) }
	}
	return m, err
}

// needsText is the Args of a verb that takes words, quoted or not.
func needsText(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s is missing", what)
		}
		return nil
	}
}
