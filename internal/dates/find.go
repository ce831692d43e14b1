package dates

import (
	"slices"
	"strings"

	"memfs/internal/text"
)

// A Mention is a date found in a text.
type Mention struct {
	text.Span
	Range
	// Relative is set when the date depends on today's: yesterday, 上周三.
	Relative bool
	// Weekday is set for one that stands alone, and may be the last, the next or every one.
	Weekday bool
}

// The classes of lexeme, as the word list assigns them:
//
//	N number     E year in digits   M month    m month that is also a common word (may, march)
//	W weekday    K weekend          S season   H half year   Q quarter   F feast day
//	T day from today   Z year from this one    R last, this, next    L "past"   C the last few days
//	d w o y  day, week, month, year as units    Y O D  年 月 日 after a number   A ago
//	P early, mid, late    V week of a month    I preposition, J "in"    B later    X the W of 2027-W06    / separator between digits
//
// A date is a relative pattern, or a calendar pattern with or without a year before or after it.
var (
	relativePatterns = []string{"RwW", "WRw", "JNd", "JNw", "JNo", "NdB", "NwB", "NoB", "NdA", "NwA", "NoA", "NyA", "NYA", "LNd", "LNw", "LNo", "RNd", "RNw", "RNo",
		"ROND", "ROP", "PRo", "PRM", "PRm", "RW", "RK", "Rw", "Ro", "RO", "RM", "Rm", "RS", "RF", "Lw", "Lo", "T", "C", "W"}
	calendarPatterns = []string{"NOND", "NOP", "NOV", "NON", "NO", "MN", "mN", "NM", "Nm", "PM", "Pm", "VM", "Vm", "M", "m",
		"PS", "S", "H", "Q", "F", "P", ""}
	yearsBefore = []string{"EY", "Z", "E", ""}
)

// Find returns the dates that folded text names, seen from today. Without today, only dates with a year are found.
func Find(folded string, today Day) []Mention {
	lexemes := lex(folded)
	classes := make([]byte, len(lexemes))
	for i, l := range lexemes {
		classes[i] = l.class
	}
	var found []Mention
	for i, all := 0, string(classes); i < len(lexemes); i++ {
		if all[i] == other {
			continue
		}
		at := phrase{lexemes[i:], all[i:], today, i > 0 && (all[i-1] == 'I' || all[i-1] == 'J')}
		r, count := at.numeric()
		if count == 0 {
			r, count = at.week()
		}
		if count == 0 {
			r, count = at.calendar()
		}
		relative := count > 0 && strings.Contains(at.classes[:count], "Z")
		if other, longer := at.relative(); longer > count {
			r, count, relative = other, longer, true
		}
		if count == 0 {
			continue
		}
		if r.From > 0 && (today != 0 || !relative && !r.AnyYear) {
			found = append(found, Mention{text.Span{Start: lexemes[i].Start, End: lexemes[i+count-1].End}, r, relative, at.classes[:count] == "W"})
		}
		i += count - 1
	}
	return found
}

// phrase is the lexemes from one position on.
type phrase struct {
	lexemes          []lexeme
	classes          string
	today            Day
	afterPreposition bool
}

// values returns the value of each lexeme from skip on whose class is in classes.
func (p phrase) values(skip, count int, classes string) []int {
	var values []int
	for _, l := range p.lexemes[skip : skip+count] {
		if strings.IndexByte(classes, l.class) >= 0 {
			values = append(values, l.value)
		}
	}
	return values
}

