package reply

import (
	"cmp"
	"slices"
	"strings"

	"memfs/internal/shell"
	"memfs/internal/text"
)

// A Part is a sentence of a reply, with the block of code that it brings in.
type Part struct {
	text.Span
	// From and To bound its sentences.
	From, To int
	Chances  [Kinds]float32
	// Command is set if it shows something to type.
	Command bool
	// Stressed is set if some of its words are bold, and it is no mere label.
	Stressed bool
}

// Read divides a reply, whose sentences are given, into parts.
func Read(body string, sentences []text.Span) (parts []Part) {
	underOpen := false
	for i := 0; i < len(sentences); {
		part := Part{Span: sentences[i], From: i, To: i + 1}
		lead := sentences[i].Of(body)
		if isFence(lead) {
			part.To = fenceEnd(body, sentences, i)
		} else if i+1 < len(sentences) && isFence(sentences[i+1].Of(body)) {
			part.To = fenceEnd(body, sentences, i+1)
		}
		part.End, i = sentences[part.To-1].End, part.To
		part.Chances, part.Command = Shipped.Chances(lead), len(shell.CommandsIn(part.Of(body))) > 0
		part.Stressed = strings.Index(strings.TrimLeft(lead, "-0123456789. "), "**") > len("✅ ")
		switch {
		case strings.Contains(part.Of(body), "```"):
			part.Chances = [Kinds]float32{Fact: 0.6, Filler: 0.4}
		case isHeading(lead) && (lead[0] == '#' || part.Chances[Cause] < 0.5): // it only says what follows
			underOpen, part.Chances = part.Chances[Open] >= 0.5, [Kinds]float32{Filler: 1}
		case underOpen && strings.ContainsAny(lead[:1], "-*123456789"):
			part.Chances = [Kinds]float32{Open: 1}
		default:
			underOpen = false
		}
		parts = append(parts, part)
	}
	return parts
}

func isFence(line string) bool { return strings.HasPrefix(line, "```") }

func fenceEnd(body string, sentences []text.Span, start int) int {
	for i := start + 1; i < len(sentences); i++ {
		if strings.HasSuffix(sentences[i].Of(body), "```") {
			return i + 1
		}
	}
	return len(sentences)
}

func isHeading(sentence string) bool {
	const longest = 60
	bare := strings.TrimRight(sentence, "* ")
	endsOpen := strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：")
	return len(sentence) <= longest && !strings.Contains(sentence, "`") && (sentence[0] == '#' || endsOpen)
}

// Work quotes what the start of a reply says was done, or why something had failed, in so many bytes.
func Work(body string, room int) string {
	const longestRead = 600
	body = text.Cut(body, longestRead)
	return Join(body, Choose(body, Read(body, text.Sentences(body)), room, func(p Part) float32 {
		if !p.IsWork() {
			return 0
		}
		return p.Worth(false)
	}))
}

// TellsOfWork reports whether there is any such.
func TellsOfWork(body string) bool { return Work(body, len(body)) != "" }

// IsWork reports whether the part says so.
func (p Part) IsWork() bool { return p.Chances[Done]+p.Chances[Cause] >= 0.6 }

// Lasts reports whether the part says anything that may still hold. One that is much about what is asked is no filler.
func (p Part) Lasts(isAskedAbout bool) bool {
	return p.Command || p.Chances[Moment] < 0.5 && (isAskedAbout || p.Chances[Moment]+p.Chances[Filler] < 0.8)
}

// Worth is how much the part tells of the outcome. To one who asks for a way, a command tells most.
func (p Part) Worth(wantsWay bool) float32 {
	worth := 0.5*p.Chances[Cause] + 0.3*p.Chances[Done] + 0.25*p.Chances[Fact] + 0.1*p.Chances[Open]
	worth += 0.4 / (1 + float32(p.From)/5) // the answer tends to come first
	if p.Stressed {
		worth += 0.15
	}
	if p.Command && wantsWay {
		worth += 0.4
	}
	return worth
}

// Choose returns, in their order, the parts of most worth that fit in so many bytes. The best is cut if need be.
func Choose(body string, parts []Part, room int, worth func(Part) float32) (kept []text.Span) {
	const leastShare = 0.45
	type rated struct {
		text.Span
		worth float32
	}
	all := make([]rated, len(parts))
	for i, part := range parts {
		all[i] = rated{part.Span, worth(part)}
	}
	slices.SortStableFunc(all, func(a, b rated) int { return cmp.Compare(b.worth, a.worth) })
	for _, next := range all {
		if len(kept) == 0 {
			next.End = next.Start + len(text.Cut(next.Of(body), room))
		}
		if size := next.End - next.Start; next.worth > 0 && next.worth >= leastShare*all[0].worth && size <= room {
			kept, room = append(kept, next.Span), room-size
		}
	}
	slices.SortFunc(kept, func(a, b text.Span) int { return a.Start - b.Start })
	return kept
}

// Join quotes some spans of a reply, with a mark where something between them is left out.
func Join(body string, spans []text.Span) string {
	var out strings.Builder
	for i, span := range spans {
		if i > 0 {
			gap := body[spans[i-1].End:span.Start]
			if strings.TrimSpace(gap) != "" {
				gap = " … "
			}
			out.WriteString(gap)
		}
		out.WriteString(span.Of(body))
	}
	return out.String()
}
