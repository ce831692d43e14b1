package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/internal/shell"
)

func (a *app) diaryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diary [TEXT]",
		Short: "Append a dated entry to the diary, or open today's in $EDITOR",
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			if len(args) == 0 {
				return editDiary(ctx, m)
			}
			entry, err := m.Diary(ctx, strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.report(entry, func() { fmt.Println(cited.of(fmt.Sprintf("%s:%d", entry.Path, entry.Line)), faint.of(entry.ID)) })
		}),
	}
}

func editDiary(ctx context.Context, m *memfs.Memory) error {
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if editor == "" && runtime.GOOS == "windows" {
		editor = "notepad"
	} else if editor == "" {
		return &memfs.UserError{Err: errors.New("no editor is set"), Hint: "set EDITOR, or give the entry: memfs diary \"Fed the geese.\""}
	}
	path, err := m.OpenDiary(ctx)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	words, args := strings.Fields(editor), atLine(editor, path, bytes.Count(content, []byte("\n")))
	command := exec.Command("sh", "-c", editor+" "+shell.POSIX(args...)) // as git does, so that EDITOR may hold arguments and quotes
	if runtime.GOOS == "windows" {
		command = exec.Command(words[0], append(words[1:], args...)...)
	}
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", editor, err)
	}
	_, err = m.Consolidate(ctx, memfs.ConsolidateOptions{})
	return err
}

// atLine gives the arguments that open a file at a line, for the editors whose way is known.
func atLine(editor, path string, line int) []string {
	switch name := strings.TrimSuffix(filepath.Base(strings.Fields(editor)[0]), ".exe"); {
	case slices.Contains([]string{"vi", "vim", "nvim", "gvim", "nano", "emacs", "emacsclient", "micro", "kak", "gedit", "joe"}, name):
		return []string{fmt.Sprint("+", line), path}
	case slices.Contains([]string{"code", "codium", "cursor"}, name):
		return []string{"--goto", fmt.Sprint(path, ":", line)}
	case slices.Contains([]string{"subl", "zed", "hx"}, name):
		return []string{fmt.Sprint(path, ":", line)}
	}
	return []string{path}
}
