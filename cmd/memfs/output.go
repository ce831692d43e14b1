package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"memfs"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/protocol"
)

// report prints value as JSON under --json, and otherwise calls readable.
func (a *app) report(value any, readable func()) error {
	if !a.json {
		readable()
		return nil
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// note tells the user something that is not a result.
func note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "memfs:", printable(fmt.Sprintf(format, args...)))
}

// printable keeps stored text from steering the terminal.
func printable(s string) string { return protocol.Printable(s) }

// A style is an ANSI text attribute.
type style string

const (
	faint     style = "2"
	cited     style = "36"
	highlight style = "1;33"
)

func (s style) of(text string) string {
	forced := os.Getenv("CLICOLOR_FORCE") != ""
	if text == "" || os.Getenv("NO_COLOR") != "" || !forced && (!isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb") {
		return printable(text)
	}
	return "\x1b[" + string(s) + "m" + printable(text) + "\x1b[0m"
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

func printHits(hits []memfs.Hit) {
	for i, hit := range hits {
		if i > 0 {
			fmt.Println()
		}
		about := strings.Fields(strings.Replace(hit.Time, "T", " ", 1) + " " + hit.Project + " " + hit.ID)
		if hit.Probability != nil {
			about = append(about, fmt.Sprintf("judge %.2f, local %.1f", *hit.Probability, hit.Score))
		}
		for _, r := range hit.Records {
			if r.Status != consolidate.Active {
				about = append(about, r.Status)
			}
		}
		if hit.Follows != "" {
			about = append(about, "follows", hit.Follows)
		}
		if about = append(about, hit.Meant...); hit.Ended != "" {
			about = append(about, "ended", hit.Ended)
		}
		if len(hit.Conflicts) > 0 {
			about = append(about, "conflicts with", strings.Join(hit.Conflicts, ", "))
		}
		fmt.Println(cited.of(fmt.Sprintf("%s:%d", hit.Path, hit.Line)), faint.of(strings.Join(about, " ")))
		var text strings.Builder
		if hit.Under != "" {
			text.WriteString(faint.of(hit.Under) + "\n")
		}
		text.WriteString(printable(withSpeaker(hit)))
		at := 0
		for _, mark := range hit.Marks {
			text.WriteString(printable(hit.Text[at:mark.Start]) + highlight.of(mark.Of(hit.Text)))
			at = mark.End
		}
		fmt.Println(indent(text.String() + printable(hit.Text[at:])))
		if hit.More > 0 {
			fmt.Println(indent(faint.of(fmt.Sprintf("and %d more: memfs read %s", hit.More, hit.ID))))
		}
	}
}

// withSpeaker returns "Name: " unless the hit's text starts with that already.
func withSpeaker(hit memfs.Hit) string {
	if strings.Contains(text.Cut(hit.Text, len(hit.Speaker)+4), hit.Speaker) {
		return ""
	}
	return hit.Speaker + ": "
}

func oneLine(s string) string {
	const longest = 200
	if s = strings.Join(strings.Fields(printable(s)), " "); len(s) > longest {
		return text.Cut(s, longest) + "…"
	}
	return s
}

// noteProblems names what could not be read, up to a limit.
func noteProblems(problems []memfs.Problem, limit int) {
	for _, problem := range problems[:min(limit, len(problems))] {
		note("%v", problem)
	}
	if len(problems) > limit {
		note("and %d more; `memfs status` lists them", len(problems)-limit)
	}
}

// newProgress returns a function that shows how work is going, once it has taken long enough to wonder.
func newProgress() func(done, total int64) {
	next, shown, live := time.Now().Add(400*time.Millisecond), false, isTerminal(os.Stderr)
	return func(done, total int64) {
		switch {
		case done == total && shown && live:
			fmt.Fprint(os.Stderr, "\r\x1b[K")
			shown = false
		case done == total || time.Now().Before(next):
		case live:
			fmt.Fprintf(os.Stderr, "\r\x1b[Kreading %s of %s", size(done), size(total))
			next, shown = time.Now().Add(100*time.Millisecond), true
		default:
			note("reading %s of %s", size(done), size(total))
			next = time.Now().Add(2 * time.Second)
		}
	}
}

func size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func tally(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", name, counts[name]))
	}
	return strings.Join(parts, ", ")
}
