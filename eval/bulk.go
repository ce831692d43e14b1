package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// reportBulk times the long jobs, each beside what it should be in proportion to.
func reportBulk(binary string, corpora []*corpus) {
	questions := speedQuestions(corpora)[:100]
	printHeader("Long jobs", "Job", "Time", "Beside", "Time", "Ratio")
	compare := func(job string, took sample, other string, baseline sample) {
		printRow(job, took, other, baseline, times(took.median(), baseline.median()))
	}
	run := func(args ...string) (s sample) {
		s.add(timed(nil, binary, args...))
		return s
	}
	plain, book := writeNotebook(shape{10e6, 730}, corpora, false), writeNotebook(shape{10e6, 730}, corpora, false)
	run("index", "--dir", plain.dir)
	indexing := run("index", "--dir", book.dir)
	compare("`consolidate` 10 MB", run("consolidate", "--dir", book.dir), "`index`", indexing)
	var again, recall sample
	for _, q := range questions[:21] {
		again, recall = append(again, run("consolidate", "--dir", book.dir)...), append(recall, run("recall", "--dir", book.dir, "--", q)...)
	}
	compare("`consolidate` with nothing new", again, "`recall`", recall)

	// The same statements go into both folders, and only one has them consolidated.
	var statements strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&statements, "We decided to keep crate K%d on shelf S%d.\n\n", i, i*7919%50_000)
	}
	for _, dir := range []string{plain.dir, book.dir} {
		check(os.WriteFile(filepath.Join(dir, "2026-06-01 stock.md"), []byte(statements.String()), 0o600))
	}
	run("consolidate", "--dir", book.dir)
	run("index", "--dir", book.dir)
	run("index", "--dir", plain.dir)
	_, listed := timed(nil, binary, "list", "--dir", book.dir)
	var with, without sample
	for i, q := range questions {
		with.add(timed(promptPayload("s", i, q), binary, "hook", "--dir", book.dir))
		without.add(timed(promptPayload("s", i, q), binary, "hook", "--dir", plain.dir))
	}
	compare(fmt.Sprintf("a prompt with %d records", strings.Count(listed, "mem-")), with, "one with none", without)

	remote := must(os.MkdirTemp(scratch, "remote"))
	timed(nil, "git", "init", "--quiet", "--bare", remote)
	transcripts := writeTranscripts(corpora, 200, 200, 22)
	printHeader("A prompt during a long job", "Job", "Time", "Memory", "Median prompt", "Slowest prompt")
	promptDuring(fmt.Sprintf("`import` of %d MB of transcripts", folderSize(transcripts)/1e6), binary, plain.dir, questions, "import", transcripts)
	promptDuring("the first `sync` of that", binary, plain.dir, questions, "sync", "--remote", remote)

	c := &caller{callTable: &callTable{times: map[string][]any{}}, binary: binary, book: book, questions: questions}
	megabytes := c.viewer()
	printHeader(fmt.Sprintf("The viewer with those records, in %d MB of memory", megabytes), "Call", "Median")
	c.print()
}

func promptDuring(job, binary, dir string, questions []string, args ...string) {
	report := filepath.Join(scratch, "job-time")
	command := exec.Command("time", append([]string{"-f", "%M", "-o", report, binary, "--dir", dir}, args...)...)
	started, done := time.Now(), make(chan error, 1)
	go func() { done <- command.Run() }()
	var meanwhile sample
	for i := 0; len(done) == 0; i++ {
		meanwhile.add(timed(promptPayload(args[0], i, questions[i%len(questions)]), binary, "hook", "--dir", dir))
		time.Sleep(300 * time.Millisecond)
	}
	check(<-done)
	printRow(job, fmt.Sprintf("%.0f s", time.Since(started).Seconds()), fmt.Sprint(megabytesIn(report), " MB"), meanwhile, sample{meanwhile.quantile(1)})
}

func folderSize(dir string) (size int64) {
	for _, entry := range must(os.ReadDir(dir)) {
		size += must(entry.Info()).Size()
	}
	return size
}
