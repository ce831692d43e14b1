package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"memfs/internal/text"
)

// The baseline "FTS5 at its best": porter stems over "speaker: text", Chinese cut into pairs of characters,
// stop words dropped, terms joined by OR, ordered by BM25.
const createFTS5 = "CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, body, tokenize='porter unicode61');\n"

func fts5Terms(s string) []string {
	var terms []string
	for field := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for runes := []rune(field); len(runes) > 0; {
			end := 1
			for end < len(runes) && text.IsCJK(runes[end]) == text.IsCJK(runes[0]) {
				end++
			}
			if word := string(runes[:end]); text.IsCJK(runes[0]) && end > 1 {
				for i := range end - 1 {
					terms = append(terms, string(runes[i:i+2]))
				}
			} else if !text.IsStopWord(word) {
				terms = append(terms, word)
			}
			runes = runes[end:]
		}
	}
	return terms
}

func fts5Insert(id, body string) string {
	return fmt.Sprintf("INSERT INTO t VALUES('%s','%s');\n", id, strings.Join(fts5Terms(body), " "))
}

func fts5Query(question string) string {
	terms := slices.Compact(slices.Sorted(slices.Values(fts5Terms(question))))
	return fmt.Sprintf(`SELECT id FROM t WHERE t MATCH '"%s"' ORDER BY rank LIMIT %d;`, strings.Join(terms, `" OR "`), depth)
}

func searchFTS5(c *corpus) (answers [][]string) {
	var script strings.Builder
	script.WriteString(createFTS5 + "BEGIN;\n")
	for _, t := range c.turns {
		script.WriteString(fts5Insert(t.ID, t.paragraph()))
	}
	script.WriteString("COMMIT;\n")
	for _, q := range c.questions {
		script.WriteString(fts5Query(q.Question) + "\nSELECT '--';\n")
	}
	shell := exec.Command("sqlite3", "-bail")
	shell.Stdin = strings.NewReader(script.String())
	for ids := range strings.SplitSeq(string(must(shell.Output())), "--\n") {
		answers = append(answers, strings.Fields(ids))
	}
	return answers
}
