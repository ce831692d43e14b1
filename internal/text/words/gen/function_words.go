package main

import (
	_ "embed"
	"encoding/json"
	"log"
	"os/exec"
	"slices"
	"strings"

	"memfs/internal/text"
)

//go:embed function_words.txt
var ownFunctionWords string

func functionWords() (lines []string) {
	const script = `set -e; cd "$(mktemp -d)"; npm install --silent --ignore-scripts stopword@3.1.5
node -e 'console.log(JSON.stringify(require("stopword")))'; rm -r "$PWD"`
	out, err := exec.Command("sh", "-c", script).Output()
	var lists map[string][]string
	if err != nil || json.Unmarshal(out, &lists) != nil {
		log.Fatal("cannot read npm's stopword: ", err)
	}
	for line := range strings.Lines(ownFunctionWords) {
		if language, more, isList := strings.Cut(line, ": "); isList {
			lists[language] = append(lists[language], strings.Fields(more)...)
		}
	}
	languages := map[string][]string{}
	for _, language := range strings.Fields("deu fra spa ita por nld swe dan nob pol ces rus ukr ell tur jpn kor ara heb") {
		for _, word := range lists[language] {
			if word = text.Fold(word); !strings.Contains(word, " ") && !slices.Contains(languages[word], language) {
				languages[word] = append(languages[word], language)
			}
		}
	}
	for word, names := range languages {
		lines = append(lines, word+"\t"+strings.Join(names, " "))
	}
	return lines
}
