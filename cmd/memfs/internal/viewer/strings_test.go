package viewer

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func table(t *testing.T, name string) (entries map[string]string) {
	data, err := web.ReadFile("web/strings/" + name + ".json")
	must(t, err)
	must(t, json.Unmarshal(data, &entries))
	return entries
}

func TestBothLanguagesHaveEveryString(t *testing.T) {
	for language, other := range map[string]string{"en": "zh", "zh": "en"} {
		others := table(t, other)
		for key := range table(t, language) {
			if others[strings.TrimSuffix(key, ".one")] == "" {
				t.Errorf("%s lacks %s", other, key)
			}
		}
	}
}

// isMessage reports whether the texts in a node are said to a person: a failure with its hint, a finding or a problem.
func isMessage(node ast.Node) bool {
	nameOf := func(e ast.Expr) string {
		if selector, ok := e.(*ast.SelectorExpr); ok {
			if from, ok := selector.X.(*ast.Ident); ok && from.Name == "advice" {
				return "advice." + selector.Sel.Name
			}
			e = selector.Sel
		}
		if name, ok := e.(*ast.Ident); ok {
			return name.Name
		}
		return ""
	}
	switch n := node.(type) {
	case *ast.CallExpr:
		return slices.Contains([]string{"advice.Errorf", "advice.Wrap", "Finding", "finding", "report"}, nameOf(n.Fun))
	case *ast.CompositeLit:
		return nameOf(n.Type) == "Problem"
	case *ast.FuncDecl:
		return strings.HasSuffix(n.Name.Name, "Findings") || strings.HasSuffix(n.Name.Name, "Obstacle") || n.Name.Name == "switchedOff"
	}
	return false
}

func TestWhatTheServerSaysIsTranslated(t *testing.T) {
	translated, twoWords := table(t, "zh.server"), regexp.MustCompile(`(^| )[a-z]{2,}:? |\w [a-z]{2}`)
	check := func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			message, _ := strconv.Unquote(literal.Value) // it has been parsed
			if twoWords.MatchString(message) && translated[message] == "" {
				t.Errorf("zh.server.json lacks %q", message)
			}
		}
		return true
	}
	for _, folder := range []string{"", "archive", "cmd/memfs/internal/viewer", "internal/browse", "internal/config", "internal/host", "internal/purge", "internal/store"} {
		files, err := filepath.Glob(filepath.Join("../../../..", folder, "*.go"))
		must(t, err)
		for _, name := range files {
			// The viewer has none of these verbs.
			if strings.HasSuffix(name, "_test.go") || folder == "" && slices.Contains([]string{"init.go", "diary.go", "sync.go", "read.go", "projects.go"}, filepath.Base(name)) {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			must(t, err)
			for node := range ast.Preorder(file) {
				if isMessage(node) {
					ast.Inspect(node, check)
				}
			}
		}
	}
}
