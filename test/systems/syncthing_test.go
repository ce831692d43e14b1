//go:build real

package systems

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// syncthingConfig reaches nothing but the listed loopback addresses.
const syncthingConfig = `<configuration version="36">
<folder id="memory" path=%q type="sendreceive" rescanIntervalS="1" fsWatcherEnabled="false"><minDiskFree unit="%%">0</minDiskFree><maxConflicts>-1</maxConflicts>%s</folder>
%s
<gui enabled="false"><address>127.0.0.1:0</address></gui>
<options>
<listenAddress>tcp://%s</listenAddress>
<globalAnnounceEnabled>false</globalAnnounceEnabled><localAnnounceEnabled>false</localAnnounceEnabled>
<relaysEnabled>false</relaysEnabled><natEnabled>false</natEnabled><stunKeepaliveStartS>0</stunKeepaliveStartS>
<autoUpgradeIntervalH>0</autoUpgradeIntervalH><urAccepted>-1</urAccepted><crashReportingEnabled>false</crashReportingEnabled>
<startBrowser>false</startBrowser><reconnectionIntervalS>5</reconnectionIntervalS><minHomeDiskFree unit="%%">0</minHomeDiskFree>
</options>
</configuration>`

func (m machine) syncthing(args ...string) *exec.Cmd {
	c := m.command("syncthing", append(args, "--home", filepath.Join(m.home, "syncthing"))...)
	c.Env = append(c.Env, "STNOUPGRADE=1", "STNORESTART=1", "STMONITORED=1")
	return c
}

func configureSyncthing(t *testing.T, machines []machine) {
	var addresses []string
	var shared, devices string
	for _, m := range machines {
		m.must(m.syncthing("generate", "--no-default-folder", "--skip-port-probing"))
		id := strings.TrimSpace(m.must(m.syncthing("serve", "--device-id")))
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
		shared += fmt.Sprintf(`<device id=%q></device>`, id)
		devices += fmt.Sprintf(`<device id=%q><address>tcp://%s</address></device>`, id, listener.Addr())
	}
	for i, m := range machines {
		if err := os.WriteFile(filepath.Join(m.home, "syncthing", "config.xml"), fmt.Appendf(nil, syncthingConfig, m.dir, shared, devices, addresses[i]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// syncUntil runs Syncthing on every machine until problem returns "".
func syncUntil(t *testing.T, machines []machine, problem func() string) {
	t.Helper()
	for _, m := range machines {
		server := m.syncthing("serve", "--no-browser", "--no-restart")
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		defer server.Wait()                       //nolint:errcheck // it is told to stop
		defer server.Process.Signal(os.Interrupt) //nolint:errcheck // it may have stopped already
	}
	last := problem()
	for deadline := time.Now().Add(90 * time.Second); last != "" && time.Now().Before(deadline); last = problem() {
		time.Sleep(time.Second)
	}
	if last != "" {
		t.Fatal(last)
	}
}

func TestThreeMachinesAgreeThroughSyncthing(t *testing.T) {
	a, b, c := newMachine(t), newMachine(t), newMachine(t)
	all := []machine{a, b, c}
	configureSyncthing(t, all)
	a.share()
	syncUntil(t, all, func() string {
		if b.standing() != a.standing() || c.standing() != a.standing() {
			return "the first copy has not arrived"
		}
		return ""
	})
	part(a, b, c)
	// They meet one at a time. Syncthing names a conflict copy by the second and the winner, so of two
	// losers in the same second it keeps only one.
	syncUntil(t, all[:2], func() string {
		for _, m := range all[:2] {
			if got := m.memfs("search", "geese fence orchard lanterns"); strings.Count(got, ".md:") < 4 {
				return got + " is not all"
			}
		}
		return ""
	})
	syncUntil(t, all, func() string {
		for _, m := range all { // as a schedule would, also while files are only half there
			m.memfs("consolidate")
		}
		return disagreement(all...)
	})
}