// numeric reads 2027-03-04, 2027-03, and 25/12/2027 where only one order makes a date.
func (p phrase) numeric() (Range, int) {
	switch l := p.lexemes; {
	case strings.HasPrefix(p.classes, "E/N/N"):
		return exactDay(l[0].value, l[2].value, l[4].value), 5
	case strings.HasPrefix(p.classes, "N/N/E"):
		if l[0].value <= 12 && l[2].value <= 12 && l[0].value != l[2].value && l[1].value != '.' {
			return Range{}, 5
		}
		if l[2].value > 12 {
			return exactDay(l[4].value, l[0].value, l[2].value), 5
		}
		return exactDay(l[4].value, l[2].value, l[0].value), 5 // with dots, the day always comes first
	case strings.HasPrefix(p.classes, "E/N") && l[1].value != '.' && l[2].value >= 1 && l[2].value <= 12:
		return months(l[0].value, l[2].value, 1), 3
	}
	return Range{}, 0
}

// week reads 2027-W06, 2027年第6周, week 6 of 2027, and the week of June 17.
func (p phrase) week() (Range, int) {
	for _, pattern := range []string{"EXN", "EwN", "EYNw", "ENw", "wNE"} {
		if !strings.HasPrefix(p.classes, pattern) {
			continue
		}
		year, number := p.values(0, len(pattern), "E")[0], p.values(0, len(pattern), "N")[0]
		if number >= 1 && number <= 53 {
			return days(Date(year, 1, 4).monday()+Day(7*(number-1)), 7), len(pattern)
		}
	}
	if len(p.classes) > 2 && p.classes[0] == 'w' {
		if day, count := (phrase{p.lexemes[1:], p.classes[1:], p.today, true}).calendar(); count > 1 && day.From > 0 && day.Days() == 1 {
			return Range{From: day.From.monday(), To: day.From.monday() + 6, AnyYear: day.AnyYear}, count + 1
		}
	}
	return Range{}, 0
}

// calendar reads a place in the calendar: March 5, 2027 · 去年夏天 · 七月下旬 · early May.
func (p phrase) calendar() (Range, int) {
	before := yearsBefore[slices.IndexFunc(yearsBefore, func(y string) bool { return strings.HasPrefix(p.classes, y) })]
	rest := p.classes[len(before):]
	pattern := calendarPatterns[slices.IndexFunc(calendarPatterns, func(c string) bool { return strings.HasPrefix(rest, c) })]
	count, yearAt := len(before)+len(pattern), 0
	if before == "" {
		if yearAt = -1; pattern != "" && len(rest) > count && (rest[count] == yearDigit || rest[count] == 'Z') {
			yearAt = count
			count++
		}
	}
	needsSupport := slices.Contains([]string{"m", "S", "Nm"}, pattern) && yearAt < 0 || before == "E" && pattern == ""
	if count == 0 || pattern == "P" && yearAt < 0 || needsSupport && !p.afterPreposition && p.lexemes[0].End-p.lexemes[0].Start < len("summer") {
		return Range{}, 0
	}
	if yearAt >= 0 {
		year := p.lexemes[yearAt].value
		if p.classes[yearAt] == 'Z' {
			year += p.today.Year()
		}
		return p.inYear(year, len(before), pattern), count
	}
	r := p.inYear(p.today.Year(), 0, pattern)
	if r.From > p.today {
		r = p.inYear(p.today.Year()-1, 0, pattern)
	}
	r.AnyYear = true
	return r, count
}

func (p phrase) inYear(year, skip int, pattern string) Range {
	value := func(classes string) []int { return p.values(skip, len(pattern), classes) }
	var r Range
	switch {
	case strings.ContainsAny(pattern, "MmO"):
		numbers := append(value("Mm"), value("N")...)
		if len(numbers) == 2 {
			return exactDay(year, numbers[0], numbers[1])
		}
		if numbers[0] < 1 || numbers[0] > 12 {
			return Range{}
		}
		r = months(year, numbers[0], 1)
	case strings.Contains(pattern, "S"):
		r = months(year, 3+3*value("S")[0], 3)
	case pattern == "H":
		r = months(year, 1+6*value("H")[0], 6)
	case pattern == "Q":
		r = months(year, 1+3*value("Q")[0], 3)
	case pattern == "F":
		return exactDay(year, value("F")[0]/100, value("F")[0]%100)
	default:
		r = months(year, 1, 12)
	}
	if week := value("V"); len(week) > 0 {
		return Range{From: r.From + Day(7*week[0]), To: min(r.To, r.From+Day(7*week[0]+9))}
	}
	return third(r, value("P"))
}

