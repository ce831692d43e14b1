//go:build real

package hosts

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"memfs/test/browser/page"
)

func TestTheViewerReadsARealSession(t *testing.T) {
	m := newMachine(t, claude)
	m.note(boiler)
	s := m.start(claude)
	s.work()
	s.say(askBoiler, reply{text: "In **spring**."})

	viewer := m.command(m.binary, "--dir", m.memory, "ui", "--no-open")
	out, err := viewer.StdoutPipe()
	m.check(err)
	m.check(viewer.Start())
	defer viewer.Wait()                       //nolint:errcheck // it is interrupted
	defer viewer.Process.Signal(os.Interrupt) //nolint:errcheck // it may have gone
	url, err := bufio.NewReader(out).ReadString('\n')
	m.check(err)

	p := page.InChromium(t, strings.TrimSpace(url))
	p.Sees(".told", spokenRule)
	p.Visit("sessions")
	p.Click(".opener", askBoiler)
	p.Sees(".turn.tool", "printf")
	p.Sees(".turn.assistant strong", "spring")
	p.Sees(".turn.user .offers", boiler)
	p.Visit("health")
	p.Sees("#findings", "the hook answers")
	m.check(os.Remove(m.binary))
	p.Reload()
	p.Sees("#findings", "the binary has moved")
}
