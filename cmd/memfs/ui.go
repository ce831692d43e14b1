package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/cmd/memfs/internal/viewer"
)

func (a *app) uiCommand() *cobra.Command {
	var noOpen bool
	command := &cobra.Command{
		Use:   "ui",
		Short: "See and steer the memory in a browser",
		Long:  "See and steer the memory in a browser, until stopped. It listens on 127.0.0.1 only.\nThe printed address holds a token: whoever has it can read and change the memory.",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			server, err := viewer.Listen(m)
			if err != nil {
				return err
			}
			if err := a.report(map[string]string{"url": server.URL()}, func() { fmt.Println(server.URL()) }); err != nil {
				return err
			}
			note("showing %s; Ctrl-C stops", m.Dir())
			if !noOpen {
				go func() {
					if err := browserCommand(server.OneTimeURL()).Run(); err != nil {
						note("no browser opened (%v); open the address above", err)
					}
				}()
			}
			return server.Serve(ctx)
		}),
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return command
}

func browserCommand(url string) *exec.Cmd {
	command := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		command = exec.Command("open", url)
	case "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	command.SysProcAttr = detached() // Ctrl-C here must not close the browser
	return command
}