// third narrows r to its early, middle or late part, if one is named.
func third(r Range, part []int) Range {
	if len(part) == 0 {
		return r
	}
	return Range{From: r.From + Day(r.Days()*part[0]/3), To: r.From + Day(r.Days()*(part[0]+1)/3) - 1}
}

// relative reads a date that counts from today: yesterday · two weeks ago · 上周三 · last March.
func (p phrase) relative() (Range, int) {
	at := slices.IndexFunc(relativePatterns, func(r string) bool { return strings.HasPrefix(p.classes, r) })
	if at < 0 {
		return Range{}, 0
	}
	return p.fromToday(relativePatterns[at]), len(relativePatterns[at])
}

func (p phrase) fromToday(pattern string) Range {
	value := func(class string) int { return p.values(0, len(pattern), class)[0] }
	year, month, _ := p.today.Split()
	switch pattern {
	case "T":
		return days(p.today+Day(value("T")), 1)
	case "C":
		return days(p.today-Day(value("C")), value("C")+1)
	case "W":
		return days(p.today-(p.today+7-Day(value("W")))%7, 1)
	case "RW", "RwW", "WRw":
		day := p.today.monday() + Day(7*value("R")+value("W")-1)
		// In English "last Monday", said on a Friday, is usually four days ago; 上周一 is always in the week before.
		if pattern == "RW" && value("R") == -1 && p.lexemes[1].Start > p.lexemes[0].End && day+7 < p.today {
			day += 7
		}
		return days(day, 1)
	case "RK":
		return days(p.today.monday()+Day(7*value("R")+5), 2)
	case "Rw":
		return days(p.today.monday()+Day(7*value("R")), 7)
	case "Ro", "RO", "ROP", "PRo":
		return third(months(year, month+value("R"), 1), p.values(0, len(pattern), "P"))
	case "ROND":
		return days(Date(year, month+value("R"), value("N")), 1)
	case "PRM", "PRm":
		month := phrase{p.lexemes[1:], p.classes[1:], p.today, true}
		return third(month.neighbouring(value("R"), pattern[2:]), []int{value("P")})
	case "RM", "Rm", "RS", "RF":
		return p.neighbouring(value("R"), pattern[1:])
	case "JNd", "NdB":
		return days(p.today+Day(value("N")), 1)
	case "JNw", "NwB":
		return days(p.today+Day(7*value("N")-3), 7)
	case "JNo", "NoB":
		return months(year, month+value("N"), 1)
	case "NdA":
		return days(p.today-Day(value("N")), 1)
	case "NwA":
		return days(p.today-Day(7*value("N")+3), 7)
	case "NoA":
		return months(year, month-value("N"), 1)
	case "NyA", "NYA":
		return months(year-value("N"), 1, 12)
	}
	length := [...]int{1, 7, 31}[strings.IndexByte("dwo", pattern[len(pattern)-1])] // the past three weeks
	if len(pattern) == 3 {
		length *= value("N")
	}
	if pattern[0] == 'R' && value("R") > 0 {
		return days(p.today, length+1)
	}
	return days(p.today-Day(length), length+1)
}

// neighbouring finds last, this or next March.
func (p phrase) neighbouring(direction int, pattern string) Range {
	year := p.today.Year()
	r := p.inYear(year, 1, pattern)
	for direction < 0 && r.To >= p.today && r.To > 0 {
		year--
		r = p.inYear(year, 1, pattern)
	}
	if previous := p.inYear(year-1, 1, pattern); direction == 0 && previous.To >= p.today {
		return previous // this winter, said in January
	}
	if direction > 0 && r.From <= p.today {
		return p.inYear(year+1, 1, pattern)
	}
	return r
}
