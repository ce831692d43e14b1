// Package dates reads dates as people write them in Chinese and English, in notes and in questions.
package dates

import "time"

// A Day is a calendar day with no time zone, counted so that the zero value means "unknown".
type Day int32

const epochDay = 719163 // 1970-01-01, counting 0001-01-01 as 1

// Date returns the given day. Like time.Date it carries a month or day that is out of range.
func Date(year, month, day int) Day {
	return Day(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix()/86400 + epochDay)
}

// DayOf returns the day on which t falls in its own zone.
func DayOf(t time.Time) Day {
	year, month, day := t.Date()
	return Date(year, int(month), day)
}

func (d Day) midnight() time.Time { return time.Unix(int64(d-epochDay)*86400, 0).UTC() }

// Split returns the year, month and day of the month.
func (d Day) Split() (year, month, day int) {
	y, m, dd := d.midnight().Date()
	return y, int(m), dd
}

// Year returns the day's year.
func (d Day) Year() int { return d.midnight().Year() }

// monday returns the first day of d's week.
func (d Day) monday() Day { return d - (d-1)%7 }

// String returns the day as 2027-01-02, or "" if unknown.
func (d Day) String() string {
	if d == 0 {
		return ""
	}
	return d.midnight().Format(time.DateOnly)
}

// A Range is a run of days, both ends included.
type Range struct {
	From, To Day
	// AnyYear is set when no year was named. From and To then give the latest such days that have begun.
	AnyYear bool
}

// Days returns the length of the range.
func (r Range) Days() int { return int(r.To-r.From) + 1 }

// Distance returns how many days d lies after the range, negative for before it and 0 for inside.
func (r Range) Distance(d Day) int {
	if r.AnyYear {
		years := ((int(d-r.From)-r.Days()/2)*400 + 146097/2 + 146097*10) / 146097 // rounded, and never negative
		d = DayOf(d.midnight().AddDate(10-years, 0, 0))
	}
	return int(d - min(max(d, r.From), r.To))
}

func months(year, month, count int) Range {
	return Range{From: Date(year, month, 1), To: Date(year, month+count, 0)}
}

func days(from Day, count int) Range { return Range{From: from, To: from + Day(count) - 1} }

// exactDay refuses February 30 and its like.
func exactDay(year, month, day int) Range {
	d := Date(year, month, day)
	if y, m, dd := d.Split(); y != year || m != month || dd != day {
		return Range{}
	}
	return days(d, 1)
}
