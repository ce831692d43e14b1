//go:build real

package hosts

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"memfs/test/hosts/build"
)

// builtVariable names the folder with the built memfs. It is set only inside the namespace.
const builtVariable = "MEMFS_TEST_BUILT"

func TestMain(m *testing.M) {
	if os.Getenv(builtVariable) != "" {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runIsolated builds memfs while there is a network for modules, and runs the tests again without one.
func runIsolated() error {
	if !filepath.IsAbs(os.Getenv("MEMFS_TOOLS")) {
		return errors.New("set MEMFS_TOOLS to the absolute path of a folder that .ci/install-hosts has filled")
	}
	// The hosts' sandboxes let a command write to /tmp, so a home there would prove nothing.
	scratch, err := os.MkdirTemp("/var/tmp", "memfs-hosts-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := build.Memfs(scratch); err != nil {
		return err
	}
	isolated := []string{"--net", "--map-root-user", "sh", "-c", `PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"`, "sh"}
	tests := exec.Command("unshare", append(isolated, os.Args...)...)
	tests.Env, tests.Stdout, tests.Stderr = append(os.Environ(), builtVariable+"="+scratch), os.Stdout, os.Stderr
	return tests.Run()
}
