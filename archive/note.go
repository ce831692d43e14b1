package archive

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"memfs/internal/dates"
	"memfs/internal/text"
)

const longestFrontMatter = 16 << 10

// A note is what a file's name and front matter say about all its passages.
type note struct {
	stamp   dates.Stamp
	within  dates.Day
	labels  string
	tags    []string
	project string
	hidden  bool
	// clipped is set if it was taken from somewhere else, and conversation if its name says that it is one.
	clipped, conversation bool
}

// readName reads a path such as journal/2027/03-04 Lisbon.md.
func readName(name string) note {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if at := strings.Index(stem, ".sync-conflict-"); at > 0 { // that date is the conflict's
		stem = stem[:at]
	}
	if at := strings.Index(stem, "conflicted copy"); at > 0 {
		stem = stem[:max(strings.LastIndexByte(stem[:at], '('), 0)]
	}
	title := dates.ReadTitle(stem, 0)
	n := note{stamp: title.Stamp, within: title.Within}
	if !IsOwn(name) {
		n.clipped, n.conversation = isUnder(name, "clipped"), isConversation(stem)
		n.labels = path.Base(stem)
		if title.Stamp.Day != 0 {
			n.labels = title.Rest[strings.LastIndexByte(title.Rest, '/')+1:]
		}
	}
	return n
}

// frontMatter returns the YAML at the top of s, and the offset at which the body starts.
func frontMatter(s string) (source string, end int) {
	start := 0
	for line := range strings.Lines(s) {
		end += len(line)
		switch rule := strings.TrimSpace(line) == "---"; {
		case start == 0 && rule:
			start = end
		case start == 0 || end > longestFrontMatter:
			return "", 0
		case rule:
			if source = s[start : end-len(line)]; !looksLikeYAML(source) {
				return "", 0 // prose between two rules
			}
			return source, end
		}
	}
	return "", 0
}

func looksLikeYAML(source string) bool {
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			key, _, found := strings.Cut(line, ":")
			return found && strings.Count(key, " ") < 3
		}
	}
	return true
}

// readFrontMatter adds what the YAML says. Broken YAML is read a line at a time, so that one slip
// cannot reveal a hidden note or free one from its project.
func (n *note) readFrontMatter(source string) (problem string) {
	var fields map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(tidy(source)), &fields); err != nil {
		problem, fields = "the front matter is not valid YAML, and only its simple lines were read", map[string]yaml.Node{}
		for line := range strings.Lines(source) {
			_ = yaml.Unmarshal([]byte(line), &fields) // the lines that fail are the problem just noted
		}
	}
	values := map[string][]string{}
	for key, node := range fields {
		key = strings.ToLower(key)
		for _, item := range append(node.Content, &node) {
			if item.Kind == yaml.ScalarNode {
				values[key] = append(values[key], item.Value)
			}
		}
	}
	first := func(key string) string { return cmp.Or(values[key]...) }
	switch strings.ToLower(first("memfs")) {
	case "false", "no", "off":
		n.hidden = true
	}
	n.project = first("project")
	for _, list := range append(values["tags"], values["tag"]...) {
		n.tags = append(n.tags, strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", #，", r) })...)
	}
	isClipping := func(tag string) bool { return folderKind(text.Fold(tag)) == "clipped" }
	n.clipped = n.clipped || slices.ContainsFunc(values["tags"], isClipping) ||
		strings.HasPrefix(cmp.Or(first("source"), first("url"), first("source_url")), "http") && !n.conversation
	if when := cmp.Or(first("date"), first("created"), first("日期")); when != "" {
		if stamp := dates.ParseStamp(when); stamp.Day != 0 {
			n.stamp, n.within = stamp, stamp.Day
		} else {
			problem = dates.ReadTitle(when, 0).Problem
		}
	}
	for _, key := range []string{"title", "aliases", "alias", "tags", "tag"} {
		n.labels += "\n" + text.Cut(strings.Join(values[key], "\n"), longestHeading)
	}
	return problem
}
