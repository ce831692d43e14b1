package paste

import (
	"strings"

	"memfs/internal/text"
)

// markQuotations marks the sentences of a quotation that is more than a name, and the one that leads up to it.
func (d *division) markQuotations() {
	const shortest = 24
	units := d.units
	for at := 0; at < len(d.prompt); at++ {
		end := quotationEnd(d.prompt, at)
		for len(units) > 0 && units[0].End <= at {
			units = units[1:]
		}
		for i := 0; end-at >= shortest && i < len(units) && units[i].Start < end; i++ {
			u := &units[i]
			lead := strings.TrimSpace(d.prompt[u.Start:max(u.Start, at)])
			fills := 2*(min(u.End, end)-max(u.Start, at)) > u.End-u.Start
			cues := cuesIn(lead)
			attributed := len(cues) > 0 && cues[len(cues)-1].Is("says") && len(text.Fold(lead))-cues[len(cues)-1].End < len("：xx")
			led := lead == "" || cues.Has("edit", "source") || endsInColon(lead)
			isWholePrompt := at == 0 && end == len(d.prompt)
			if !cues.Has("own", "rule") && !isWholePrompt && (attributed || fills && led) {
				u.marked, u.other = true, true
			}
		}
		at = max(at, end-1)
	}
}

func quotationEnd(s string, at int) int {
	const longest = 4000
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"【", "】"}, {"«", "»"}} {
		if s[at] == pair[0][0] && strings.HasPrefix(s[at:], pair[0]) {
			inside, _, closed := strings.Cut(text.Cut(s[at+len(pair[0]):], longest), pair[1])
			if isProse := strings.Count(inside, " ") > 2 || text.HasCJK(inside); closed {
				return at + len(pair[0]) + len(inside)*count(isProse || pair[0] == `"`) + len(pair[1])
			}
		}
	}
	return at
}

func endsInColon(s string) bool { return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：") }

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
