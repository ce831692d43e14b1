package main

import (
	"math/rand/v2"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// material is one language of eval/testdata/sessions.toml.
type material struct {
	Goal           []string
	Tasks          struct{ Open, Closed []string }
	Planted, Reply string
	LeadIn         string `toml:"lead_in"`
	Rules          [][2]string
	Facts          []struct {
		Type                                       string
		Subjects, Values, Replacements, Conditions []string
		Says, Corrects, Asks                       []string
	}
}

// A fact is an entry of the answer key.
type fact struct {
	kind, said, question string
	// correction, if set, is said later and replaces said.
	correction, leadIn, condition string
}

// current is what should be recalled.
func (f fact) current() string {
	if f.correction != "" {
		return f.correction
	}
	return f.said
}

// isIn reports whether some words hold the current statement. A correction's record may leave out its lead-in and full stop.
func (f fact) isIn(words string) bool {
	if f.correction == "" {
		return strings.Contains(words, f.said)
	}
	return strings.Contains(words, strings.TrimRight(strings.TrimPrefix(f.correction, f.leadIn), ".。"))
}

// A script is what the user says in one session, and the key to it.
type script struct {
	material
	session string
	prompts []string
	facts   []fact
}

func loadMaterial() (byLanguage map[string]material) {
	check(toml.Unmarshal(must(os.ReadFile("eval/testdata/sessions.toml")), &byLanguage))
	return byLanguage
}

// newScript scatters facts over real prompts: statements in the first half, their corrections in the second.
// Two scripts with different shifts give the same subjects different values.
func newScript(m material, filler []string, turns, shift int, random *rand.Rand) script {
	s := script{material: m, prompts: make([]string, turns)}
	pick := func(from []string) string { return append(from, "")[random.IntN(max(len(from), 1))] }
	place := func(words string, from, to int) {
		at := from + random.IntN(to-from)
		for s.prompts[at] != "" {
			at = from + (at+1-from)%(to-from)
		}
		s.prompts[at] = words
	}
	copy(s.prompts, m.Goal[:len(m.Goal)-1])
	place(m.Goal[len(m.Goal)-1], turns*6/10, turns)
	for _, group := range m.Facts {
		for i, subject := range group.Subjects {
			f, n := fact{kind: group.Type, leadIn: m.LeadIn, condition: pick(group.Conditions)}, (i+shift)%len(group.Values)
			fill := strings.NewReplacer("{a}", subject, "{v}", group.Values[n], "{w}", append(group.Replacements, group.Values...)[n], "{c}", f.condition).Replace
			f.said, f.correction, f.question = fill(pick(group.Says)), fill(pick(group.Corrects)), fill(pick(group.Asks))
			if place(f.said, 0, turns*6/10); f.correction != "" {
				place(f.correction, turns*6/10, turns)
			}
			s.facts = append(s.facts, f)
		}
	}
	for i := range s.prompts {
		if s.prompts[i] == "" {
			s.prompts[i] = pick(filler)
		}
	}
	return s
}

func (s script) skill() string {
	skill := "# Reports\n\n"
	for _, rule := range s.Rules {
		skill += "- " + rule[0] + "\n"
	}
	return skill
}
