package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestReadme runs each README's console examples in a new memory, and expects every line of output that they show.
func TestReadme(t *testing.T) {
	dir := t.TempDir()
	toScript := strings.NewReplacer("$ go run ./cmd/", "exec ", "$ ", "exec ", "testdata/", "$REPO/testdata/", `"`, "'")
	for _, name := range []string{"README.md", "README.zh.md"} {
		readme, err := os.ReadFile(filepath.Join("../..", name))
		examples := regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(readme), -1)
		if err != nil || len(examples) == 0 {
			t.Fatalf("no examples in %s: %v", name, err)
		}
		script := []string{"exec memfs init\n"}
		for _, example := range examples {
			for line := range strings.Lines(example[1]) {
				if strings.HasPrefix(line, "$ ") {
					script = append(script, toScript.Replace(line))
				} else {
					script = append(script, "stdout '^"+regexp.QuoteMeta(strings.TrimSuffix(line, "\n"))+"$'\n")
				}
			}
			script = append(script, "stdout -count=1 '^  '\n") // one passage, and nothing that was corrected
		}
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(strings.Join(script, "")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptsIn(dir))
}
