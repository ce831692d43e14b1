package importer

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"memfs/consolidate"
	"memfs/internal/transcript"
	"memfs/protocol"
)

// A specStory is one of the files in .specstory/history, of any version. Its patterns are made only when one is read.
type specStory struct {
	*transcript.Recorder
	header, stamp *regexp.Regexp
}

// readSpecStory takes the prompts and the final replies. The file does not say whether a tool call worked.
func readSpecStory(r *transcript.Recorder, file, history string) string {
	s := specStory{
		Recorder: r,
		header:   regexp.MustCompile(`^_\*\*(User|Assistant|Agent)\b(.*)\*\*_$`),
		stamp:    regexp.MustCompile(`(\d{4}-\d\d-\d\d)[ T_](\d\d)[:-](\d\d)(?:[:-](\d\d))?(Z|[+-]\d\d:?\d\d)?`),
	}
	r.Host = "specstory"
	if project, _, found := strings.Cut(file, string(filepath.Separator)+".specstory"+string(filepath.Separator)); found {
		r.Cwd = project
	} else { // a copy, which must not become every project's memory
		r.Cwd = filepath.Dir(file)
	}
	s.at(filepath.Base(file))
	role, details, last := "", "", ""
	var body strings.Builder
	for line := range strings.Lines(history) {
		trimmed := strings.TrimSpace(line)
		// A header in a tool's output or a reply has no rule above it.
		if next := s.headerIn(trimmed); next != nil && (next[1] != "User" || last == "---" || role == "" || role == "User") {
			s.message(role, details, body.String())
			role, details = next[1], next[2]
			body.Reset()
		} else {
			body.WriteString(line)
		}
		last = cmp.Or(trimmed, last)
	}
	s.message(role, details, body.String())
	return "SpecStory"
}

func (s specStory) headerIn(line string) []string {
	if !strings.HasPrefix(line, "_**") {
		return nil
	}
	return s.header.FindStringSubmatch(line)
}

func (s specStory) at(text string) {
	if m := s.stamp.FindStringSubmatch(text); m != nil {
		s.At(transcript.ParseTime(m[1] + "T" + m[2] + ":" + m[3] + ":" + cmp.Or(m[4], "00") + m[5]))
	}
}

func (s specStory) message(role, details, body string) {
	body = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(body), "---"))
	s.at(details)
	switch {
	case role == "":
		s.top(body)
	case strings.Contains(details, "sidechain"):
		s.Skip(transcript.NotTheUsers)
	case role == "User":
		// A renamed chat is saved again in another file, so an id is made of what both have.
		s.Session = cmp.Or(s.Session, "specstory-"+consolidate.Digest(12, s.Time.UTC().String(), body))
		s.User(transcript.TypedCommand(body))
	default:
		s.Assistant(lastProse(body, role == "Assistant"))
	}
}

// top reads what stands above the first message. It may name the host's own session, which is then not taken twice.
func (s specStory) top(top string) {
	s.at(top)
	if m := regexp.MustCompile(`<!-- ([\w ]*?) ?Session ([\w-]+)`).FindStringSubmatch(top); m != nil {
		name := strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(m[1]), " ", "-"), "-cli")
		s.Host, s.Session = cmp.Or(name, s.Host), m[2]
	}
}

// lastProse returns what an answer says last, without its thinking and tool calls. The older form has rules between its steps.
func lastProse(answer string, hasSteps bool) (prose string) {
	for _, element := range []string{"tool-use", "think", "details"} {
		answer = protocol.WithoutElement(answer, element)
	}
	steps := []string{answer}
	if hasSteps {
		steps = strings.Split(answer+"\n", "\n---\n")
	}
	for _, step := range steps {
		step = strings.TrimSpace(step)
		isCall := strings.HasPrefix(step, "Tool use: ") || strings.HasPrefix(step, "```") || strings.HasPrefix(step, "Read file: ")
		if step != "" && !isCall {
			prose = step
		}
	}
	return prose
}
