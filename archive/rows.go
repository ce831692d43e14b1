package archive

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/dates"
	"memfs/internal/paste"
	"memfs/internal/secret"
	"memfs/internal/text"
)

// rows parses a chunk of JSONL.
func (p *parsing) rows() {
	name := readName(p.chunk.Path)
	section, offset, line := sectionKey{day: -1}, 0, p.chunk.Line-1
	for raw := range strings.Lines(WithLineFeeds(p.chunk.Data)) {
		place := Place{Offset: offset, Size: len(raw)}
		offset += len(raw)
		line++
		if raw = trimRow(raw); !p.validRow(raw, line) {
			continue
		}
		row := ReadRow(p.chunk.Path, raw)
		if row.dateProblem != "" {
			p.report(line, row.dateProblem, "write it as year-month-day")
		}
		row.Path, row.Line, row.Time = p.chunk.Path, line, cmp.Or(row.Time, name.stamp)
		if row.Labels == "" {
			row.Labels = name.labels
		} else {
			row.Labels += "\n" + name.labels
		}
		for i, next := range row.Pieces() {
			next.Place = place
			next.Place.Piece = i
			if key := (sectionKey{row.Session, row.Time.Day}).narrowed(); key != section || IsLedger(p.chunk.Path) {
				next.StartsSection, section = true, key
			}
			p.passages = append(p.passages, next)
		}
	}
}

// A section of a log is a session or, where rows name none, a day.
type sectionKey struct {
	session string
	day     dates.Day
}

func (k sectionKey) narrowed() sectionKey {
	if k.session != "" {
		k.day = 0
	}
	return k
}

// trimRow drops what surrounds a row: white space, a byte order mark from a joined file, the NULs that a crash leaves.
func trimRow(raw string) string { return strings.Trim(raw, " \t\r\n\x00\ufeff") }

func (p *parsing) validRow(raw string, line int) bool {
	switch {
	case raw == "":
	case len(raw) > MaxRowSize:
		p.report(line, fmt.Sprintf("skipped: the row is larger than the limit of %d MB", MaxRowSize>>20), "split its text over several rows")
	case isConflictMarker(raw):
		p.reportConflict(line)
	case !p.readable(raw, line):
	case raw[0] != '{' || !gjson.Valid(raw):
		p.report(line, "skipped: the row is not a JSON object", "complete or delete that line")
	default:
		return true
	}
	return false
}

// ReadRow reads one row of the named file: the fields that memfs knows, under the names that logs commonly use.
func ReadRow(name, raw string) Passage {
	if IsLedger(name) {
		if row, ok := readLedgerRow(raw); ok {
			return row
		}
	}
	var row Passage
	var content, role, when, otherTime, scope, kind string
	var labels []string
	var about gjson.Result
	gjson.Parse(raw).ForEach(func(key, value gjson.Result) bool {
		switch strings.ToLower(strings.TrimSpace(key.Str)) {
		case "text":
			row.Text = value.Str
		case "content":
			content = value.Str
		case "time":
			when = value.String()
		case "ts", "timestamp", "date", "created_at":
			otherTime = cmp.Or(otherTime, value.String())
		case "speaker":
			row.Speaker = strings.TrimSpace(value.Str)
		case "role":
			role = value.Str
		case "session":
			row.Session = value.String()
		case "id":
			row.Turn = value.String()
		case "context":
			row.Context = int(value.Int())
		case "scope":
			scope = value.Str
		case "kind":
			kind = value.Str
		case "project":
			row.Project = value.Str
		case "dir":
			row.Dir = value.Str
		case "branch":
			row.Branch = value.Str
		case "tags":
			row.Tags = StringsOf(value)
			labels = append(labels, row.Tags...)
		case "title", "topic", "aliases", "kw":
			labels = append(labels, StringsOf(value)...)
		case "about":
			about = value
		}
		return true
	})
	row.Text = tidy(secret.Blank(strings.TrimSpace(cmp.Or(row.Text, content))))
	row.Speaker = secret.Mask(cmp.Or(row.Speaker, role))
	row.Role = RoleOf(cmp.Or(role, row.Speaker))
	row.Labels = secret.Mask(strings.Join(labels, "\n"))
	if when = cmp.Or(when, otherTime); when != "" {
		row.Time, row.Zone = dates.ParseZoned(strings.TrimSpace(when))
	}
	if when != "" && row.Time.Day == 0 {
		row.dateProblem = cmp.Or(dates.ReadTitle(when, 0).Problem, fmt.Sprintf("%.40q is not a time, so it dates nothing", secret.Mask(when)))
	}
	if strings.HasPrefix(name, DialogueFolder) {
		row.readTurn(scope, kind)
		if about.IsObject() {
			row.About = readAbout(about)
		}
	}
	return row
}

// Pieces returns the passages of a row. What the user typed is apart from what they pasted, and a long text is cut up.
func (p *Passage) Pieces() (pieces []Passage) {
	if p.Record != nil || p.Event != nil {
		return []Passage{*p}
	}
	parts := []paste.Part{{Span: text.Span{End: len(p.Text)}, Typed: true}}
	if p.Role == User {
		parts = paste.Divide(p.Text)
	}
	for i, part := range parts {
		words := part.Of(p.Text)
		for _, span := range text.Pieces(words, longestPassage) {
			piece := *p
			piece.AmidPaste = part.Typed && i > 0 && i < len(parts)-1
			if piece.Text = span.Of(words); !part.Typed {
				piece.quote(Pasted)
			}
			if piece.Text != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

// WithLineFeeds replaces each carriage return that ends a line by itself, keeping the length.
func WithLineFeeds(s string) string {
	if returns := strings.Count(s, "\r"); returns == 0 || returns == strings.Count(s, "\r\n") {
		return s
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(s)
}
