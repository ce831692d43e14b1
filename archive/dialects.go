package archive

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// AsMarkdown rewrites the markup of Org as that of Markdown, and blanks out what only a tool reads. It changes no
// offset and no byte of any passage, so that one parser serves both and every quote stays that of the file.
func AsMarkdown(name, source string) string {
	isOrg := formatOf(name) == org
	if !isOrg && !strings.Contains(source, ":LOGBOOK:") {
		return source
	}
	var out strings.Builder
	inLogbook, inBlock := false, false
	for line := range strings.Lines(source) {
		mark := strings.ToUpper(strings.TrimSpace(line))
		switch {
		case mark == ":LOGBOOK:", inLogbook && (mark == ":END:" || strings.HasPrefix(mark, "CLOCK:") || strings.Contains(mark, " STATE ")):
			line, inLogbook = blankOut(line), mark != ":END:"
		case !isOrg:
		case inBlock && !strings.HasPrefix(mark, "#+END_"):
		default:
			line = orgLine(line)
			inBlock = strings.Contains(line, "```") && strings.HasPrefix(mark, "#+BEGIN_")
		}
		out.WriteString(line)
	}
	return out.String()
}

func orgLine(line string) string {
	const deepest = 6
	mark := strings.ToUpper(strings.TrimSpace(line))
	_, block, _ := strings.Cut(mark, "_")
	switch stars := len(line) - len(strings.TrimLeft(line, "*")); {
	case stars > 0 && strings.HasPrefix(line[stars:], " "):
		return strings.Repeat("#", min(stars, deepest)) + strings.Repeat(" ", max(stars-deepest, 0)) + line[stars:]
	case strings.HasPrefix(mark, "#+") && (strings.HasPrefix(block, "SRC") || strings.HasPrefix(block, "EXAMPLE")):
		return "```" + blankOut(line)[len("```"):]
	case strings.HasPrefix(mark, "#+"), strings.HasPrefix(mark, "# "), mark == ":PROPERTIES:", mark == ":END:":
		return blankOut(line)
	}
	return line
}

// leadingProperties returns those with which a note of Org or Logseq starts: "#+date: …" or "date:: …".
func leadingProperties(source string) map[string][]string {
	values := map[string][]string{}
	for line := range strings.Lines(text.Cut(source, longestFrontMatter)) {
		key, value, goesOn := leadingProperty(line)
		if !goesOn {
			break
		}
		if key != "" {
			values[propertyName(key)] = []string{value}
		}
	}
	return values
}

// leadingProperty reads a line of those. A blank one, or one of a drawer, has no key.
func leadingProperty(line string) (key, value string, goesOn bool) {
	line = strings.TrimLeft(strings.TrimSpace(line), "- ")
	key, value, found := strings.Cut(line, ":: ")
	if keyword, isOrg := strings.CutPrefix(line, "#+"); isOrg {
		key, value, found = strings.Cut(keyword, ":")
	}
	if found && strings.Count(key, " ") < 3 {
		return key, strings.TrimSpace(value), true
	}
	return "", "", line == "" || line[0] == ':'
}

// propertyName gives "Date Created" and "date_created" one form.
func propertyName(key string) string {
	return strings.Map(func(r rune) rune {
		if !isWordy(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

var propertyKind = words.Lookup("properties")

// propertyDate returns the date of a block that has a property for it, as Logseq and Dataview write one.
func propertyDate(block string) (stamp dates.Stamp) {
	for rest := block; stamp.Day == 0; {
		before, after, found := strings.Cut(rest, "::")
		if rest = after; !found {
			break
		}
		if key := before[strings.LastIndexAny(before, "\n[(")+1:]; propertyKind(propertyName(key)) == "date" {
			value, _, _ := strings.Cut(text.Cut(after, longestDateLine), "\n")
			stamp = dates.ReadTitle(value, 0).Stamp
		}
	}
	return stamp
}

// linkTargets returns the names of the notes that a text links to by an escaped address, which no word would find.
func linkTargets(s string) (names string) {
	for rest := s; strings.Contains(rest, "%"); {
		_, after, found := strings.Cut(rest, "](")
		target, _, _ := strings.Cut(after, ")")
		if rest = after; !found {
			break
		}
		if name, err := url.PathUnescape(path.Base(text.Cut(target, longestHeading))); err == nil && strings.Contains(target, "%") {
			names += "\n" + strings.ToValidUTF8(name, "")
		}
	}
	return names
}
