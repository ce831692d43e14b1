package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"memfs/internal/parallel"
)

// A fact that every archive is given once, and the question that must find it.
const needle, needleQuestion = "The spare key to the boathouse hangs behind the barometer.", "Where is the spare key to the boathouse?"

// reportScale times prompts on archives far past the usual size, and checks that each still answers.
func reportScale(binary string, corpora []*corpus) {
	questions := speedQuestions(corpora)[:100]
	printHeader("At scale: a prompt, whole process", "Archive", "First index", "Median", "Slowest", "Memory", "Planted fact found")
	row := func(name, dir, preamble string) {
		check(os.WriteFile(filepath.Join(dir, "boathouse.md"), []byte(needle+"\n"), 0o600))
		time.Sleep(50 * time.Millisecond) // so that the file has settled
		indexing, _ := timed(nil, binary, "index", "--dir", dir)
		if strings.Contains(name, "watch") {
			defer watch(binary, dir)()
		}
		var hook sample
		for i, q := range questions {
			hook.add(timed(promptPayload(name, i, preamble+q), binary, "hook", "--dir", dir))
			if strings.Contains(name, "watch") {
				if time.Sleep(2 * time.Second); i == 15 { // a person's pace, which lets the watcher catch up
					break
				}
			}
		}
		_, memory := peakMemory(promptPayload(name, 1000, preamble+questions[0]), binary, "hook", "--dir", dir)
		_, answer := timed(promptPayload(name, 2000, preamble+needleQuestion), binary, "hook", "--dir", dir)
		printRow(name, fmt.Sprintf("%.1f s", indexing.Seconds()), hook, sample{hook.quantile(1)}, fmt.Sprint(memory, " MB"), strings.Contains(answer, "barometer"))
	}
	for _, s := range []shape{{1000e6, 730}, {20e6, 20_000}, {50e6, 1}} {
		book := writeNotebook(s, corpora, false)
		row(s.String(), book.dir, "")
		if s.files > 730 {
			printRow("a parallel `stat` of those files, in a running process", "-", statAll(book.dir), "-", "-", "-")
			row(s.String()+", with `watch`", book.dir, "")
		}
		if s.files == 1 {
			row("the same, with a 100 KB prompt", book.dir, pastedLog(100e3))
		}
		check(os.RemoveAll(book.dir))
	}
	year := must(os.MkdirTemp(scratch, "year"))
	timed(nil, binary, "import", writeTranscripts(corpora, 3*365, 100, 1), "--dir", year)
	row("a year of sessions: 3 a day, 100 turns each", year, "")

	long := must(os.MkdirTemp(scratch, "long"))
	timed(nil, binary, "import", writeTranscripts(corpora, 1, 40_000, 1), "--dir", long)
	row("one session of 40,000 turns", long, "")
	var resumed sample
	for range 21 {
		resumed.add(timed(payload(fields{"hook_event_name": "SessionStart", "source": "resume", "session_id": "past0"}), binary, "hook", "--dir", long))
	}
	printRow("resuming that session", "-", resumed, sample{resumed.quantile(1)}, "-", "-")
}

// statAll times the least that noticing an edit takes: listing each folder and asking after each file, on all cores.
func statAll(dir string) (took sample) {
	for range 21 {
		started := time.Now()
		parallel.Map(must(filepath.Glob(filepath.Join(dir, "20*"))), func(month string) error {
			folder := must(os.Open(month))
			must(folder.Readdir(0))
			return folder.Close()
		})
		took = append(took, time.Since(started))
	}
	return took
}

// watch starts `memfs watch`, waits for its first report, and returns the way to stop it.
func watch(binary, dir string) (stop func()) {
	command := exec.Command(binary, "watch", "--json", "--dir", dir)
	out := bufio.NewReader(must(command.StdoutPipe()))
	check(command.Start())
	must(out.ReadString('\n'))
	go func() { _, _ = io.Copy(io.Discard, out) }()
	time.Sleep(3 * time.Second) // its own records stir the folder once more
	return func() { stopProcess(command) }
}

func pastedLog(size int) string {
	var log strings.Builder
	for i := 0; log.Len() < size; i++ {
		fmt.Fprintf(&log, "2027-01-01T10:%02d:%02d INFO worker-%d finished batch %d in %d ms\n", i/60%60, i%60, i%7, i, i*37%900)
	}
	return log.String() + "\n"
}

// writeTranscripts makes a folder of Claude Code transcripts over a year. Each reply joins replyTurns random turns.
func writeTranscripts(corpora []*corpus, sessions, turns, replyTurns int) string {
	var pool []turn
	for _, c := range corpora {
		pool = append(pool, c.turns...)
	}
	dir, random := must(os.MkdirTemp(scratch, "transcripts")), rand.New(rand.NewPCG(7, 8))
	for session := range sessions {
		file := must(os.Create(filepath.Join(dir, fmt.Sprintf("%d.jsonl", session))))
		out, at := bufio.NewWriter(file), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(session)*(365*24*time.Hour/time.Duration(sessions)))
		for i := range turns {
			role, parts := "user", make([]string, 1+i%2*(replyTurns-1))
			for j := range parts {
				parts[j] = pool[random.IntN(len(pool))].Text
			}
			var content any = parts[0]
			if i%2 == 1 {
				role, content = "assistant", []map[string]string{{"type": "text", "text": strings.Join(parts, "\n\n")}}
			}
			check(json.NewEncoder(out).Encode(map[string]any{
				"type": role, "message": map[string]any{"role": role, "content": content}, "uuid": fmt.Sprint(session, "-", i), "parentUuid": nil,
				"sessionId": fmt.Sprint("past", session), "timestamp": at.Add(time.Duration(i) * time.Minute), "cwd": scratch,
			}))
		}
		check(out.Flush())
		check(file.Close())
	}
	return dir
}
