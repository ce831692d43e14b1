package archive

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/dates"
	"memfs/internal/secret"
)

// rowCutter cuts JSONL, preferably where the session changes. memfs's own logs are cut sooner,
// since every prompt reads their last chunk again.
type rowCutter struct{ ledger, own bool }

func (rowCutter) take(_, _ []byte) {}
func (rowCutter) context() string  { return "" }

func (c rowCutter) seamBefore(line, previous []byte) seam {
	if c.ledger {
		return freeSeam
	}
	newSession := gjson.GetBytes(line, "session").Raw != gjson.GetBytes(previous, "session").Raw
	switch {
	case c.own && (newSession || gjson.GetBytes(line, "speaker").Str == "user"):
		return freeSeam
	case newSession:
		return sectionSeam
	}
	return blockSeam
}

// orgCutter cuts Org where its Markdown would be cut.
type orgCutter struct{ *markdownCutter }

func (c orgCutter) seamBefore(line, previous []byte) seam {
	return c.markdownCutter.seamBefore([]byte(orgLine(string(line))), previous)
}

func (c orgCutter) take(line, previous []byte) {
	c.takeLeading(line)
	c.takeMarkdown([]byte(orgLine(string(line))), previous)
}

// markdownCutter cuts Markdown, preferably at a heading. It follows only what a later chunk inherits;
// the real parsing is done chunk by chunk, in parallel.
type markdownCutter struct {
	started      bool
	front        []byte
	inFront      bool
	leading      string
	pastLeading  bool
	headings     [dateLineLevel + 1]string
	afterHeading bool
	fence        string
	hidden       secret.Tracker
}

func newMarkdownCutter(context string) *markdownCutter {
	c := &markdownCutter{}
	for line := range strings.Lines(context) {
		c.take([]byte(line), nil)
	}
	c.pastLeading = context != ""
	return c
}

func (c *markdownCutter) context() string {
	// The first line end keeps a chunk that starts with a rule from passing for front matter.
	return secret.Blank(string(c.front) + c.leading + "\n" + strings.Join(c.headings[:], "") + c.fence)
}

func (c *markdownCutter) seamBefore(line, previous []byte) seam {
	switch {
	case c.inFront || c.hidden.Inside():
		return noSeam
	case c.fence != "" || c.afterHeading:
		return lineSeam
	case headingLevel(line, previous) > 0:
		return sectionSeam
	case isBlank(previous) && line[0] > ' ', bytes.HasPrefix(line, []byte("- ")):
		return blockSeam
	}
	return lineSeam
}

func (c *markdownCutter) take(line, previous []byte) {
	c.takeLeading(line)
	c.takeMarkdown(line, previous)
}

// takeLeading keeps the properties at the top of a note, which may hide or date all of it.
func (c *markdownCutter) takeLeading(line []byte) {
	if c.pastLeading {
		return
	}
	key, value, goesOn := leadingProperty(string(line))
	if c.pastLeading = !goesOn || c.inFront || len(c.leading)+len(line) > longestFrontMatter; !c.pastLeading && key != "" {
		c.leading += key + ":: " + value + "\n"
	}
}

func (c *markdownCutter) takeMarkdown(line, previous []byte) {
	wasHidden := c.hidden.Inside()
	c.hidden.Feed(line)
	trimmed := bytes.TrimSpace(line)
	switch {
	case !c.started && isRule(string(trimmed)):
		c.front, c.inFront = append(c.front, line...), true
	case c.inFront:
		c.front = append(c.front, line...)
		if c.inFront = !isRule(string(trimmed)); len(c.front) > longestFrontMatter {
			c.front, c.inFront = nil, false
		}
	case wasHidden || c.hidden.Inside() || len(trimmed) == 0:
	case c.fence != "" || fenceAfter("", trimmed) != "":
		c.fence = fenceAfter(c.fence, trimmed)
	default:
		c.takeText(trimmed, headingLevel(line, previous), bytes.TrimSpace(previous))
	}
	c.started = true
}

// fenceAfter returns the line that would close the code block that is open after a trimmed line, or "".
func fenceAfter(open string, line []byte) string {
	if !bytes.HasPrefix(line, []byte("```")) && !bytes.HasPrefix(line, []byte("~~~")) {
		return open
	}
	switch info := bytes.TrimLeft(line, string(line[:1])); {
	case open == "" && (line[0] == '~' || bytes.IndexByte(info, '`') < 0):
		return string(line[:len(line)-len(info)]) + "\n"
	case len(info) == 0 && bytes.HasPrefix(line, []byte(strings.TrimSpace(open))):
		return ""
	}
	return open
}

func (c *markdownCutter) takeText(line []byte, level int, previous []byte) {
	if underlined := len(previous) > 0 && !c.afterHeading && len(line) >= 3 && !bytes.HasPrefix(previous, []byte("- ")); underlined {
		if len(bytes.Trim(line, "=")) == 0 && string(line) != conflictDivider {
			level, line = 1, append([]byte("# "), previous...)
		} else if len(bytes.Trim(line, "-")) == 0 {
			level, line = 2, append([]byte("## "), previous...)
		}
	}
	if c.afterHeading = level > 0; c.afterHeading && len(line) <= longestHeading {
		clear(c.headings[level:])
		c.headings[level] = string(line) + "\n\n"
	}
}

// headingLevel gives the level of a # heading, dateLineLevel for a line that is only a date, and otherwise 0.
func headingLevel(line, previous []byte) int {
	level := len(line) - len(bytes.TrimLeft(line, "#"))
	if level > 0 && level < dateLineLevel && level < len(line) && line[level] <= ' ' {
		return level
	}
	if len(line) <= longestDateLine && isBlank(previous) && isDateLine(string(line), dates.Date(2000, 1, 1)) {
		return dateLineLevel
	}
	return 0
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }
