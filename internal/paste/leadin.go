package paste

import "strings"

// isHandedOver reports whether a unit follows, or starts with, a lead-in such as "Translate this:".
func (d *division) isHandedOver(at int) bool {
	return opensWithLeadIn(d.units[at].Of(d.prompt)) || at > 0 && announces(d.units[at-1].Of(d.prompt), d.units[at].breaks)
}

// announces recognises "Translate this:" and "Here is the mail from my boss:". Before a blank line,
// "My boss sent this" needs no colon.
func announces(lead string, breaks int) bool {
	cues := cuesIn(lead)
	namesText := cues.Has("edit", "source") || cues.Has("points") && cues.Has("text")
	handsOver := endsInColon(lead) || breaks > 1 && cues.Has("source") && cues.Has("points")
	return handsOver && namesText && !cues.Has("rule")
}

// opensWithLeadIn recognises "Translate this: Dear Tom", which goes on in the same line. The order must be bare,
// since "Let me rephrase this:" and "Critique this idea:" lead up to the user's own words. Quotation marks tell their own end.
func opensWithLeadIn(sentence string) bool {
	lead, rest, _ := strings.Cut(folded(sentence), ":")
	if rest = strings.TrimSpace(rest); rest == "" || quotationEnd(rest, 0) > 0 {
		return false
	}
	cues, end := cuesIn(lead), 0
	for _, cue := range cues {
		if cue.Start > end+len(" ") {
			return false
		}
		end = cue.End
	}
	return end == len(lead) && len(cues) > 1 && cues[0].Is("edit") && cues.Has("points", "refers") && !cues.Has("ahead", "work")
}

// remarkAfter returns the first unit, from at on, that starts a line or may be the user's own again.
func (d *division) remarkAfter(at, to int) int {
	for ; at < to && d.units[at].breaks == 0; at++ {
		if own := d.units[at].Of(d.prompt); strings.ContainsAny(own, "?？") || cuesIn(own).Has("asks", "back", "refers", "edit", "own") {
			break
		}
	}
	return at
}
