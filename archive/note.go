package archive

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/internal/text/words"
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
	if title.Stamp.Day == 0 {
		base := dates.ReadTitle(path.Base(stem), title.Within) // a folder's digits can hide a compact date
		title.Stamp = cmp.Or(base.Stamp, periodOf(base))
	}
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

// periodOf dates a title that names a week or a month, and little else, on the first day of that.
func periodOf(title dates.Title) dates.Stamp {
	for word := range strings.FieldsFuncSeq(title.Besides, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if folderKind(word) != "period" && title.Period.Days() > 7 {
			return dates.Stamp{}
		}
	}
	return dates.Stamp{Day: title.Period.From}
}

// isRule reports whether a line opens or closes front matter, in YAML or in Hugo's TOML.
func isRule(line string) bool { return line == "---" || line == "+++" }

// FrontMatter returns the properties at the top of s, and the offset at which the body starts.
func FrontMatter(s string) (source string, end int) {
	start := 0
	for line := range strings.Lines(s) {
		end += len(line)
		switch rule := isRule(strings.TrimSpace(line)); {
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
			end := strings.IndexAny(line, ":=")
			return end > 0 && strings.Count(line[:end], " ") < 3
		}
	}
	return true
}

// readFrontMatter adds what the YAML says. Broken YAML is read a line at a time, so that one slip
// cannot reveal a hidden note or free one from its project.
func (n *note) readFrontMatter(source string) (problem string) {
	var fields map[string]yaml.Node
	source = tomlAsYAML(source)
	if err := yaml.Unmarshal([]byte(tidy(source)), &fields); err != nil {
		problem, fields = "the front matter is not valid YAML, and only its simple lines were read", map[string]yaml.Node{}
		for line := range strings.Lines(source) {
			_ = yaml.Unmarshal([]byte(line), &fields) // the lines that fail are the problem just noted
		}
	}
	values := map[string][]string{}
	for key, node := range fields {
		key = propertyName(key)
		for _, item := range append(node.Content, &node) {
			if item.Kind == yaml.ScalarNode {
				values[key] = append(values[key], item.Value)
			}
		}
	}
	return cmp.Or(n.readProperties(values), problem)
}

// tomlAsYAML returns any other text as it is.
func tomlAsYAML(source string) string {
	var fields map[string]any
	if toml.Unmarshal([]byte(source), &fields) != nil {
		return source
	}
	converted, _ := yaml.Marshal(fields) // TOML has no value that YAML lacks
	return string(converted)
}

func (n *note) readProperties(values map[string][]string) (problem string) {
	first := func(key string) string { return cmp.Or(values[key]...) }
	switch strings.ToLower(first("memfs")) {
	case "false", "no", "off":
		n.hidden = true
	}
	n.project = cmp.Or(first("project"), n.project)
	for _, list := range slices.Concat(values["tags"], values["tag"], values["filetags"]) {
		n.tags = append(n.tags, strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", #，:[]", r) })...)
	}
	isClipping := func(tag string) bool { return folderKind(text.Fold(tag)) == "clipped" }
	n.clipped = n.clipped || slices.ContainsFunc(values["tags"], isClipping) ||
		strings.HasPrefix(cmp.Or(first("source"), first("url"), first("sourceurl")), "http") && !n.conversation
	when := ""
	for kind, key := range words.Groups("properties") {
		if kind == "date" {
			when = cmp.Or(when, first(key))
		} else if kind == "label" && len(values[key]) > 0 {
			n.labels += "\n" + text.Cut(strings.Join(values[key], "\n"), longestHeading)
		}
	}
	if stamp := cmp.Or(dates.ParseStamp(when), periodOf(dates.ReadTitle(when, 0))); stamp.Day != 0 {
		n.stamp, n.within = stamp, stamp.Day
		return ""
	}
	return dates.ReadTitle(when, 0).Problem
}
