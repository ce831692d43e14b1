package archive

import (
	"cmp"
	"strings"

	"memfs/internal/dates"
	"memfs/internal/text"
)

const (
	// dateLineLevel ranks a line that is only a date, as plain-text diaries have it, below every real heading.
	dateLineLevel   = 7
	longestDateLine = 48
	longestHeading  = 400
)

// An outline is the headings in force at a point of a note. Level 0 is the note itself.
type outline []level

type level struct {
	depth  int
	stamp  dates.Stamp
	within dates.Day
	labels string
	// isPeriod is set if the stamp stands for a week or a month.
	isPeriod bool
}

func (o outline) current() level { return o[len(o)-1] }

// enter returns the outline below a new heading, and what the heading says about time.
func (o outline) enter(depth int, heading string) (outline, dates.Title) {
	for o.current().depth >= depth {
		o = o[:len(o)-1]
	}
	parent := o.current()
	title := dates.ReadTitle(text.Cut(heading, longestHeading), parent.within)
	if period := periodOf(title); title.Stamp.Day == 0 && (parent.stamp.Day == 0 || parent.isPeriod) && period.Day != 0 {
		parent.stamp, parent.isPeriod = period, true
	}
	next := level{depth, cmp.Or(title.Stamp, parent.stamp), title.Within, parent.labels, parent.isPeriod && title.Stamp.Day == 0}
	if !title.OnlyDate() {
		next.labels += "\n" + title.Rest
	}
	return append(o, next), title
}

func isDateLine(line string, within dates.Day) bool {
	return len(line) <= longestDateLine && strings.ContainsAny(line, "0123456789月") && dates.ReadTitle(line, within).OnlyDate()
}

// leadingDate returns the date with which a line starts, as in "2027-03-04 21:55 | Fixed the printer".
// One in words must be set off, as in "March 4, 2027: Fixed it", since prose starts a line with such dates too.
func leadingDate(line string) dates.Stamp {
	line = text.Cut(strings.TrimLeft(line, "|*[（( "), longestDateLine)
	if !startsWithDigit(line) {
		end := strings.IndexAny(line, ":|]*") // or the colon is that of a time
		if end < 0 || !isDateLine(line[:end], 0) && !isDateLine(line[:min(end+len(":55"), len(line))], 0) {
			return dates.Stamp{}
		}
	}
	if title := dates.ReadTitle(line, 0); title.Leads {
		return title.Stamp
	}
	return dates.Stamp{}
}

func startsWithDigit(s string) bool { return s != "" && text.IsDigit(s[0]) }
