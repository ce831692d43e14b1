package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const speedRuns = 200

// reportSpeed times whole processes, taking turns so that both sides meet the same noise.
func reportSpeed(binary string, corpora []*corpus, shapes []shape) {
	questions := speedQuestions(corpora)
	var indexRows, promptRows [][]any
	for _, s := range shapes {
		withFTS5 := s.bytes <= 100e6
		book := writeNotebook(s, corpora, withFTS5)
		time.Sleep(50 * time.Millisecond) // so that the last file has settled
		took, memory := peakMemory(nil, binary, "index", "--dir", book.dir)
		_, status := timed(nil, binary, "status", "--json", "--dir", book.dir)
		indexRow := []any{s, fmt.Sprintf("%.2f s", took.Seconds()), fmt.Sprint(memory, " MB"), fmt.Sprintf("%.2f×", gjson.Get(status, "index_bytes").Float()/float64(s.bytes)), "-", "-"}
		if withFTS5 {
			script := must(os.Open(book.sql))
			baseline, _ := timed(script, "sqlite3", "-bail", book.dir+".db")
			check(script.Close())
			indexRow[4], indexRow[5] = fmt.Sprintf("%.2f s", baseline.Seconds()), times(baseline, took)
		}
		indexRows, promptRows = append(indexRows, indexRow), append(promptRows, timePrompts(binary, book, questions, withFTS5))
	}
	printHeader("First index", "Notes", "memfs", "Memory", "Size to text", "FTS5", "memfs is faster")
	for _, row := range indexRows {
		printRow(row...)
	}
	printHeader("A prompt, whole process, medians", "Notes", "`memfs version`", "`memfs hook`", "To version", "p99 to median", "Memory",
		"With `meaning = false`", "After an appended line", "FTS5 query", "memfs is faster")
	for _, row := range promptRows {
		printRow(row...)
	}
}

// speedQuestions draws as many English questions as Chinese ones from the public sets.
func speedQuestions(corpora []*corpus) (questions []string) {
	byLanguage := map[string][]question{}
	for _, c := range corpora {
		if !isModelWritten(c.set) {
			byLanguage[c.language] = append(byLanguage[c.language], c.questions...)
		}
	}
	random := rand.New(rand.NewPCG(5, 6))
	for i := range speedRuns {
		pool := byLanguage[[]string{"en", "zh"}[i%2]]
		questions = append(questions, pool[random.IntN(len(pool))].Question)
	}
	return questions
}

func payload(fields map[string]any) io.Reader {
	fields["cwd"] = scratch
	return strings.NewReader(string(must(json.Marshal(fields))))
}

// promptPayload starts a new session every twenty prompts.
func promptPayload(series string, turn int, prompt string) io.Reader {
	return payload(map[string]any{"hook_event_name": "UserPromptSubmit", "session_id": fmt.Sprint(series, turn/20), "prompt_id": fmt.Sprint(turn), "prompt": prompt})
}

func timePrompts(binary string, book notebook, questions []string, withFTS5 bool) []any {
	var version, hook, wordsAlone, appended, fts5 sample
	settings := filepath.Join(book.dir, "memfs.toml")
	for i, q := range questions {
		version.add(timed(nil, binary, "version"))
		hook.add(timed(promptPayload("s", i, q), binary, "hook", "--dir", book.dir))
		if i%4 < 2 {
			check(os.WriteFile(settings, []byte("meaning = false\n"), 0o600))
			wordsAlone.add(timed(promptPayload("w", i/4*2+i%2, q), binary, "hook", "--dir", book.dir))
			check(os.Remove(settings))
		}
		if withFTS5 {
			fts5.add(timed(nil, "sqlite3", book.dir+".db", fts5Query(q)))
		}
	}
	peak := 0
	for i, q := range questions[:20] {
		_, memory := peakMemory(promptPayload("s", speedRuns+i, q), binary, "hook", "--dir", book.dir)
		peak = max(peak, memory)
	}
	for i, q := range questions[:60] {
		book.appendLine(fmt.Sprintf("Parcel %d went to the north depot.", i))
		appended.add(timed(promptPayload("s", 2*speedRuns+i, q), binary, "hook", "--dir", book.dir))
		time.Sleep(100 * time.Millisecond) // a person's pace, which lets a background check finish
	}
	row := []any{book.shape, version, hook, times(hook.median(), version.median()), times(hook.quantile(0.99), hook.median()), fmt.Sprint(peak, " MB"), wordsAlone, appended, "-", "-"}
	if withFTS5 {
		row[8], row[9] = fts5, times(fts5.median(), hook.median())
	}
	return row
}
