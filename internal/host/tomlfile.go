package host

import (
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func parseTOML(content string) (parsed map[string]any, err error) {
	err = toml.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), &parsed)
	return parsed, err
}

// replaceTables puts some tables, which begin with a line end, in place of those that isOurs accepts.
// It works on the text, since no TOML library keeps a file's comments and layout.
func replaceTables(content, tables string, isOurs func(table string) bool) ([]byte, error) {
	before, err := parseTOML(content)
	if err != nil {
		return nil, err
	}
	if strings.Contains(content, "\r\n") {
		tables = strings.ReplaceAll(tables, "\n", "\r\n")
	}
	head, rest := cutTable(content, isOurs)
	for shorter := ""; ; rest = shorter {
		kept, following := cutTable(rest, isOurs)
		if shorter = kept + following; shorter == rest {
			break
		}
	}
	if tables == "" && rest != "" && head != "" && !strings.HasSuffix(head, "\n") && !strings.HasPrefix(strings.TrimPrefix(rest, "\r"), "\n") {
		head = content[:len(head)+strings.Index(content[len(head):], "\n")+1]
	}
	after, err := parseTOML(head + tables + rest)
	if err == nil && reflect.DeepEqual(before, after) { // the host may have laid them out anew
		return []byte(content), nil
	}
	return []byte(head + tables + rest), err
}

// cutTable returns what stands before the first of our tables and the line end that leads up to it, and what follows its last key.
func cutTable(content string, isOurs func(table string) bool) (before, after string) {
	start, end, offset := 0, 0, 0
	for line := range strings.Lines(content + "\n[") {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "[") {
			if end = min(end, len(content)); start < end && isOurs(strings.TrimSpace(content[start:end])) {
				return strings.TrimSuffix(strings.TrimSuffix(content[:start], "\n"), "\r"), content[end:]
			}
			start = offset
		}
		if offset += len(line); trimmed != "" && trimmed[0] != '#' {
			end = offset
		}
	}
	return content, ""
}
