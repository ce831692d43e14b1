// Command gen rebuilds the word tables from Debian's opencc, python3-jieba and wordnet-base packages, and npm's stopword.
package main

import (
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

const (
	minChineseCount = 60 // keeps about 45,000 words
	longestWord     = 4
	// Running words behind each source's counts. WordNet counts only the tagged content words of its corpus.
	chineseCorpus = 60e6
	englishCorpus = 0.5e6
)

func main() {
	write("tables/simplified.txt", simplified())
	write("tables/usage.txt", append(chineseUsage(), englishUsage()...))
	write("tables/function_words.txt", functionWords())
}

func simplified() []string {
	dump := filepath.Join(os.TempDir(), "TSCharacters.txt")
	if out, err := exec.Command("opencc_dict", "-i", "/usr/share/opencc/TSCharacters.ocd2", "-o", dump, "-f", "ocd2", "-t", "text").CombinedOutput(); err != nil {
		log.Fatalf("opencc_dict: %v: %s", err, out)
	}
	pairs := []string{"妳你", "著着"} // common in Taiwan, and missing from the table
	for _, row := range rows(dump) {
		if row[0] != row[1] {
			pairs = append(pairs, row[0]+row[1])
		}
	}
	os.Remove(dump)
	return pairs
}

func chineseUsage() []string {
	uses := tally{}
	for _, row := range rows("/usr/lib/python3/dist-packages/jieba/dict.txt") {
		count, _ := strconv.Atoi(row[1])
		notHan := func(r rune) bool { return !unicode.Is(unicode.Han, r) }
		if count >= minChineseCount && utf8.RuneCountInString(row[0]) <= longestWord && !strings.ContainsFunc(row[0], notHan) {
			uses.add(text.Fold(row[0]), chinesePart(row[2]), count)
		}
	}
	return uses.lines(chineseCorpus)
}

func chinesePart(tag string) byte {
	switch {
	case slices.Contains([]string{"nr", "nrt", "nrfg", "ns", "nt", "nz"}, tag):
		return words.Name
	case tag[0] == 'n' || tag == "vn" || tag == "s" || tag == "j":
		return words.Noun
	case tag[0] == 'v':
		return words.Verb
	}
	return words.Other
}

func englishUsage() []string {
	uses := tally{}
	for _, row := range rows("/usr/share/wordnet/cntlist.rev") {
		word, sense, _ := strings.Cut(row[0], "%")
		count, _ := strconv.Atoi(row[2])
		if !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
			part := [...]byte{words.Noun, words.Verb, words.Other, words.Other, words.Other}[sense[0]-'1']
			uses.add(text.Stem(word), part, count)
		}
	}
	return uses.lines(englishCorpus)
}

// tally counts each word by part of speech.
type tally map[string]map[byte]int

func (t tally) add(word string, part byte, count int) {
	if t[word] == nil {
		t[word] = map[byte]int{}
	}
	t[word][part] += count
}

func (t tally) lines(corpus float64) []string {
	var lines []string
	for word, parts := range t {
		total, usual := 0, byte(0)
		for _, part := range slices.Sorted(maps.Keys(parts)) {
			total += parts[part]
			if parts[part] > parts[usual] {
				usual = part
			}
		}
		if total > 0 {
			rarity := math.Round(-math.Log2(float64(total) / corpus))
			lines = append(lines, fmt.Sprintf("%s\t%c%c", word, usual, 'a'+byte(rarity)))
		}
	}
	return lines
}

func rows(path string) [][]string {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func write(path string, lines []string) {
	slices.Sort(lines)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		log.Fatal(err)
	}
}
