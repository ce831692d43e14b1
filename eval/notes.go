package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A shape is a way to lay out an amount of notes.
type shape struct {
	bytes, files int
}

func (s shape) String() string {
	return fmt.Sprintf("%d MB in %d file%s", s.bytes/1e6, s.files, "s"[:one(s.files > 1)])
}

// A notebook is a generated folder of diary entries, half Chinese and half English.
type notebook struct {
	shape
	dir, lastFile string
	// sql builds the same notes in FTS5, from text already cut into terms.
	sql string
}

// writeNotebook splices the halves of random turns, so that the vocabulary is real and no passage repeats.
func writeNotebook(s shape, corpora []*corpus, withSQL bool) notebook {
	turns := map[string][]turn{}
	for _, c := range corpora {
		turns[c.language] = append(turns[c.language], c.turns...)
	}
	book := notebook{shape: s, dir: must(os.MkdirTemp(scratch, "notes"))}
	random, written := rand.New(rand.NewPCG(3, 4)), map[string]int{}
	var file, sql bytes.Buffer
	sql.WriteString(createFTS5 + "BEGIN;\n")
	days := max(s.files, min(730, s.bytes/10e3))
	for day := range days {
		date := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, (day+1-days)*min(days, 730)/days).Format(time.DateOnly)
		fmt.Fprintf(&file, "## %s\n\n", date)
		for written["en"]+written["zh"] < s.bytes/days*(day+1) {
			language := "en"
			if written["zh"] < written["en"] {
				language = "zh"
			}
			first, second := turns[language][random.IntN(len(turns[language]))], turns[language][random.IntN(len(turns[language]))]
			head, tail := []rune(first.Text), []rune(second.Text)
			first.Text = string(head[:len(head)/2]) + " " + string(tail[len(tail)/2:])
			written[language] += must(fmt.Fprintf(&file, "%s\n\n", first.paragraph()))
			if withSQL {
				sql.WriteString(fts5Insert(date, first.paragraph()))
			}
		}
		if s.files > 1 || day == days-1 {
			name := date + ".md"
			if s.files > 730 {
				name = filepath.Join(date[:7], fmt.Sprintf("%s %d.md", date, day))
			}
			book.lastFile = filepath.Join(book.dir, strings.Replace(name, date, "diary", one(s.files == 1)))
			check(os.MkdirAll(filepath.Dir(book.lastFile), 0o700))
			check(os.WriteFile(book.lastFile, file.Bytes(), 0o600))
			file.Reset()
		}
	}
	book.sql = book.dir + ".sql"
	check(os.WriteFile(book.sql, append(sql.Bytes(), "COMMIT;\n"...), 0o600))
	return book
}

func (b notebook) appendLine(line string) {
	file := must(os.OpenFile(b.lastFile, os.O_APPEND|os.O_WRONLY, 0))
	must(file.WriteString(line + "\n\n"))
	check(file.Close())
}
