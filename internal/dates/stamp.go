package dates

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"memfs/internal/text"
)

// A Stamp is when something was written, by the writer's own clock. The zero value means "unknown".
type Stamp struct {
	Day Day
	// Clock is the second of the day plus one, or 0 when only the day is known.
	Clock int32
}

// StampOf returns t as its own zone shows it.
func StampOf(t time.Time) Stamp {
	hour, minute, second := t.Clock()
	return Stamp{DayOf(t), int32(hour*3600+minute*60+second) + 1}
}

// String returns 2027-01-02T15:04:05, 2027-01-02 or "". These sort in the order of time.
func (s Stamp) String() string {
	if s.Clock == 0 || s.Day == 0 {
		return s.Day.String()
	}
	return s.Day.midnight().Add(time.Duration(s.Clock-1) * time.Second).Format(clockLayout)
}

// Compare orders stamps as their strings would.
func (s Stamp) Compare(other Stamp) int {
	return cmp.Or(cmp.Compare(s.Day, other.Day), cmp.Compare(s.Clock, other.Clock))
}

// ParseStamp reads the value of a time field. A time with an offset keeps its own date;
// UTC ("Z") and Unix times say nothing about where the writer was, and are taken to this machine's zone.
func ParseStamp(value string) Stamp {
	stamp, _ := ParseZoned(value)
	return stamp
}

// ParseZoned is ParseStamp with the stamp's offset, which is "" unless the value names an instant.
func ParseZoned(value string) (stamp Stamp, zone string) {
	if t, err := time.Parse(time.RFC3339, value); err == nil {
		if !strings.HasSuffix(value, "Z") {
			return StampOf(t), value[len(value)-len(zoneLayout):]
		}
		return StampOf(t.Local()), ZoneOf(t.Local())
	}
	if t, err := time.Parse(clockLayout, value); err == nil {
		return StampOf(t), ""
	}
	if n, err := strconv.ParseFloat(value, 64); err == nil && n > 1e8 && n < 1e13 {
		if n > 1e11 {
			n /= 1000
		}
		t := time.Unix(int64(n), 0)
		return StampOf(t), ZoneOf(t)
	}
	return ReadTitle(value, 0).Stamp, ""
}

// A Title is what a heading, a file's name or the start of a line says about time.
type Title struct {
	Stamp Stamp
	// Within is a day of the year or month that the title names, which completes a date like "March 5" below it.
	Within Day
	// Leads is set when the title starts with its date, and Rest is the folded title without it.
	Leads bool
	Rest  string
	// Period is the week or month that a title with no day names, and Besides the folded title without it.
	Period  Range
	Besides string
	// Problem names a date that could be read two ways.
	Problem string
}

// ReadTitle reads the date in a title. One with no year takes the year of within, if that is known.
func ReadTitle(title string, within Day) Title {
	folded := spellOutCompact(text.Fold(title))
	result := Title{Within: within, Rest: folded}
	if !strings.ContainsAny(folded, "0123456789月周") {
		return result
	}
	if year, err := strconv.Atoi(strings.TrimSpace(folded)); err == nil && year >= 1900 && year < 2200 {
		return Title{Within: Date(year, 1, 1)}
	}
	yearEnd := Day(0)
	if within != 0 {
		yearEnd = Date(within.Year(), 12, 31)
	}
	start := 0
	for _, m := range Find(folded, yearEnd) {
		switch {
		case m.Relative && strings.TrimSpace(folded[:m.Start]) == "":
			start = m.End // Friday, 5 March
		case m.Relative:
		case m.Days() > 1:
			if result.Within = m.From; m.Days() <= 31 {
				result.Period, result.Besides = m.Range, folded[:m.Start]+" "+folded[m.End:]
			}
		default:
			clock, after := readClock(folded[m.End:])
			before := folded[start:m.Start]
			return Title{Stamp: Stamp{m.From, clock}, Within: m.From, Leads: !hasWord(before), Rest: before + " " + after}
		}
	}
	result.Problem = whyUndated(folded)
	return result
}

// OnlyDate reports whether the title holds a day and, at most, its weekday and a time.
func (t Title) OnlyDate() bool {
	if t.Stamp.Day == 0 {
		return false
	}
	rest := t.Rest
	for _, l := range lex(t.Rest) {
		if l.class == 'W' {
			rest = t.Rest[:l.Start] + t.Rest[l.End:]
		}
	}
	return !hasWord(rest)
}

func hasWord(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// spellOutCompact rewrites a leading 20270304, as file names have it, to 2027-03-04.
func spellOutCompact(s string) string {
	at := strings.IndexAny(s, "0123456789")
	if at < 0 || skipWhile(s, at, text.IsDigit)-at < 8 || (skipWhile(s, at, text.IsDigit)-at)%2 != 0 {
		return s
	}
	t, err := time.Parse("20060102", s[at:at+8])
	if err != nil || t.Year() < 1970 || t.Year() > 2100 {
		return s
	}
	return s[:at] + t.Format(time.DateOnly) + " " + s[at+8:]
}

// readClock reads a time of day that follows a date.
func readClock(s string) (clock int32, rest string) {
	rest = strings.TrimLeft(s, " t|,·-")
	var parts [3]int
	count := 0
	for ; count < len(parts); count++ {
		end := skipWhile(rest, 0, text.IsDigit)
		if end == 0 || end > 2 {
			break
		}
		parts[count], _ = strconv.Atoi(rest[:end])
		if rest = rest[end:]; !strings.HasPrefix(rest, ":") {
			count++
			break
		}
		rest = rest[1:]
	}
	if count < 2 || parts[0] > 23 || parts[1] > 59 || parts[2] > 59 {
		return 0, s
	}
	switch half := strings.TrimLeft(rest, " "); half[:skipWhile(half, 0, isLetter)] {
	case "pm":
		parts[0], rest = parts[0]%12+12, half[2:]
	case "am":
		parts[0], rest = parts[0]%12, half[2:]
	}
	return int32(parts[0]*3600+parts[1]*60+parts[2]) + 1, rest
}

// whyUndated explains what looks like a date and was not read as one.
func whyUndated(folded string) string {
	l := lex(folded)
	for i := 0; i+4 < len(l); i++ {
		if l[i].class == number && l[i+1].class == separator && l[i+2].class == number && l[i+4].class == yearDigit &&
			l[i].value <= 12 && l[i+2].value <= 12 {
			return fmt.Sprintf("%q could be day/month or month/day, so it dates nothing", folded[l[i].Start:l[i+4].End])
		}
		if written := folded[l[i].Start:l[i+4].End]; l[i].class == yearDigit && len(written) == len(time.DateOnly) && written[4] == '-' && written[7] == '-' {
			if _, err := time.Parse(time.DateOnly, written); err != nil && l[i+2].class == number && l[i+4].class == number {
				return fmt.Sprintf("%q is no day of the calendar, so it dates nothing", written)
			}
		}
	}
	return ""
}
