package dates

import (
	"strings"
	"time"
)

// Times are kept as text, as exactly as they are known: 2027-01-04T09:00:00+01:00, 2027-01-04T09:00:00,
// 2027-01-04, or "".

const clockLayout, zoneLayout = "2006-01-02T15:04:05", "-07:00"

// ZoneOf returns a time's offset, such as "+08:00".
func ZoneOf(t time.Time) string { return t.Format(zoneLayout) }

// Before reports whether a is known to be earlier than b. Two times with offsets are compared as instants,
// and others by their clocks, as far as both go.
func Before(a, b string) bool {
	if len(a) > len(clockLayout) && len(b) > len(clockLayout) {
		return Compare(a, b) < 0
	}
	both := min(len(a), len(b))
	return a[:both] < b[:both]
}

// Compare is for sorting, which needs an order for all times. It takes one with no offset for UTC.
func Compare(a, b string) int {
	if a[min(len(a), len(clockLayout)):] == b[min(len(b), len(clockLayout)):] {
		return strings.Compare(a, b)
	}
	return strings.Compare(inUTC(a), inUTC(b))
}

func inUTC(when string) string {
	if t, err := time.Parse(time.RFC3339, when); err == nil {
		return t.UTC().Format(clockLayout)
	}
	return when
}
